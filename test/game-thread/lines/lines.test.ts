import fc from 'fast-check';
import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { LASTING_LINE_LIMIT } from '../../../src/game-thread/lines/lasting-lines.js';
import { fillHeap } from '../../fixtures/fill-heap.js';
import { watchWorld } from './watch-world.js';

function drawMany(world, count, options) {
  for (let index = 0; index < count; index++) world.lines.line([index, 0, 0], [index, 1, 0], options);
}

test('shows the lines that a plain list would, through any mix of ticks, pauses, lifetimes and clears', async () => {
  const batch = fc.constantFrom(undefined, 'a', 7);
  const draw = fc.record({
    count: fc.constantFrom(1, 3, 40, 700),
    ticks: fc.constantFrom(undefined, 1, 2, 5, Infinity),
    depth: fc.constantFrom('world', 'foreground'),
    batch,
  });
  const actions = fc.array(fc.oneof(draw, draw, draw, fc.record({ clear: fc.constant(true), batch })), {
    maxLength: 3,
  });
  const turn = fc.record({ before: actions, during: actions, paused: fc.boolean() });
  const property = fc.asyncProperty(fc.array(turn, { maxLength: 14 }), async (turns) => {
    const { world, shown, inTick } = watchWorld();
    let expected = [];
    let nextX = 0;
    const apply = ({ clear, count, ticks, depth, batch }) => {
      if (clear) {
        world.lines.clear(batch);
        expected = expected.filter((line) => batch !== undefined && line.batch !== batch);
      }
      for (let index = 0; index < count; index++) {
        world.lines.line([nextX, 0, 0], [0, 1, 0], { depth, batch, lifetime: ticks && ticks * world.dt });
        expected.push({ x: nextX++, batch, ticks: ticks ?? 1 });
      }
    };
    for (const { before, during, paused } of turns) {
      if (!paused) expected = expected.filter((line) => --line.ticks > 0);
      before.forEach(apply);
      if (paused) await world.fence();
      else inTick(() => during.forEach(apply));
      const xs = Float64Array.from(shown(), ([from]) => from[0]).sort();
      expect(xs.join()).toBe(expected.map(({ x }) => x).join());
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('draws a box as the twelve edges round its centre', () => {
  const { world, shown, inTick } = watchWorld();
  inTick(() => world.lines.box({ x: 10, y: 20, z: 30 }, [2, 4, 6]));
  expect(new Set(shown().map(String)).size).toBe(12);
  for (const [from, to] of shown()) {
    for (const [x, y, z] of [from, to]) expect([x - 10, y - 20, z - 30].map(Math.abs)).toEqual([1, 2, 3]);
    expect(from.filter((value, axis) => value !== to[axis])).toHaveLength(1);
  }
});

test('sends only the lasting lines that change, and nothing for a million that do not', () => {
  const { world, traffic } = watchWorld({ decode: false });
  world.lines.segments(new Float32Array(6e6), { lifetime: Infinity });
  world.step();
  traffic.bytes = 0;
  world.step(5);
  expect(traffic.bytes).toBe(0);
  drawMany(world, 1, { lifetime: 0.2 });
  world.step();
  expect(traffic.bytes).toBeGreaterThan(0);
  world.step(2);
  expect(traffic.bytes).toBeLessThan(2000);
});

test('grows past its first size, and then holds its memory flat', () => {
  const { world, shown } = watchWorld();
  let count = 10;
  world.onTick(() => drawMany(world, count));
  world.step();
  count = 5000;
  world.step(5);
  expect(shown().map(([from]) => from[0])).toEqual([...Array(5000).keys()]);
  const { heapUsedBytes } = world.stats();
  expect(heapUsedBytes).toBeLessThan(5000 * 24 * 3 * 2 + 200_000);
  world.step(20);
  expect(world.stats().heapUsedBytes).toBe(heapUsedBytes);
});

test('keeps a tenth of a millimetre 1,000 km out', () => {
  const { world, shown, inTick } = watchWorld();
  const far = 1e6 + 0.0123;
  world.lines.line([-far, 0, 0], [-far, 1, 0], { lifetime: Infinity });
  world.camera.position.set(1e6, 0, 5);
  inTick(() => world.lines.line([far, 0, 0], [far, 1, 0]));
  expect(shown()).toHaveLength(2);
  for (const [from] of shown()) expect(Math.abs(from[0])).toBeCloseTo(far, 4);
});

test('reports the limit once, also for lines that pile up while paused, and gives the room back', () => {
  const world = createWorld();
  const point = [0, 0, 0];
  world.lines.line(point, point);
  world.step();
  const { components } = world.stats();
  for (let count = 0; count < LASTING_LINE_LIMIT + 10; count++) world.lines.line(point, point);
  expect(world.problems.map(({ code }) => code)).toEqual(['LIMIT_REACHED']);
  world.lines.clear();
  world.step();
  expect(world.stats().components).toBe(components);
});

test('gives back the heap of one tick of very many lines and labels', () => {
  const world = createWorld();
  let count = 1;
  world.onTick(() => {
    world.lines.segments(new Float32Array(6 * count));
    for (let index = 0; index < count; index += 20) world.lines.label('a spike', [0, 0, 0]);
  });
  const usedAfter = (ticks) => world.step(ticks) ?? world.stats().heapUsedBytes;
  const calm = usedAfter(3);
  count = 400_000;
  expect(usedAfter(1)).toBeLessThan(calm + 2 * 24 * count);
  count = 1;
  expect(usedAfter(400)).toBeLessThan(calm + 2 ** 20);
});

test('drops the batches that a spike of lasting lines has left empty, also before one that is in use', () => {
  const world = createWorld();
  drawMany(world, 1, { batch: 'spike' });
  world.step();
  const { components } = world.stats();
  drawMany(world, 30_000, { batch: 'spike', lifetime: Infinity });
  drawMany(world, 1, { lifetime: Infinity });
  world.lines.clear('spike');
  world.step();
  expect(world.stats().components).toBe(components + 1);
});

test('shows all lasting lines and labels once a heap that was too full for them has room', () => {
  const { world, shown, labels } = watchWorld({ heapLimit: 16 });
  const hog = fillHeap(world);
  drawMany(world, 20_000, { lifetime: Infinity });
  for (let index = 0; index < 5000; index++) world.lines.label('waiting', [0, 0, 0], { lifetime: 1 });
  expect(() => world.step()).toThrow(expect.objectContaining({ code: 'HEAP_FULL' }));
  world.remove(hog);
  world.step();
  expect([shown().length, labels().length]).toEqual([20_000, 5000]);
});

test('ends lines and labels on time after 2 ** 32 ticks', () => {
  const { world, shown, labels } = watchWorld();
  world.engine.publisher.tick = 2 ** 32 - 2;
  world.step();
  expect(world.tick).toBe(2 ** 32 - 1);
  drawMany(world, 1, { lifetime: 0.3 });
  world.lines.label('late', [0, 0, 0], { lifetime: 0.3 });
  const counts = Array.from({ length: 4 }, () => world.step() ?? shown().length + labels().length);
  expect(counts).toEqual([2, 2, 2, 0]);
});

test('joins a translucent path across points that repeat, or differ only by rounding', () => {
  const { world, shown, inTick } = watchWorld();
  const [a, b, c] = [0, 1, 2].map((index) => [index, index % 2, 0]);
  const drawn = (...points) => inTick(() => world.lines.polyline(points, { color: '#ffffff80' })) ?? shown();
  expect(drawn(a, a, b, b, b, c, c)).toEqual(drawn(a, b, c));
  expect(drawn(a, b, [1, 1 + 1e-12, 0], c)).toEqual(drawn(a, b, c));
  expect(drawn(a, a, b, c, [1e-16, 0, 0], a).map(({ length }) => length)).toEqual([3, 3, 3]);
  expect(drawn(b, b, b)).toEqual([[b, b]]);
});

test('adds nothing to the world for a first label that is refused', () => {
  const world = createWorld();
  const { lines } = world;
  const { components } = world.stats();
  expect(() => lines.label('x', [NaN, 0, 0])).toThrow('at must be');
  expect(world.stats().components).toBe(components);
});

test('gives back its heap when it is removed', () => {
  const { world, inTick } = watchWorld();
  const cycle = (count) => {
    inTick(() => drawMany(world, count));
    drawMany(world, count, { lifetime: 9 });
    world.lines.label('x'.repeat(count % 1024), [0, 0, 0]);
    world.step();
    world.remove(world.lines);
    world.step(3);
    const { heapUsedBytes, components } = world.stats();
    return { heapUsedBytes, components };
  };
  expect(cycle(1)).toEqual(cycle(3000));
});

test('gives each line its own style, through single and bulk calls that share one changing options object', () => {
  const call = fc.record({
    how: fc.constantFrom('line', 'tuples', 'floats', 'doubles', 'colors', 'axes'),
    count: fc.constantFrom(0, 1, 2, 300),
    change: fc.record(
      { thickness: fc.constantFrom(1, 3), dash: fc.constantFrom(undefined, 2), color: fc.constantFrom('red', 'blue') },
      { requiredKeys: [] },
    ),
  });
  const property = fc.property(fc.array(call), fc.constantFrom(undefined, 1), (calls, lifetime) => {
    const { world, elements, inTick } = watchWorld();
    const options = { color: 'red', thickness: 1, lifetime };
    const expected = [];
    world.camera.position.set(8, 0, 0);
    inTick(() => {
      for (const { how, count, change } of calls) {
        const { color, thickness, dash = 0 } = Object.assign(options, change);
        const xs = Array.from({ length: how === 'axes' ? 3 : count }, () => expected.length + 1);
        const ends = xs.flatMap((x) => [x, 0, 0, x, 1, 0]);
        const { lines } = world;
        if (how === 'line') for (const x of xs) lines.line({ x, y: 0, z: 0 }, { x, y: 1, z: 0 }, options);
        if (how === 'tuples') for (const x of xs) lines.line([x, 0, 0], [x, 1, 0], options);
        if (how === 'floats') lines.segments(Float32Array.from(ends), options);
        if (how === 'doubles') lines.segments(Float64Array.from(ends), options);
        if (how === 'colors') lines.segments(Float32Array.from(ends), options, Float32Array.from(xs.flatMap(() => UP)));
        if (how === 'axes') lines.axes([xs[0], 0, 0], 1, options);
        for (const [index, x] of xs.entries()) {
          const channel = { axes: index, colors: 1 }[how] ?? (color === 'red' ? 0 : 2);
          expected.push([x, 1023 << (10 * channel), thickness, dash * 2].join());
        }
      }
    });
    const found = elements().map(({ points, color, thickness, period }) => [points[0][0], color, thickness, period]);
    expect(found.map(String).sort()).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

test('takes a long array whole, or none of it if any number is not finite', () => {
  const { world, shown, inTick } = watchWorld();
  const ends = Float32Array.from({ length: 30_000 }, (_, index) => index);
  inTick(() => {
    for (const at of [0, 1, 2, 3, 12_287, 12_288, 29_998, 29_999]) {
      expect(() => world.lines.segments(ends.with(at, at % 2 ? NaN : Infinity))).toThrow(`ends[${at}] must be`);
    }
    world.lines.segments(ends);
  });
  expect(shown().join()).toBe(ends.join());
});

const UP = [0, 1, 0];
const SPOILT = Float32Array.from({ length: 60 }, (_, index) => (index === 41 ? -Infinity : 0));

test.each([[NaN, 0, 0], [0, '1', 0], [0, 0, null], { x: 1, y: 1 }, null])('refuses %j after a good line', (...bad) => {
  const { world, shown, inTick } = watchWorld();
  inTick(() => {
    world.lines.line(UP, UP);
    expect(() => world.lines.line(UP, bad.length > 1 ? bad : bad[0])).toThrow(/to must be three finite/);
  });
  expect(shown()).toHaveLength(1);
});

test.each([
  [/from must be three finite/, (lines) => lines.line([NaN, 0, 0], UP)],
  [/to must be three finite/, (lines) => lines.line(UP, { x: 0, y: Infinity, z: 0 })],
  [/size must be at least 0/, (lines) => lines.box(UP, [1, -1, 1])],
  [/thickness must be/, (lines) => lines.line(UP, UP, { thickness: -1 })],
  [/lifetime must be/, (lines) => lines.line(UP, UP, { lifetime: 0 })],
  [/lifetime must be/, (lines) => lines.box(UP, UP, { lifetime: -1 })],
  [/depth must be/, (lines) => lines.line(UP, UP, { depth: 'front' })],
  [/color must be/, (lines) => lines.line(UP, UP, { color: 'blurple' })],
  [/color must be/, (lines) => lines.line(UP, UP, { color: [1, NaN, 0] })],
  [/color must be/, (lines) => lines.line(UP, UP, { color: null })],
  [/units must be/, (lines) => lines.line(UP, UP, { units: 'metres' })],
  [/dash must be/, (lines) => lines.line(UP, UP, { gap: 1 })],
  [/gap must be/, (lines) => lines.line(UP, UP, { dash: 1, gap: -1 })],
  [/ends\[41\] must be a finite/, (lines) => lines.segments(SPOILT)],
  [/multiple of 6/, (lines) => lines.segments(new Float32Array(7))],
  [/must be a Float32Array/, (lines) => lines.segments([0, 0, 0, 1, 1, 1])],
  [/length of colors/, (lines) => lines.segments(new Float32Array(6), {}, new Float32Array(5))],
  [/colors\[3\]/, (lines) => lines.segments(new Float32Array(6), {}, Float32Array.of(1, 1, 1, 2))],
  [/points must be three/, (lines) => lines.polyline([UP, UP, [0, NaN, 0]])],
  [/an index must be/, (lines) => lines.solidMesh([UP, UP, UP], [0, 1, 2, 0, 1, 3])],
  [/multiple of 3/, (lines) => lines.solidMesh([UP, UP])],
  [/radius must be/, (lines) => lines.sphere(UP, -1)],
  [/radius must be/, (lines) => lines.circle(UP, UP, NaN)],
  [/radius must be/, (lines) => lines.capsule(UP, UP, -1)],
  [/radius must be/, (lines) => lines.cylinder(UP, UP, -1)],
  [/radius must be/, (lines) => lines.cone(UP, UP)],
  [/normal must be/, (lines) => lines.circle(UP, [0, 0, 0], 1)],
  [/angle must be/, (lines) => lines.arc(UP, UP, UP, 90)],
  [/quaternion must be/, (lines) => lines.orientedBox(UP, UP, UP)],
  [/quaternion must be/, (lines) => lines.orientedBox(UP, UP, { x: 0, y: 1, z: 0 })],
  [/view must be/, (lines) => lines.frustum({})],
  [/divisions must be/, (lines) => lines.grid(UP, 1, 1e9)],
  [/mesh must be/, (lines) => lines.skeleton(UP)],
  [/text must be/, (lines) => lines.label(5, UP)],
  [/length of text/, (lines) => lines.label('x'.repeat(2000), UP)],
  [/at must be/, (lines) => lines.label('x', [NaN, 0, 0])],
  [/fontSize must be/, (lines) => lines.label('x', UP, { fontSize: 0 })],
  [/no option "thickness"/, (lines) => lines.label('x', UP, { thickness: 1 })],
  [/batch must be/, (lines) => lines.clear({})],
  [/no option "colour"/, (lines) => lines.line(UP, UP, { colour: 'red' })],
  [/must be an object/, (lines) => lines.line(UP, UP, 'red')],
])('refuses bad input each time, and draws nothing: %s', (message, call) => {
  const { world, shown, labels, inTick } = watchWorld();
  inTick(() => {
    expect(() => call(world.lines)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
    expect(() => call(world.lines)).toThrow(message);
  });
  expect([...shown(), ...labels()]).toEqual([]);
});
