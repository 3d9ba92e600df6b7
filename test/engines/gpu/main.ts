import { OrthographicCamera, Scene, WebGLRenderer } from 'three';
import { attach } from 'twinloop/render';
import { compareExactSteps, compareRandomGraphs } from '../../render-thread/particles/gpu/agreement.js';

const SIZE = 192;

/** Draws the effects of those names on both back ends. Returns how many pixels are lit, and how many differ. */
async function comparePictures(names) {
  const [renderer, scene, camera] = [new WebGLRenderer(), new Scene(), new OrthographicCamera(-4, 4, 4, -4)];
  renderer.setSize(SIZE, SIZE);
  camera.position.z = 10;
  const game = () =>
    new Worker(new URL('../../render-thread/particles/gpu/effects.game.ts', import.meta.url), { type: 'module' });
  const app = await attach({ renderer, scene, camera }, { game, paused: true, shaderCache: false });
  app.onError((error) => console.error(error.message));
  const draw = () => {
    app.update();
    renderer.render(scene, camera);
  };
  renderer.setAnimationLoop(draw);
  const entries = names.map((name, index) => ({ name, at: [((index % 3) - 1) * 2.5, index < 3 ? 2 : -2, 0] }));
  const [cpu, gpu] = [new Uint8Array(SIZE * SIZE * 4), new Uint8Array(SIZE * SIZE * 4)];
  for (const [simulation, pixels] of Object.entries({ cpu, gpu })) {
    await app.game.reset();
    await app.game.add(simulation, entries);
    await app.step(35);
    await app.fence();
    draw();
    const gl = renderer.getContext();
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  }
  renderer.setAnimationLoop(null);
  const counts = { lit: 0, different: 0 };
  for (let at = 0; at < cpu.length; at += 4) {
    counts.lit += Number(cpu[at] + cpu[at + 1] + cpu[at + 2] > 30);
    counts.different += Number([0, 1, 2].some((channel) => Math.abs(cpu[at + channel] - gpu[at + channel]) > 24));
  }
  return counts;
}

Object.assign(globalThis, { compareExactSteps, comparePictures, compareRandomGraphs });
