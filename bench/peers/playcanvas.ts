import { Application, Color, Entity } from 'playcanvas';
import { DT } from '../harness/case.js';
import { DEFAULT_VIEW, LENS } from './view.js';

/** An empty, unlit PlayCanvas scene on `canvas`. Its own loop never starts: each `render` is one fixed step. */
export function createPlayCanvas(canvas: HTMLCanvasElement, { position, target } = DEFAULT_VIEW) {
  const app = new Application(canvas, { graphicsDeviceOptions: { antialias: false } });
  const camera = new Entity();
  camera.addComponent('camera', { clearColor: Color.BLACK, fov: LENS.fov, nearClip: LENS.near, farClip: LENS.far });
  camera.setPosition(...position);
  camera.lookAt(...target);
  app.root.addChild(camera);
  const render = () => {
    app.update(DT);
    app.render();
  };
  return { app, camera, render };
}
