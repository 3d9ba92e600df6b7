import {
  Color,
  DirectionalLight,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { DEFAULT_LIGHTS, DEFAULT_VIEW, LENS, SHADOW, type Triple } from './view.js';

/** An empty, unlit three.js scene on `canvas`. */
export function createThree(canvas: HTMLCanvasElement | OffscreenCanvas, { position, target } = DEFAULT_VIEW) {
  const renderer = new WebGLRenderer({ canvas, antialias: false });
  const scene = new Scene();
  const camera = new PerspectiveCamera(LENS.fov, 1, LENS.near, LENS.far);
  camera.position.set(...position);
  camera.lookAt(...target);
  return { renderer, scene, camera, render: () => renderer.render(scene, camera) };
}

export function addDefaultLights(scene: Object3D): DirectionalLight {
  const { key, fill } = DEFAULT_LIGHTS;
  const sun = new DirectionalLight('white', key.intensity);
  sun.position.set(...key.position);
  scene.add(sun, new HemisphereLight('white', new Color().setScalar(fill.ground), fill.intensity));
  return sun;
}

/** Gives `sun` one shadow map, fitted by hand to a ball round `center`. That is three's cheapest shadow. */
export function castShadow(renderer: WebGLRenderer, sun: DirectionalLight, center: Triple, radius: number): void {
  renderer.shadowMap.enabled = sun.castShadow = true;
  sun.target.position.set(...center);
  sun.target.updateMatrixWorld();
  sun.position.setLength(2 * radius).add(sun.target.position);
  sun.shadow.mapSize.setScalar(SHADOW.mapSize);
  sun.shadow.normalBias = (4 * radius) / SHADOW.mapSize;
  Object.assign(sun.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, far: 4 * radius });
}
