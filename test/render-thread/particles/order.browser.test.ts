import { DirectionalLight } from 'three';
import { expect, test } from 'vitest';
import { createHost, SIZE } from '../../attach/host.js';
import { isBlue, isLit, isRed } from '../../support/browser.js';

async function attachEffects() {
  const host = createHost();
  const app = await host.attach({
    game: () => new Worker(new URL('./effects.game.ts', import.meta.url), { type: 'module' }),
  });
  const show = async (systems, ticks = 1) => {
    await Promise.all([app.game.reset(), ...systems.map((system) => app.game.add(system))]);
    await Promise.all([app.step(ticks), host.picture()]);
    return host.picture();
  };
  return { host, app, show, drawn: () => host.renderer.info.render };
}

/** A band along X, a metre long after ten ticks. */
const BAND = { perSecond: 60, init: [['velocity', [6, 0, 0]]] };

test('blended particles of different draws cover each other as a depth buffer has it (seed 7)', async () => {
  const { host, show } = await attachEffects();
  let seed = 7;
  const random = (reach) => {
    seed = (seed * 16_807) % (2 ** 31 - 1);
    return ((seed / 2 ** 31) * 2 - 1) * reach;
  };
  const kinds = [
    { tint: '#f00' },
    { tint: '#00f', settings: { stretch: 0 }, space: 'local' },
    { tint: '#ff0', settings: { sort: false } },
    {
      tint: '#0f0',
      renderer: 'trails',
      width: 0.2,
      settings: { softness: undefined, tailWidth: 1, tailOpacity: 1 },
      init: BAND.init,
    },
  ];
  const systems = Array.from({ length: 60 }, (_, index) => ({
    width: 1.2,
    ...kinds[index % kinds.length],
    at: [random(3), random(2), ((index * 37) % 60) * -0.1],
  }));
  // A texture's hard edge is the same when it is blended and when it is masked.
  const withBlend = (blend) =>
    systems.map((system) => ({ ...system, textured: true, settings: { ...system.settings, blend } }));
  const masked = await show(withBlend('masked'), 10);
  const blended = await show(withBlend('transparent'), 10);
  expect(Math.min(masked.find(isRed).count, masked.find(isBlue).count)).toBeGreaterThan(200);
  expect(blended.differences(masked)).toBe(0);

  host.camera.position.z = -11;
  host.camera.lookAt(0, 0, 0);
  expect(host.draw().differences(await show(withBlend('masked'), 10))).toBe(0);
});

test('additive systems stay one draw, but for those that something covers', async () => {
  const { show, drawn } = await attachEffects();
  const glow = (z) => ({ at: [0, 0, z], tint: z > 0 ? '#f00' : '#0f0', width: 0.3, settings: { blend: 'additive' } });
  const glows = Array.from({ length: 40 }, (_, index) => glow(1 - index * 0.11));
  await show([...glows, { at: [2, 2, 0], width: 0.2 }], 2);
  expect(drawn().calls).toBe(2);
  const covered = await show([...glows, { tint: '#00f' }]);
  expect([covered.at(SIZE / 2, SIZE / 2), drawn().calls]).toEqual([[255, 0, 255], 3]);
});

test('sprites are sorted as the camera sees them under a root that is turned, scaled or mirrored', async () => {
  const { host, app, show } = await attachEffects();
  for (const settings of [{}, { stretch: 0 }]) {
    await show([{ at: [0, 0, 1] }, { at: [0, 0, -1], tint: '#00f', settings }]);
    const nearest = [
      [0, 0.5],
      [Math.PI, 2],
      [0, -1],
      [Math.PI, -1],
    ].map(([turn, scale]) => {
      app.root.rotation.y = turn;
      app.root.scale.setScalar(scale);
      return host.draw().at(SIZE / 2, SIZE / 2);
    });
    expect(nearest).toEqual([
      [255, 0, 0],
      [0, 0, 255],
      [0, 0, 255],
      [255, 0, 0],
    ]);
  }
});

test('flat particles keep their fronts to the camera under a mirrored system or root', async () => {
  const { host, app, show } = await attachEffects();
  const kinds = [
    ...['camera', 'velocity', 'axis'].map((facing) => ({ renderer: 'oneSidedSprites', settings: { facing } })),
    { renderer: 'oneSidedSprites', settings: { facing: 'plane', axis: [0, 0, 1] } },
    { renderer: 'oneSidedRibbons', ...BAND },
    { renderer: 'oneSidedTrails', init: BAND.init },
  ];
  const rows = (changes) =>
    kinds.map((kind, row) => ({ ...kind, width: 0.4, at: [0, row * 0.7 - 1.75, 0], ...changes }));
  const plain = (await show(rows({}), 10)).find(isRed);
  expect(plain.count).toBeGreaterThan(450);
  const expectMirrored = (picture) => {
    const { count, x } = picture.find(isRed);
    expect([count, SIZE - x]).toEqual([expect.closeTo(plain.count, -1), expect.closeTo(plain.x, 0)]);
  };
  app.root.scale.x = -1;
  expectMirrored(host.draw());
  app.root.scale.x = 1;
  for (const space of ['world', 'local']) expectMirrored(await show(rows({ space, scale: [-1, 1, 1] }), 10));

  host.scene.add(new DirectionalLight('#fff', 3)).children.at(-1).position.set(1, 1, 1);
  const lit = await show([{ renderer: 'litSprites', width: 4 }]);
  expect(lit.find(isLit).count).toBeGreaterThan(1000);
  app.root.scale.x = -1;
  expect(host.draw().differences(lit)).toBe(0);
});

test('a flattened local system keeps its sprites', async () => {
  const { show } = await attachEffects();
  for (const settings of [{}, { facing: 'plane', axis: [0, 0, 1] }]) {
    const whole = await show([{ space: 'local', settings }]);
    expect(whole.find(isRed).count).toBeGreaterThan(1000);
    expect((await show([{ space: 'local', settings, scale: [1, 1, 0] }])).differences(whole)).toBe(0);
  }
});

test('each camera draws only the local emitters that it sees, wherever they have moved since the tick', async () => {
  const { host, app, show, drawn } = await attachEffects();
  const at = (x, count) => ({ space: 'local', at: [x, 0, 0], count, settings: { blend: 'additive' } });
  await show([at(0, 60), at(50, 100)], 2);
  expect(drawn().triangles).toBe(120);
  const other = host.camera.clone();
  other.position.x = 50;
  host.renderer.render(host.scene, other);
  expect(drawn().triangles).toBe(200);
  other.position.x = 500;
  host.renderer.render(host.scene, other);
  expect(drawn().calls).toBe(0);
  await app.game.move(1, [0, 0, 0]);
  await host.picture();
  expect(drawn().triangles).toBe(320);
});
