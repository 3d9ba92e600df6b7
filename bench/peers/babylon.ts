import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { DT } from '../harness/case.js';
import { DEFAULT_VIEW, LENS } from './view.js';

/** An empty, unlit, right-handed Babylon.js scene on `canvas`. Each `render` is one fixed step. */
export function createBabylon(canvas: HTMLCanvasElement, { position, target } = DEFAULT_VIEW) {
  const engine = new Engine(canvas, false);
  engine.getDeltaTime = () => DT * 1000;
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.skipPointerMovePicking = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  const camera = new TargetCamera('camera', new Vector3(...position), scene);
  camera.setTarget(new Vector3(...target));
  Object.assign(camera, { fov: (LENS.fov * Math.PI) / 180, minZ: LENS.near, maxZ: LENS.far });
  const render = () => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  return { engine, scene, camera, render };
}
