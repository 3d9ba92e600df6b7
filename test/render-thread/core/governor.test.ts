import { expect, test } from 'vitest';
import { GOVERNOR_DEFAULTS } from '../../../src/main-thread/govern.js';
import { Governor } from '../../../src/render-thread/core/governor.js';

const REFRESH_MS = 1000 / 60;

/** A display on which a frame takes `cost(pixels)` ms, for a share of the full picture's pixels, or one refresh. */
function setUp(settings = {}) {
  const state = { quality: 1, scale: 1, errorScale: 1, changes: 0 };
  const governor = new Governor({ ...GOVERNOR_DEFAULTS, ...settings }, (quality, scale, errorScale) =>
    Object.assign(state, { quality, scale, errorScale, changes: state.changes + 1 }),
  );
  let time = 0;
  /** Returns the frames a second. */
  const run = (seconds, cost) => {
    let frames = 0;
    for (const end = time + seconds * 1000; time < end; frames++) {
      time += Math.max(cost(state.scale ** 2), REFRESH_MS);
      governor.drew(time);
    }
    return frames / seconds;
  };
  return { state, governor, run };
}

test('leaves a light scene alone, and one that only stalls now and then', () => {
  const { state, run } = setUp();
  let frame = 0;
  run(60, () => (++frame % 50 === 0 ? 300 : 5));
  expect(state.changes).toBe(0);
});

test.each([20, 30, 45, 60])('holds the rate of a scene of %i ms with nearly as many pixels as it can', (fullMs) => {
  const { state, run } = setUp();
  const cost = (pixels) => fullMs * pixels;
  run(5, cost);
  expect(run(120, cost)).toBeGreaterThan(54);
  expect(cost(state.scale ** 2)).toBeGreaterThan(0.75 * REFRESH_MS);
  // By now it seldom tries a level that has failed.
  const { changes } = state;
  run(60, cost);
  expect(state.changes - changes).toBeLessThanOrEqual(4);
});

test('goes back to full quality when the scene gets lighter, and when it is stopped', () => {
  const { state, governor, run } = setUp({ minScale: 0.6, maxErrorScale: 3 });
  run(10, (pixels) => 200 * pixels);
  expect(state).toMatchObject({ quality: 0, scale: 0.6, errorScale: 3 });
  run(15, () => 5);
  expect(state).toMatchObject({ quality: 1, scale: 1, errorScale: 1 });
  run(10, (pixels) => 200 * pixels);
  governor.stop();
  expect(state).toMatchObject({ quality: 1, scale: 1, errorScale: 1 });
});

test('keeps full quality where drawing less gains nothing, until the drawing does get heavy', () => {
  const { state, run } = setUp();
  run(5, () => 33);
  const { changes } = state;
  run(60, () => 33);
  expect(state).toMatchObject({ quality: 1, changes });
  run(5, (pixels) => Math.max(33, 100 * pixels));
  expect(state.quality).toBeLessThan(0.5);
});

test('takes the time of a rest for no slow frame', () => {
  const { state, governor } = setUp();
  for (let time = 0; time < 60_000; time += 500) {
    governor.rest();
    for (const frame of [0, 1]) governor.drew(time + frame * REFRESH_MS);
  }
  expect(state.changes).toBe(0);
});
