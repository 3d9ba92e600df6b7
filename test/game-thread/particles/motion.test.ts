import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import {
  ATTRIBUTES,
  attractor,
  box,
  colorOverLife,
  columnModule,
  curlNoise,
  curve,
  drag,
  faceVelocity,
  frameOverLife,
  gravity,
  grid,
  initial,
  lifetime,
  NeighborGrid,
  orbit,
  point,
  separation,
  sizeOverLife,
  speedLimit,
  spin,
  velocity,
  vortex,
  wind,
} from 'twinloop/game';
import { describe, expect, test } from 'vitest';
import { near, simulate } from './support.js';

const at = (position) => initial(ATTRIBUTES.position, position);

describe.each([30, 60, 240])('at %d ticks a second', (tickRate) => {
  const after = (seconds, options) => {
    const running = simulate({ world: { tickRate }, ...options });
    running.world.step(seconds * tickRate);
    return (attribute = ATTRIBUTES.position) => running.all(attribute)[0];
  };

  test('gravity gives a parabola', () => {
    expect(after(2, { init: [velocity([3, 10, 0])], update: [gravity([0, -9.8, 0])] })()).toEqual(
      near([6, 20 - 19.6, 0]),
    );
  });

  test('drag and wind approach their speeds exponentially', () => {
    const travel = (1 - Math.exp(-3)) / 1.5;
    expect(after(2, { init: [velocity([4, 0, 0])], update: [drag(1.5)] })()).toEqual(near([4 * travel, 0, 0], 2));
    expect(after(2, { update: [wind([0, 0, 5], { grip: 1.5 })] })()).toEqual(near([0, 0, 5 * (2 - travel)], 2));
  });

  test('an orbit keeps its radius and its period', () => {
    expect(after(1, { init: [at([3, 1, 0])], update: [orbit({ center: [1, 0, 0], speed: Math.PI / 2 })] })()).toEqual(
      near([1, 1, -2]),
    );
  });

  test('an attractor pulls straight and evenly, and a speed limit holds', () => {
    const pulled = { init: [at([0, 0, 50])], update: [attractor({ center: [30, 0, 10], strength: 5 })] };
    expect(after(2, pulled)()).toEqual(near([6, 0, 42], 2));
    expect(after(2, { ...pulled, update: [...pulled.update, speedLimit(5)] })(ATTRIBUTES.velocity)).toEqual(
      near([3, 0, -4]),
    );
  });

  test('size, colour, turn and frame follow life or speed', () => {
    const read = after(1, {
      init: [lifetime(4), velocity([5, 0, 0])],
      update: [
        sizeOverLife([1, 3]),
        sizeOverLife(
          curve(
            [
              [0, 0],
              [10, 4],
            ],
            { over: (p) => p.speed },
          ),
        ),
        colorOverLife(['#fff', '#0000']),
        spin(2),
        frameOverLife([0, 16]),
      ],
      attributes: [ATTRIBUTES.sizeFactor, ATTRIBUTES.colorFactor],
    });
    const { sizeFactor, colorFactor, rotation, frame } = ATTRIBUTES;
    expect([sizeFactor, colorFactor, rotation, frame].flatMap(read)).toEqual(near([3, 0.75, 0.75, 0.75, 0.75, 2, 4]));
  });
});

test('a vortex drives round its axis and pulls toward it, fading to its radius', () => {
  const { world, all } = simulate({
    count: 3,
    init: [grid({ columns: 3, rows: 1, spacing: 2, center: [3, 7, 0] })],
    update: [vortex({ strength: 60, pull: 120, radius: 4 })],
  });
  world.step();
  expect(all(ATTRIBUTES.velocity)).toEqual([near([-1.5, 0, -0.75]), near([-0.5, 0, -0.25]), near([0, 0, 0])]);
});

test.each([1, 3])(
  'curl noise of %d octaves has no divergence and no drift, and about the strength asked for',
  (octaves) => {
    const fieldAt = (center) => {
      const { world, all } = simulate({
        count: 2000,
        init: [box({ size: 20, center })],
        update: [curlNoise({ strength: 60, octaves })],
      });
      world.step();
      return all(ATTRIBUTES.velocity);
    };
    const here = fieldAt([0, 0, 0]);
    const shifted = [
      [0.01, 0, 0],
      [0, 0.01, 0],
      [0, 0, 0.01],
    ].map(fieldAt);
    const slopes = here.map((value, index) => shifted.map((field, axis) => (field[index][axis] - value[axis]) / 0.01));
    const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
    expect(mean(slopes.map(([x, y, z]) => Math.abs(x + y + z)))).toBeLessThan(
      0.04 * mean(slopes.map((each) => Math.hypot(...each))),
    );
    expect(Math.sqrt(mean(here.map((value) => Math.hypot(...value) ** 2)))).toBeCloseTo(1.07, 0.6);
    for (const axis of [0, 1, 2]) expect(Math.abs(mean(here.map((value) => value[axis])))).toBeLessThan(0.06);
  },
);

test.each([true, false])('a mesh faces its velocity (upright: %s)', (upright) => {
  const { world, all } = simulate({ count: 50, init: [point({ speed: 3 })], update: [faceVelocity({ upright })] });
  world.step();
  const velocities = all(ATTRIBUTES.velocity);
  for (const [index, orientation] of all(ATTRIBUTES.orientation).entries()) {
    const way = new Vector3(...velocities[index]).multiply({ x: 1, y: upright ? 0 : 1, z: 1 }).normalize();
    expect(new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...orientation)).toArray()).toEqual(near(way.toArray()));
  }
});

test('a neighbour query finds all of a dense pile', () => {
  const { world, particles } = simulate({ count: 3000 });
  world.step();
  const grid = new NeighborGrid();
  grid.build(particles.columns, 3000, 1);
  expect(new Set(grid.found.subarray(0, grid.find(0, 0, 0))).size).toBe(3000);
});

test('a neighbour query finds what a scan finds (seed 5)', () => {
  let pairs = 0;
  const property = fc.property(
    fc.integer({ min: 1, max: 150 }),
    fc.integer({ min: 2, max: 20 }),
    fc.nat(9),
    (count, tenths, height) => {
      const check = columnModule('check', [], (columns) => {
        const [radius, neighbours, [x, y, z]] = [tenths / 10, new NeighborGrid(), columns.get(ATTRIBUTES.position)];
        neighbours.build(columns, count, radius);
        const indices = Array.from({ length: count }, (_, index) => index);
        for (const own of indices) {
          const expected = indices.filter(
            (other) => Math.hypot(x[own] - x[other], y[own] - y[other], z[own] - z[other]) <= radius,
          );
          expect([...neighbours.found.slice(0, neighbours.find(x[own], y[own], z[own])).sort()]).toEqual(expected);
          pairs += expected.length - 1;
        }
      });
      simulate({
        count,
        init: [box({ size: [10, height, 10] })],
        update: [check],
        world: { seed: count },
      }).world.step();
    },
  );
  fc.assert(property, { seed: 5, numRuns: 25 });
  expect(pairs).toBeGreaterThan(1000);
});

test('separation pushes as a sum over all pairs does (seed 6)', () => {
  let pushed = 0;
  const property = fc.property(fc.integer({ min: 1, max: 150 }), fc.nat(9), fc.boolean(), (count, height, level) => {
    const radius = 1.5;
    const update = [separation({ radius, strength: 60, level })];
    const { world, all } = simulate({ count, init: [box({ size: [10, height, 10] })], update, world: { seed: count } });
    world.step();
    const points = all();
    const expected = points.map((own) =>
      points.reduce(
        (sum, other) => {
          const away = own.map((value, axis) => value - other[axis]);
          if (own === other || Math.hypot(...away) > radius) return sum;
          if (level) away[1] = 0;
          pushed++;
          return sum.map((value, axis) => value + away[axis] * (1 / Math.hypot(...away) - 1 / radius));
        },
        [0, 0, 0],
      ),
    );
    expect(all(ATTRIBUTES.velocity)).toEqual(expected.map((push) => near(push)));
  });
  fc.assert(property, { seed: 6, numRuns: 25 });
  expect(pushed).toBeGreaterThan(1000);
});

test('a crowd that starts in one spot spreads out and stays on the ground', () => {
  const { world, all } = simulate({ count: 100, update: [drag(4), separation({ radius: 1, level: true })] });
  world.step(300);
  const positions = all();
  const gaps = positions.flatMap((a, index) =>
    positions.slice(index + 1).map((b) => Math.hypot(a[0] - b[0], a[2] - b[2])),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(0.9);
  expect(positions.map(([, y]) => y)).toEqual(near(Array(100).fill(0)));
});
