// One attached app serves every test, so that each shader is compiled once.
import {
  BoxGeometry,
  Mesh,
  MeshBasicMaterial,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { attach } from 'twinloop/render';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { isBlue, isLit, Picture, takePicture } from '../../../support/browser.js';
import { EFFECTS } from './effects.js';

const SIZE = 320;
const CELLS = 5;
const renderer = new WebGLRenderer();
const scene = new Scene();
const camera = new OrthographicCamera();
const errors = [];
let app;

beforeAll(async () => {
  renderer.setSize(SIZE, SIZE);
  document.body.append(renderer.domElement);
  const game = () => new Worker(new URL('./effects.game.ts', import.meta.url), { type: 'module' });
  app = await attach({ renderer, scene, camera }, { game, paused: true, shaderCache: false });
  app.onError((error) => errors.push(error));
});
beforeEach(() => frame(4));
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(async () => {
  await app.dispose();
  renderer.domElement.remove();
  renderer.forceContextLoss();
});

function frame(halfSize, [x, y] = [0, 0]) {
  Object.assign(camera, { left: -halfSize, right: halfSize, top: halfSize, bottom: -halfSize });
  camera.position.set(x, y, 10);
  camera.lookAt(x, y, 0);
  camera.updateProjectionMatrix();
}

function draw(view = camera) {
  app.update();
  renderer.render(scene, view);
}

/** Draws frames until `work` is done. */
async function drawDuring(work) {
  let done = false;
  const finished = work.finally(() => {
    done = true;
  });
  while (!done) {
    draw();
    await new Promise(requestAnimationFrame);
  }
  return finished;
}

function pictureNow(view) {
  draw(view);
  const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  return new Picture(context.getImageData(0, 0, SIZE, SIZE));
}

async function picture(view) {
  await drawDuring(app.fence());
  const taken = pictureNow(view);
  if (import.meta.env.VITE_PICTURES) await takePicture(renderer.domElement);
  return taken;
}

const next = (name) => new Promise((resolve) => renderer.domElement.addEventListener(name, resolve));
const step = (ticks) => drawDuring(app.step(ticks));

async function start(simulation, entries) {
  await app.game.reset();
  await app.game.add(simulation, entries);
}

/** Plays a scene on each back end, and expects the same picture. */
async function expectSame(entries, play, tolerance = 0.02) {
  const pictures = [];
  for (const simulation of ['cpu', 'gpu']) {
    await start(simulation, entries);
    await play();
    pictures.push(await picture());
  }
  const lit = pictures[0].find().count;
  expect(lit).toBeGreaterThan(100);
  expect(pictures[0].differences(pictures[1], 24) / lit).toBeLessThanOrEqual(tolerance);
  return pictures[1];
}

function cellOf({ data }, index) {
  const side = SIZE / CELLS;
  const [left, top] = [index % CELLS, Math.floor(index / CELLS)].map((cell) => cell * side);
  const rows = Array.from({ length: side }, (_, y) => ((top + y) * SIZE + left) * 4);
  return new Picture({
    width: side,
    height: side,
    data: Uint8Array.from(rows.flatMap((at) => [...data.subarray(at, at + side * 4)])),
  });
}

test('makes up the ticks that pass while its code is downloaded', async () => {
  const entries = [{ name: 'point, drag' }, { name: 'fireworks' }];
  app.game.add('gpu', entries);
  const play = () => Promise.all([app.game.drift(3, 1), step(30)]);
  await play();
  const first = await picture();
  expect(first.differences(await expectSame(entries, play))).toBe(0);
});

test('each module and renderer gives the same picture on both back ends, in systems that move and turn', async () => {
  const names = Object.keys(EFFECTS);
  const entries = names.map((name, index) => ({
    name,
    at: [((index % CELLS) - 2) * 2.4 - 0.2, (2 - Math.floor(index / CELLS)) * 2.4, 0],
  }));
  const pictures = [];
  frame(CELLS * 1.2);
  for (const simulation of ['cpu', 'gpu']) {
    await start(simulation, entries);
    await app.game.drift(0.4, 0.3);
    await step(50);
    pictures.push(await picture());
  }
  const failures = names.flatMap((name, index) => {
    const [cpu, gpu] = pictures.map((each) => cellOf(each, index));
    const [lit, different] = [cpu.find().count, cpu.differences(gpu, 24)];
    return lit > 40 && different <= lit * 0.05 ? [] : { name, lit, different };
  });
  expect(failures).toEqual([]);
});

test('a height field stops particles where it does on the CPU', async () => {
  frame(1.5);
  await expectSame([{ name: 'hills' }], () => step(50), 0.05);
});

test.each(['fireworks', 'fireworks, listed backward', 'fireworks on impact'])('sub-emitters: %s', async (name) => {
  await expectSame([{ name }, { name, at: [0, -2, 0] }], () => step(35));
});

test('prewarms, takes births from game code with their parameters, hides and clears', async () => {
  const entries = [
    { name: 'point, drag', prewarm: 2, at: [-2, 2, 0] },
    { name: 'shots' },
    { name: 'stars', at: [2, 2, 0] },
  ];
  await expectSame([...entries, { name: 'stars', at: [2, -2, 0] }, { name: 'stars', at: [-2, -2, 0] }], async () => {
    await step(1);
    await app.game.spawn(1, 1, { position: [1, 0, 0], parameters: { aim: [0, -3, 0] } });
    await app.game.spawn(1, 2, { position: [-1, 0, 0] });
    await app.game.call(3, 'clear');
    await app.game.set(4, 'visible', false);
    await step(20);
  });
});

test('keeps its particles when the origin moves, 1,000 km out', async () => {
  const far = 1_000_192 + 255.5;
  frame(4, [far + 1, 0]);
  await expectSame([{ name: 'point, drag', at: [far, 0, 0] }], async () => {
    await step(1);
    await app.game.call(0, 'teleport', [far + 0.4, 0, 0]);
    await app.game.drift(3, 0);
    await step(30);
  });
});

test('a sub-emitter that hears of a death a tick later, after the origin has moved, is born in its place', async () => {
  frame(4, [256, 0]);
  await expectSame([{ name: 'fireworks, listed backward', at: [255.9, 0, 0] }], async () => {
    await step(15);
    await app.game.drift(12, 0);
    await step(15);
  });
});

test('draws particles between their ticks', async () => {
  await start('gpu', [{ name: 'march', at: [-5, 0, 0] }]);
  await step(20);
  const atTick = await picture();
  await step(1);
  expect((await picture()).differences(atTick, 24)).toBe(0);
  await drawDuring(app.resume());
  onTestFinished(() => drawDuring(app.pause()));
  const lit = atTick.find().count;
  await expect.poll(() => pictureNow().differences(atTick, 24), { interval: 3 }).toBeGreaterThan(lit * 1.5);
});

test('systems of one effect share a pass and a draw, and keep their particles as others come and go', async () => {
  const place = (index) => ({ name: 'point, drag', at: [(index % 8) - 3.5, Math.floor(index / 8) - 3.5, 0] });
  const more = (first, count) => Array.from({ length: count }, (_, index) => place(first + index));
  let simulation = 0;
  await expectSame(more(0, 3), async () => {
    const backEnd = ['cpu', 'gpu'][simulation++];
    await step(11);
    await app.game.add(backEnd, more(3, 60));
    await step(10);
    await app.game.remove(1);
    await app.game.add(backEnd, [{ ...place(63), prewarm: 0.25 }]);
    await step(10);
  });
  const gl = renderer.getContext();
  let passes = 0;
  gl.drawArrays = function (...args) {
    passes += Number(gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) !== null);
    WebGL2RenderingContext.prototype.drawArrays.apply(this, args);
  };
  await step(6);
  delete gl.drawArrays;
  // An update and the births for each tick, a list for each frame that has one, and a measurement.
  expect(passes).toBeLessThanOrEqual(6 * 3 + 2);
  expect(renderer.info.render.calls).toBe(1);
});

test('sorts thousands of sprites of two systems together, for each camera', async () => {
  const entries = [
    { name: 'cloud' },
    { name: 'cloud', at: [1, 0, 0.5], scale: [-1, 1, 1], changes: { space: 'world' } },
  ];
  const behind = new PerspectiveCamera(40);
  behind.position.set(3, 2, -9);
  behind.lookAt(0, 0, 0);
  const second = [];
  await expectSame(
    entries.map(({ changes, ...entry }) => entry),
    async () => {
      await step(1);
      second.push(await picture(behind));
    },
  );
  expect(second[0].differences(second[1], 24)).toBeLessThan(200);
});

test('counts, bounds, culls, completes and destroys itself', async () => {
  const reports = {};
  for (const simulation of ['cpu', 'gpu']) {
    await start(simulation, [
      { name: 'puff', autoDestroy: true },
      { name: 'doomed', autoDestroy: true },
      { name: 'stars' },
    ]);
    await step(10);
    // The GPU measures a world that has stopped.
    await drawDuring(expect.poll(async () => Number.isFinite((await app.game.report())[2].box[0])).toBe(true));
    reports[simulation] = [await app.game.report()];
    for (const ticks of [19, 1]) {
      await step(ticks);
      reports[simulation].push((await app.game.report())[0].inWorld);
    }
    await expect
      .poll(() => step(15).then(async () => (await app.game.report())[1].inWorld), { interval: 1 })
      .toBe(false);
  }
  const [[puff, , stars], ...lasted] = reports.cpu;
  const about = ({ box, ...rest }) => ({ ...rest, box: box.map((side) => expect.closeTo(side, 1)) });
  expect(lasted).toEqual([true, false]);
  expect(reports.gpu).toEqual([[about(puff), expect.objectContaining({ count: 30 }), about(stars)], ...lasted]);
  frame(4, [100, 0]);
  await picture();
  expect(renderer.info.render.calls).toBe(0);
});

test.each(['rain', 'hail'])("%s stops on a host's roof, and falls past it", async (name) => {
  const roof = new Mesh(new BoxGeometry(3, 0.2, 3), new MeshBasicMaterial({ color: '#400' }));
  scene.add(roof);
  camera.position.y = 4;
  camera.lookAt(0, 0, 0);
  await start('gpu', [{ name }]);
  await step(70);
  const { data } = await picture();
  roof.removeFromParent();
  const drops = (left, right, top, bottom) => {
    let count = 0;
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) count += Number(isBlue(data.subarray((y * SIZE + x) * 4)));
    return count;
  };
  expect(drops(110, 210, 70, 130)).toBeGreaterThan(100);
  expect(drops(45, 90, 200, 280)).toBeGreaterThan(100);
  expect(drops(110, 210, 200, 280)).toBe(0);
});

test("leaves the host's target, viewport and scissor as they were", async () => {
  const gl = renderer.getContext();
  const names = [
    'VIEWPORT',
    'SCISSOR_BOX',
    'SCISSOR_TEST',
    'DRAW_FRAMEBUFFER_BINDING',
    'READ_FRAMEBUFFER_BINDING',
    'PIXEL_PACK_BUFFER_BINDING',
  ];
  const state = () => [...names.map((name) => `${gl.getParameter(gl[name])}`), renderer.getRenderTarget()];
  await start('gpu', [{ name: 'cloud' }]);
  await step(1);
  const whole = await picture();
  renderer.setScissor(0, 0, SIZE / 2, SIZE);
  renderer.setScissorTest(true);
  const before = state();
  await start('gpu', [{ name: 'cloud' }]);
  await step(20);
  const half = await picture();
  const after = state();
  renderer.setScissorTest(false);
  expect(after).toEqual(before);
  expect([half.at(140, 160), isLit(half.at(140, 160))]).toEqual([whole.at(140, 160), true]);
});

test('runs on the CPU, and says so, where the GPU cannot hold it', async () => {
  const { capabilities } = renderer;
  const { maxTextureSize } = capabilities;
  capabilities.maxTextureSize = 2;
  await start('gpu', [{ name: 'stars', changes: { capacity: 5000 } }]);
  await step(1);
  await drawDuring(expect.poll(() => errors.length).toBe(1));
  capabilities.maxTextureSize = maxTextureSize;
  expect(errors.pop().message).toMatch(/LIMIT_REACHED: emitter "emitter" runs on the CPU.*Lower its capacity/);
  await step(1);
  expect((await picture()).find().count).toBeGreaterThan(100);
});

test('gives back its heap and its GPU objects', async () => {
  const gl = renderer.getContext();
  const alive = new Set();
  const kinds = ['Buffer', 'Texture', 'Framebuffer', 'VertexArray', 'Sync'];
  const watch = (name, note) =>
    vi.spyOn(gl, name).mockImplementation((...args) => {
      const made = WebGL2RenderingContext.prototype[name].apply(gl, args);
      note(made ?? args[0]);
      return made;
    });
  const spies = kinds.flatMap((kind) => [
    watch(kind === 'Sync' ? 'fenceSync' : `create${kind}`, (made) => alive.add(made)),
    watch(`delete${kind}`, (made) => alive.delete(made)),
  ]);
  for (const spy of spies) onTestFinished(() => spy.mockRestore());
  const measure = async () => {
    const { heapUsedBytes, components, proxies } = await app.stats();
    return { heapUsedBytes, components, proxies, objects: alive.size };
  };
  const churn = async () => {
    await start(
      'gpu',
      ['cloud', 'cloud', 'fireworks', 'rain', 'meshSurface'].map((name) => ({ name })),
    );
    await step(16);
    const busy = await measure();
    await app.game.reset();
    for (let slot = 0; slot < 4; slot++) await step(1);
    return [busy, await measure()];
  };
  const [busy, first] = await churn();
  expect(busy.objects).toBeGreaterThan(first.objects + 20);
  expect((await churn())[1]).toEqual(first);
});

test('stays on the GPU if the context is lost just as it starts', async () => {
  const gl = renderer.getContext();
  const extension = gl.getExtension('WEBGL_lose_context');
  const lost = next('webglcontextlost');
  gl.getParameter = (name) => {
    if (name === gl.MAX_ARRAY_TEXTURE_LAYERS) extension.loseContext();
    return WebGL2RenderingContext.prototype.getParameter.call(gl, name);
  };
  await start('gpu', [{ name: 'puff', changes: { capacity: 31 } }]);
  await step(1);
  await lost;
  delete gl.getParameter;
  await app.fence();
  extension.restoreContext();
  await next('webglcontextrestored');
  await expect.poll(async () => (await picture()).find().count).toBeGreaterThan(10);
});

test('comes back as it was after a lost context', async () => {
  await start('gpu', [
    { name: 'point, drag', at: [-2, 0, 0] },
    { name: 'stars', at: [2, 0, 0] },
  ]);
  await step(200);
  const before = await picture();
  const extension = renderer.getContext().getExtension('WEBGL_lose_context');
  extension.loseContext();
  await next('webglcontextlost');
  await app.fence();
  extension.restoreContext();
  await next('webglcontextrestored');
  expect(before.find().count).toBeGreaterThan(500);
  await expect.poll(async () => (await picture()).differences(before)).toBe(0);
});
