import { expect, test } from 'vitest';
import { looksAlike, summarizePicture } from '../../bench/harness/node/pictures.js';

const SIDE = 640;
const TOLERANCE = { coverage: 0.1, color: 12 };
const BLACK = [0, 0, 0];
const ORANGE = [200, 100, 0];

function summarize(colorAt: (x: number, y: number) => number[]) {
  const data = new Uint8Array(SIDE * SIDE * 4);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++)
    data.set(colorAt(pixel % SIDE, Math.floor(pixel / SIDE)), pixel * 4);
  return summarizePicture({ width: SIDE, height: SIDE, data });
}

const quarter = summarize((_, y) => (y < SIDE / 4 ? ORANGE : BLACK));

test('gives the share that is covered, and the mean colour of that share alone', () => {
  expect(quarter.coverage).toBe(0.25);
  expect(quarter.color.map(Math.round)).toEqual(ORANGE);
});

test('takes hard lines and soft lines of the same light for the same picture', () => {
  const hard = summarize((x) => (x % 4 === 0 ? ORANGE : BLACK));
  const soft = summarize((x) => (x % 4 < 2 ? [100, 50, 0] : BLACK));
  expect(looksAlike(hard, soft, TOLERANCE)).toBe(true);
});

test.each([
  ['less', (_: number, y: number) => (y < SIDE / 5 ? ORANGE : BLACK)],
  ['another colour', (_: number, y: number) => (y < SIDE / 4 ? [200, 120, 0] : BLACK)],
  ['nothing', () => BLACK],
])('tells a picture that shows %s from ours', (_, colorAt) => {
  expect(looksAlike(quarter, summarize(colorAt), TOLERANCE)).toBe(false);
});
