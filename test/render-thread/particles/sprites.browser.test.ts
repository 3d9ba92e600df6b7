import { expect, test } from 'vitest';
import { isBlue, isGreen, isLit, isRed, mountForTest } from '../../support/browser.js';

async function mountSprites() {
  const mounted = await mountForTest({
    game: () => new Worker(new URL('./sprites.game.ts', import.meta.url), { type: 'module' }),
  });
  const { app, picture } = mounted;
  const show = async (...systems) => {
    await app.game.removeAll();
    for (const system of systems) await app.game.add(system);
    await app.step();
    return picture();
  };
  return { ...mounted, show };
}

const extent = ({ left, right, top, bottom }) => [right - left, bottom - top];

test('draws sprites in their places, sizes and colours, and like emitters in one call', async () => {
  const { app, show } = await mountSprites();
  const shown = await show(
    { at: [-2, 1, 0] },
    { at: [2, -2, 0], tint: '#00ff00', width: 1 },
    { at: [2, 2, 0], tint: '#203040' },
  );
  expect(shown.find(isRed)).toMatchObject({ x: expect.closeTo(32, 0), y: expect.closeTo(48, 0) });
  expect(shown.find(isRed).count / (Math.PI * 16 ** 2)).toBeCloseTo(1, 0.7);
  expect(shown.find(isGreen)).toMatchObject({ x: expect.closeTo(96, 0), y: expect.closeTo(96, 0) });
  expect(shown.at(96, 32)).toEqual([0x20, 0x30, 0x40]);
  expect(await app.stats()).toMatchObject({ particles: 3, drawCalls: 1 });
});

test('blends by alpha from back to front, whichever side it is seen from, and adds light', async () => {
  const { app, show, picture } = await mountSprites();
  expect(isRed((await show({ at: [0, 0, 1] }, { at: [0, 0, -1], tint: '#00f' })).at(64, 64))).toBe(true);
  await app.game.lookFrom([0, 0, -5], [0, 0, 0]);
  await app.fence();
  expect(isBlue((await picture()).at(64, 64))).toBe(true);
  const look = { blend: 'additive' };
  expect((await show({ look }, { look, tint: '#0f0' })).at(64, 64)).toEqual([255, 255, 0]);
  expect((await show({ tint: '#ffffff80' })).at(64, 64)[0]).toBeCloseTo(128, -0.6);
});

test('shows textures upright and turned, and a flipbook frame by frame and blended', async () => {
  const { show } = await mountSprites();
  const textured = { textured: true, tint: '#fff' };
  const upright = await show(textured);
  expect([isRed(upright.at(56, 56)), isGreen(upright.at(72, 56)), isBlue(upright.at(56, 72))]).toEqual([
    true,
    true,
    true,
  ]);
  expect(isGreen((await show({ ...textured, init: [['rotation', Math.PI / 2]] })).at(56, 56))).toBe(true);
  const frame = (value, x) => ({
    ...textured,
    at: [x, 0, 0],
    look: { columns: 2, rows: 2 },
    update: [['frameOverLife', value]],
  });
  const frames = await show(frame(1, -3), frame(6, 0), frame(0.5, 3));
  expect([frames.at(16, 64), frames.at(64, 64)]).toEqual([
    [0, 255, 0],
    [0, 0, 255],
  ]);
  expect(frames.at(112, 64)).toEqual([expect.closeTo(188, -0.6), expect.closeTo(188, -0.6), 0]);
});

test('stretches along the velocity, turns about an axis and lies in a plane', async () => {
  const { app, show } = await mountSprites();
  const square = { textured: true, tint: '#fff', width: 1 };
  const streak = await show({ ...square, init: [['velocity', [6, 0, 0]]], look: { facing: 'velocity', stretch: 0.5 } });
  expect(extent(streak.find(isLit))).toEqual([64, 16]);
  await app.game.lookFrom([0, 5 * Math.sin(Math.PI / 3), 5 * Math.cos(Math.PI / 3)], [0, 0, 0]);
  expect(extent((await show({ ...square, width: 4, look: { facing: 'axis' } })).find(isLit))).toEqual([64, 32]);
  expect(extent((await show({ ...square, width: 4, look: { facing: 'plane' } })).find(isLit))).toEqual([64, 56]);
});

test('carries local particles with their system and leaves world ones, also while paused', async () => {
  const { app, show, picture } = await mountSprites();
  await show({ space: 'local', at: [0, 2, 0] }, { tint: '#0f0', at: [0, -2, 0] });
  await app.game.move(0, [2, 2, 0]);
  await app.game.move(1, [2, -2, 0]);
  await app.fence();
  const moved = await picture();
  expect([moved.find(isRed).x, moved.find(isGreen).x]).toEqual([expect.closeTo(96, 0), expect.closeTo(64, 0)]);
  await app.game.tell(0, 'clear');
  await app.fence();
  const cleared = await picture();
  expect([cleared.find(isRed).count, cleared.find(isGreen).count]).toEqual([0, moved.find(isGreen).count]);
});

test('looks the same 1,000 km out, and draws nothing that is out of view', async () => {
  const { app, show } = await mountSprites();
  const near = await show({ at: [0.53, 0.27, 0] });
  await app.game.lookFrom([1e6, 0, 5], [1e6, 0, 0]);
  const far = await show({ at: [1e6 + 0.53, 0.27, 0] }, { tint: '#0f0' });
  expect(near.find(isRed).count).toBeGreaterThan(500);
  expect(far.differences(near)).toBe(0);
  await show({});
  expect(await app.stats()).toMatchObject({ particles: 1, drawCalls: 0 });
});

test('shades lit sprites by the lights', async () => {
  const { show } = await mountSprites();
  const lit = await show({ width: 6, look: { lit: true } });
  // The default rig's key light is above and to the right.
  expect(lit.at(88, 40)[0]).toBeGreaterThan(lit.at(40, 88)[0] + 30);
  expect(lit.at(40, 88)[0]).toBeGreaterThan(40);
});
