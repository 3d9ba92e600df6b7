import {
  ATTRIBUTES,
  box,
  circle,
  cone,
  createModel,
  grid,
  hemisphere,
  line,
  meshSurface,
  point,
  sphere,
  torus,
} from 'twinloop/game';
import { expect, test } from 'vitest';
import { near, simulate } from './support.js';

const COUNT = 20_000;
const BINS = 4;
const { hypot, atan2, PI, cos } = Math;

const turn = (x, z) => atan2(z, x) / (2 * PI) + 0.5;

/** Each newborn's place and velocity. */
function sample(shape, count = COUNT) {
  const { world, particles } = simulate({ count, init: [shape] });
  world.step();
  const [positions, velocities] = [ATTRIBUTES.position, ATTRIBUTES.velocity].map((each) => particles.columns.get(each));
  return Array.from({ length: count }, (_, index) => {
    const velocity = velocities.map((axis) => axis[index]);
    return [positions.map((values, axis) => values[index] - velocity[axis] * world.dt), velocity];
  });
}

// Two triangles, of areas 1 and 3, and one with none.
const steps = createModel({
  positions: [0, 0, 0, 0, 0, 2, 1, 0, 0, 0, 1, 0, 0, 1, 2, 3, 1, 0, 5, 5, 5, 5, 5, 5, 5, 5, 5],
});

// Each maps a sample to numbers that are even and independent in 0..1 if, and only if, the shape is filled evenly.
test.each([
  ['a point', point({ speed: 1 }), (_, [x, y, z]) => [(y + 1) / 2, turn(x, z)]],
  [
    'a ball',
    sphere({ radius: 2 }),
    ([x, y, z]) => [(hypot(x, y, z) / 2) ** 3, (y / hypot(x, y, z) + 1) / 2, turn(x, z)],
  ],
  ['a shell', sphere({ thickness: 0.5 }), ([x, y, z]) => [(hypot(x, y, z) ** 3 - 1 / 8) / (7 / 8), turn(x, z)]],
  ['a hemisphere', hemisphere({ thickness: 0 }), ([x, y, z]) => [y, turn(x, z)]],
  ['a disc', circle({ radius: 3, center: [1, 0, 0] }), ([x, , z]) => [hypot(x - 1, z) ** 2 / 9, turn(x - 1, z)]],
  ["a cone's base", cone({ radius: 2, speed: 1 }), ([x, , z]) => [hypot(x, z) ** 2 / 4, turn(x, z)]],
  ["a cone's directions", cone({ angle: 1, speed: 2 }), (_, [x, y, z]) => [(1 - y / 2) / (1 - cos(1)), turn(x, z)]],
  [
    'a cone on its side',
    cone({ axis: [-2, 0, 0], angle: 1, speed: 1 }),
    (_, [x, y, z]) => [(1 + x) / (1 - cos(1)), turn(y, z)],
  ],
  ['a hemisphere upside down', hemisphere({ axis: [0, -1, 0], thickness: 0 }), ([x, y, z]) => [-y, turn(x, z)]],
  ['a box', box({ size: [1, 2, 4] }), ([x, y, z]) => [x + 0.5, y / 2 + 0.5, z / 4 + 0.5]],
  ['a line', line({ from: [1, 0, 0], to: [3, 4, 0] }), ([x, y]) => [Math.abs(y - 2 * (x - 1)) < 1e-4 ? y / 4 : -1]],
  [
    'a torus',
    torus({ radius: 2, tube: 1.5 }),
    ([x, y, z]) => {
      const [out, minor] = [hypot(x, z) - 2, hypot(hypot(x, z) - 2, y)];
      const angle = atan2(y, out);
      return [turn(x, z), (minor / 1.5) ** 2, (angle + (minor / 2) * Math.sin(angle)) / (2 * PI) + 0.5];
    },
  ],
  [
    'a mesh',
    meshSurface({ model: steps }),
    ([x, y, z]) => {
      const [u, v] = [x / (y < 0.5 ? 1 : 3), z / 2];
      return [y < 0.5 ? (u + v) ** 2 / 4 : 0.25 + 0.75 * (u + v) ** 2, u / (u + v)];
    },
  ],
])('fills %s evenly', (_, shape, toShares) => {
  const rows = sample(shape).map((each) => toShares(...each));
  const counts = Array(BINS ** rows[0].length).fill(0);
  expect(rows.flat().filter((share) => !(share > -1e-4 && share < 1 + 1e-4))).toEqual([]);
  for (const shares of rows)
    counts[shares.reduce((cell, share) => cell * BINS + Math.min(Math.trunc(share * BINS), BINS - 1), 0)]++;
  const expected = COUNT / counts.length;
  const chiSquared = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  // Four standard deviations above the mean.
  expect(chiSquared).toBeLessThan(counts.length - 1 + 4 * Math.sqrt(2 * (counts.length - 1)));
});

test('a grid gives each of its points once, then starts over', () => {
  const points = sample(grid({ columns: 3, rows: 2, layers: 2, spacing: [1, 10, 2] }), 13).map(
    ([position]) => position,
  );
  const expected = [-5, 5].flatMap((y) => [-1, 1].flatMap((z) => [-1, 0, 1].map((x) => near([x, y, z]))));
  expect(points).toEqual([...expected, expected[0]]);
});

test("particles leave a mesh along its faces' normals", () => {
  expect(sample(meshSurface({ model: steps, speed: 2 }), 9).map(([, velocity]) => velocity)).toEqual(
    Array(9).fill(near([0, 2, 0])),
  );
});
