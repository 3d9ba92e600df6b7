// One metre is 16 pixels of a 128-pixel canvas, and the origin is in the middle.
import { expect, test } from 'vitest';
import { isBlue, isGreen, isLit, isRed, mountForTest } from '../../support/browser.js';

async function mountEffects(options = {}) {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./effects.game.ts', import.meta.url), { type: 'module' }),
    ...options,
  });
  /** Replaces the scene with `systems`, and shows it after `ticks`. `prepare` may add more. */
  const show = async (systems, { ticks = 1, prepare = () => {} } = {}) => {
    await app.game.reset();
    for (const system of systems) await app.game.add(system);
    await prepare();
    await app.step(ticks);
    return picture();
  };
  const showChange = async (change) => {
    await change;
    await app.fence();
    return picture();
  };
  return { app, show, showChange };
}

const extent = ({ left, right, top, bottom }) => [right - left, bottom - top];
const centre = ({ x, y }) => [x, y];
const about = (values, tolerance = 1) =>
  values.map((value) => expect.closeTo(value, -Math.log10(2 * tolerance + 0.01)));

test('sprites have their places, sizes and colours, blend from back to front, and make one call', async () => {
  const { app, show, showChange } = await mountEffects();
  const shown = await show([
    { at: [-2, 1, 0] },
    { at: [2, -2, 0], tint: '#00ff00', width: 1 },
    { at: [2, 2, 0], tint: '#203040' },
  ]);
  expect([centre(shown.find(isRed)), extent(shown.find(isRed))]).toEqual([about([32, 48]), about([31, 31])]);
  expect(centre(shown.find(isGreen))).toEqual(about([96, 96]));
  expect(shown.at(96, 32)).toEqual([0x20, 0x30, 0x40]);
  expect(await app.stats()).toMatchObject({ particles: 3, drawCalls: 1 });

  expect(isRed((await show([{ at: [0, 0, 1] }, { at: [0, 0, -1], tint: '#00f' }])).at(64, 64))).toBe(true);
  expect(isBlue((await showChange(app.game.lookFrom([0, 0, -5], [0, 0, 0]))).at(64, 64))).toBe(true);

  const [adding, premultiplied] = [{ blend: 'additive' }, { blend: 'premultiplied', order: 1 }];
  const blends = await show([
    ...[{ settings: adding }, { settings: adding, tint: '#0f0' }],
    { at: [-3, 0, 0], tint: '#ffffff80' },
    { at: [0, -3, 0], tint: [4, 0.865, 0, 0.25], settings: adding },
    ...[{ at: [3, 0, 0] }, { at: [3, 0, 0], tint: '#00ff0080', settings: premultiplied }],
    { at: [0, 3, 0], renderer: 'hookedSprites', init: [['dynamic', [0, 0, 1, 0]]] },
  ]);
  expect([blends.at(64, 64), blends.at(16, 64), blends.at(112, 64), blends.at(64, 16)]).toEqual([
    [255, 255, 0],
    about([128, 128, 128]),
    about([127, 255, 0]),
    [0, 0, 255],
  ]);
  expect(blends.at(98, 50)).toEqual([0, 0, 0]);
  expect(blends.at(64, 112)).toEqual(about([255, 128, 0], 2));
});

test('sprites show textures and flipbooks, face as asked, and take light', async () => {
  const { app, show } = await mountEffects();
  const textured = { textured: true, tint: '#fff' };
  const frame = (value, x) => ({
    ...textured,
    at: [x, -3, 0],
    settings: { columns: 2, rows: 2 },
    update: [['frameOverLife', value]],
  });
  const shown = await show([
    textured,
    { ...textured, at: [3, 0, 0], init: [['rotation', Math.PI / 2]] },
    frame(1, -3),
    frame(6, 0),
    frame(0.5, 3),
  ]);
  expect([
    isRed(shown.at(56, 56)),
    isGreen(shown.at(72, 56)),
    isBlue(shown.at(56, 72)),
    isGreen(shown.at(104, 56)),
  ]).toEqual(Array(4).fill(true));
  expect([shown.at(16, 112), shown.at(64, 112), shown.at(112, 112)]).toEqual([
    [0, 255, 0],
    [0, 0, 255],
    about([188, 188, 0]),
  ]);

  const streak = await show([
    { ...textured, width: 1, init: [['velocity', [6, 0, 0]]], settings: { facing: 'velocity', stretch: 0.5 } },
  ]);
  expect(extent(streak.find(isLit))).toEqual([64, 16]);
  const prepare = () => app.game.lookFrom([0, 5 * Math.sin(Math.PI / 3), 5 * Math.cos(Math.PI / 3)], [0, 0, 0]);
  expect(
    extent((await show([{ ...textured, width: 4, settings: { facing: 'axis' } }], { prepare })).find(isLit)),
  ).toEqual([64, 32]);
  expect(
    extent((await show([{ ...textured, width: 4, settings: { facing: 'plane' } }], { prepare })).find(isLit)),
  ).toEqual([64, 56]);

  // The default rig's key light is above and to the right.
  const lit = await show([{ width: 6, settings: { lit: true } }]);
  expect(lit.at(88, 40)[0]).toBeGreaterThan(lit.at(40, 88)[0] + 30);
  expect(lit.at(40, 88)[0]).toBeGreaterThan(40);
});

test('local particles follow their system while paused, and sprites look the same 1,000 km out', async () => {
  const { app, show, showChange } = await mountEffects();
  await show([
    { space: 'local', at: [0, 2, 0] },
    { tint: '#0f0', at: [0, -2, 0] },
  ]);
  const moved = await showChange(Promise.all([app.game.move(0, [2, 2, 0]), app.game.move(1, [2, -2, 0])]));
  expect([moved.find(isRed).x, moved.find(isGreen).x]).toEqual(about([96, 64]));
  const cleared = await showChange(app.game.clear(0));
  expect([cleared.find(isRed).count, cleared.find(isGreen).count]).toEqual([0, moved.find(isGreen).count]);

  const prepare = () => app.game.lookFrom([1e6, 0, 5], [1e6, 0, 0]);
  const near = await show([{ at: [0.53, 0.27, 0] }]);
  const far = await show([{ at: [1e6 + 0.53, 0.27, 0] }, { tint: '#0f0' }], { prepare });
  expect(near.find(isRed).count).toBeGreaterThan(500);
  expect(far.differences(near)).toBe(0);
  await show([{}], { prepare, ticks: 2 });
  expect(await app.stats()).toMatchObject({ particles: 1, drawCalls: 0 });
});

test.each([false, true])('a sprite fades as it nears what is behind it (antialias: %s)', async (antialias) => {
  const { app, show } = await mountEffects({ antialias });
  const sprite = (x, z) => ({ at: [x, 0, z], tint: '#000', settings: { depthFade: 2 } });
  const shown = await show([sprite(-3, 0.5), sprite(0, 1), sprite(3, 3)], {
    prepare: () => app.game.addWall([0, 0, 0]),
  });
  const [wall] = shown.at(64, 8);
  expect(wall).toBeGreaterThan(100);
  expect([16, 64, 112].map((x) => shown.at(x, 64)[0])).toEqual(about([wall * 0.75, wall * 0.5, 0], 2));
});

test('meshes are placed, turned, scaled and tinted, share a call, and cast shadows', async () => {
  const { app, show } = await mountEffects();
  const bar = { renderer: 'meshes', width: 1 };
  const shown = await show([
    { ...bar, at: [-2, 2, 0] },
    { ...bar, at: [2, 0, 0], tint: '#0f0', width: 2, init: [['quarterTurn']] },
  ]);
  expect([centre(shown.find(isRed)), extent(shown.find(isRed))]).toEqual([
    [32, 32],
    [32, 8],
  ]);
  expect([centre(shown.find(isGreen)), extent(shown.find(isGreen))]).toEqual([
    [96, 64],
    [16, 64],
  ]);
  expect((await app.stats()).drawCalls).toBe(1);

  const spun = await show([{ ...bar, init: [['rotation', Math.PI / 2]] }]);
  expect(extent(spun.find(isRed))).toEqual([8, 32]);

  const local = {
    ...bar,
    renderer: 'hookedMeshes',
    space: 'local',
    init: [
      ['dynamic', [0, 0, 1, 0]],
      ['grid', { columns: 1, rows: 1, center: [2, 0, 0] }],
    ],
  };
  const turned = await show([local], { prepare: () => app.game.turn(0, Math.PI / 2) });
  expect([centre(turned.find(isBlue)), extent(turned.find(isBlue))]).toEqual([
    [64, 32],
    [8, 32],
  ]);

  const shaded = await show([{ ...bar, at: [2, 0, 1] }], {
    prepare: () => Promise.all([app.game.addWall([0, 0, -2]), app.game.addSun()]),
  });
  expect(shaded.at(48, 64)[1]).toBeLessThan(shaded.at(48, 16)[1] - 80);
});

test('ribbons join particles in order of birth and strip by strip, and trails follow them', async () => {
  const { app, show, showChange } = await mountEffects();
  // Deaths shuffle the particles, so only sorting keeps this a ring's arc with nothing across its middle.
  const circling = {
    renderer: 'ribbons',
    width: 0.5,
    perSecond: 60,
    init: [
      ['lifetime', 0.76],
      ['grid', { columns: 1, rows: 1, center: [3, 0, 0] }],
    ],
    update: [['orbit', { axis: [0, 0, 1], speed: 2 * Math.PI }]],
  };
  const arc = await show([circling], { ticks: 100 });
  expect(arc.find(isRed).count / (0.75 * 2 * Math.PI * 48)).toBeCloseTo(7, -0.3);
  expect(
    [
      [64, 16],
      [16, 64],
      [64, 64],
      [98, 98],
    ].map((pixel) => isRed(arc.at(...pixel))),
  ).toEqual([true, true, false, false]);

  const forked = await show(
    [{ renderer: 'twoRibbons', at: [-3, 0, 0], width: 0.5, perSecond: 60, init: [['alternate']] }],
    { ticks: 60 },
  );
  expect(
    [
      [80, 32],
      [80, 96],
      [80, 64],
    ].map((pixel) => isRed(forked.at(...pixel))),
  ).toEqual([true, true, false]);

  await show([{ renderer: 'ribbons', at: [-3, -3, 0], width: 1, perSecond: 60, init: [['velocity', [0, 6, 0]]] }], {
    ticks: 30,
  });
  await app.game.teleport(0, [3, 0, 0]);
  const jumped = await showChange(app.step(30));
  expect(
    [
      [16, 40],
      [112, 40],
    ].map((pixel) => isRed(jumped.at(...pixel))),
  ).toEqual([true, true]);
  expect(jumped.find(isLit).count).toBeLessThanOrEqual(2 * 16 * 48);

  const trail = (duration, y, tint) => ({
    renderer: 'trails',
    at: [-9, y, 0],
    width: 1,
    tint,
    init: [['velocity', [6, 0, 0]]],
    settings: { duration, tailWidth: 1, tailOpacity: 1 },
  });
  const trailing = await show([trail(0.5, 2, '#f00'), trail(0.05, -2, '#0f0')], { ticks: 120 });
  const [long, short] = [isRed, isGreen].map((tint) => trailing.find(tint));
  expect([long.right, ...extent(long), short.right, ...extent(short)]).toEqual(about([112, 48, 15, 112, 5, 15]));
});

test('lights go to the brightest particles, and go out with them', async () => {
  const { app, show, showChange } = await mountEffects();
  const lamp = (x, tint, intensity) => ({
    renderer: 'lights',
    at: [x, 0, 0.5],
    tint,
    settings: { intensity, distance: 2 },
  });
  const byDay = await show([lamp(-3, '#f00', 1), lamp(0, '#00f', 0.2), lamp(3, '#0f0', 1)], {
    prepare: () => app.game.addWall([0, 0, 0]),
  });
  expect(byDay.at(64, 8)[1]).toBeGreaterThan(100);
  const shown = await showChange(app.game.addNight());
  expect([isRed(shown.at(16, 64)), isLit(shown.at(64, 64)), isGreen(shown.at(112, 64))]).toEqual([true, false, true]);
  expect(isLit((await showChange(app.game.clear(0))).at(16, 64))).toBe(false);
  expect((await showChange(app.step())).at(64, 64)[2]).toBeGreaterThan(100);
});
