import { expect, test } from 'vitest';
import { mountForTest } from './browser.js';

test('sees a GL error in a render worker', async () => {
  const { app } = await mountForTest({
    game: () => new Worker(new URL('../main-thread/workers/backdrop.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('./gl-error.render.ts', import.meta.url), { type: 'module' }),
  });
  await app.render.raiseGlError();
  await expect.poll(() => glFaults.splice(0).join()).toMatch(/GL error 0x500 .*gl-error/);
});

test('sees a flat varying, and a reach for the provoking vertex', () => {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  gl.shaderSource(gl.createShader(gl.VERTEX_SHADER), 'flat out int id;');
  gl.getExtension('WEBGL_provoking_vertex');
  expect(glFaults.splice(0)).toEqual(['A shader has "flat out int id;"', 'WEBGL_provoking_vertex was asked for']);
});
