import {
  Color,
  DirectionalLight,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { DEFAULT_LIGHTS, DEFAULT_VIEW, LENS } from './view.js';

/** An empty, unlit three.js scene on `canvas`. */
export function createThree(canvas: HTMLCanvasElement | OffscreenCanvas, { position, target } = DEFAULT_VIEW) {
  const renderer = new WebGLRenderer({ canvas, antialias: false });
  const scene = new Scene();
  const camera = new PerspectiveCamera(LENS.fov, 1, LENS.near, LENS.far);
  camera.position.set(...position);
  camera.lookAt(...target);
  return { renderer, scene, camera, render: () => renderer.render(scene, camera) };
}

export function addDefaultLights(scene: Object3D): void {
  const { key, fill } = DEFAULT_LIGHTS;
  const sun = new DirectionalLight('white', key.intensity);
  sun.position.set(...key.position);
  scene.add(sun, new HemisphereLight('white', new Color().setScalar(fill.ground), fill.intensity));
}
