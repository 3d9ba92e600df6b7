import {
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  UnsignedInt248Type,
  UnsignedIntType,
  UnsignedShortType,
  WebGLRenderTarget,
} from 'three';
import { expect, test, vi } from 'vitest';
import { createHost, SIZE } from '../../attach/host.js';

/** A white sprite that is half faded into a blue wall. */
async function attachPuff(host) {
  host.scene.add(new Mesh(new PlaneGeometry(9, 9), new MeshBasicMaterial({ color: '#0000ff' })));
  const app = await host.attach({ data: ['puff', [0, 0, 0.5], 1] });
  await app.step();
  return app;
}

const HALF = expect.closeTo(128, -1.4);

test('fades in render targets with each format of depth, with and without samples, and not at all with no depth', async () => {
  const host = createHost();
  const { renderer } = host;
  (await attachPuff(host)).update();
  const redOf = (target) => {
    const pixel = new Uint8Array(4);
    renderer.setRenderTarget(target);
    host.render();
    renderer.readRenderTargetPixels(target, 16, 16, 1, 1, pixel);
    expect(renderer.getContext().getError()).toBe(0);
    return pixel[0];
  };
  const formats = [
    [UnsignedShortType],
    [UnsignedIntType],
    [FloatType],
    [UnsignedInt248Type, true],
    [FloatType, true],
    [],
    [undefined, true],
  ];
  for (const samples of [0, 4]) {
    for (const [type, stencilBuffer = false] of formats) {
      const depthTexture = type ? new DepthTexture(32, 32, type) : null;
      if (type && stencilBuffer) depthTexture.format = DepthStencilFormat;
      expect(redOf(new WebGLRenderTarget(32, 32, { samples, stencilBuffer, depthTexture }))).toEqual(HALF);
    }
  }
  expect(redOf(new WebGLRenderTarget(32, 32, { depthBuffer: false }))).toBeGreaterThan(220);
});

test("draws the depth again where the canvas's cannot be copied, and frees a copy that nothing reads", async () => {
  const host = createHost({ antialias: true });
  const gl = host.renderer.getContext();
  const getParameter = gl.getParameter.bind(gl);
  gl.getParameter = (name) => (name === gl.VERSION || name === gl.VENDOR ? 'Mozilla' : getParameter(name));
  const blit = vi.spyOn(gl, 'blitFramebuffer');
  await attachPuff(host);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const [red] = host.draw().at(SIZE / 2, SIZE / 2);
  const { textures } = host.renderer.info.memory;
  vi.advanceTimersByTime(10_000).useRealTimers();
  expect([red, gl.getError(), blit.mock.calls]).toEqual([HALF, 0, []]);
  expect(host.renderer.info.memory.textures).toBe(textures - 2);
});
