import * as three from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { mount } from 'twinloop';
import { attach } from 'twinloop/render';
import { EYE, PIXELS, SUN } from './layout.js';

const view = document.querySelector('#view');
const game = () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' });
const ownRender = () => new Worker(new URL('../../support/gl-error.render.ts', import.meta.url), { type: 'module' });
// Software GL on a busy machine can hold a worker for longer than the defaults allow.
const COMMON = { game, paused: true, shaderCache: false, startTimeout: 120, hangTimeout: 120 };

function mountGallery({ antialias, hasOwnRenderWorker }) {
  const render = hasOwnRenderWorker && { render: ownRender };
  return mount(view, { ...COMMON, ...render, antialias, shadows: { mapSize: 512 }, data: { isAttached: false } });
}

async function attachGallery({ antialias, stencil = false, hasComposer }) {
  const renderer = new three.WebGLRenderer({ antialias, stencil });
  renderer.setSize(PIXELS, PIXELS);
  renderer.shadowMap.enabled = true;
  view.append(renderer.domElement);
  const scene = new three.Scene();
  scene.background = new three.Color('black');
  scene.environment = new three.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
    size: 32,
  }).texture;
  scene.environmentIntensity = 0.3;
  const sun = new three.DirectionalLight('white', 3);
  sun.position.fromArray(SUN);
  sun.castShadow = true;
  scene.add(sun);
  const camera = new three.PerspectiveCamera(EYE.fov, 1, EYE.near, EYE.far);
  camera.position.z = EYE.distance;
  let draw = () => renderer.render(scene, camera);
  if (hasComposer) {
    const buffers = { type: three.HalfFloatType, samples: antialias ? 4 : 0, stencilBuffer: stencil };
    const composer = new EffectComposer(renderer, new three.WebGLRenderTarget(PIXELS, PIXELS, buffers));
    composer.addPass(new RenderPass(scene, camera));
    composer.addPass(new OutputPass());
    draw = () => composer.render();
  }
  const options = { ...COMMON, postProcessing: Boolean(hasComposer), data: { isAttached: true } };
  const app = await attach({ renderer, scene, camera }, options);
  renderer.setAnimationLoop(() => {
    app.update();
    draw();
  });
  return app;
}

view.style.width = view.style.height = `${PIXELS}px`;
window.start = async (settings) => {
  window.app = await (settings.way === 'attach' ? attachGallery : mountGallery)(settings);
  app.onError(console.error);
};
