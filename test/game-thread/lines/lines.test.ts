import fc from 'fast-check';
import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { LASTING_LINE_LIMIT } from '../../../src/game-thread/lines/lasting-lines.js';
import { LASTING_LINE, LINE, ORIGIN, WRITE_LINES } from '../../../src/shared/lines/line-records.js';

/** A world, and what a renderer would hold if it took each of its publications. */
function watchWorld() {
  const world = createWorld({ tickRate: 10 });
  const { heap, publisher, components } = world.engine;
  const { sender } = publisher;
  const { command, publish } = sender;
  const held = new Map();
  const traffic = { bytes: 0 };
  const isLines = (id) => components.links.get(id)?.component.proxy === 'lineBatch';
  const read = (origin, record) =>
    heap.u32[record + LINE.stroke] === 0
      ? undefined
      : [LINE.from, LINE.to].map((end) =>
          [0, 1, 2].map((axis) => heap.f32[origin + axis] + heap.f32[record + end + axis]),
        );
  let written;
  const applyWritten = () => {
    if (!written) return;
    const [id, payload, words] = written;
    const lines = held.get(id) ?? [];
    let slot = heap.u32[payload + WRITE_LINES.first];
    for (let at = payload + WRITE_LINES.stride; at < payload + words; at += LASTING_LINE.stride) {
      lines[slot++] = read(at, at + LASTING_LINE.line);
    }
    lines.length = heap.u32[payload + WRITE_LINES.slotsInUse];
    held.set(id, lines);
    written = undefined;
  };
  sender.command = (id, opcode, bytes) => {
    applyWritten();
    const pointer = command.call(sender, id, opcode, bytes);
    traffic.bytes += bytes;
    if (opcode === 0 && isLines(id)) written = [id, pointer / 4, bytes / 4];
    return pointer;
  };
  sender.publish = (stamp, ranges, count) => {
    applyWritten();
    for (const { target, pointer, bytes } of ranges.slice(0, count).filter(({ target }) => isLines(target))) {
      const lines = [];
      for (let at = ORIGIN.stride; at < bytes / 4; at += LINE.stride) lines.push(read(pointer / 4, pointer / 4 + at));
      held.set(target, lines);
      traffic.bytes += bytes;
    }
    publish.call(sender, stamp, ranges, count);
  };
  const shown = () => [...held].flatMap(([id, lines]) => (isLines(id) ? lines.filter(Boolean) : []));
  const inTick = (action) => {
    const stop = world.onTick(action);
    world.step();
    stop();
  };
  return { world, shown, traffic, inTick };
}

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

test('sends only the lasting lines that change, and nothing while none does', () => {
  const { world, shown, traffic } = watchWorld();
  drawMany(world, 20_000, { lifetime: Infinity });
  world.step();
  traffic.bytes = 0;
  world.step(5);
  expect(traffic.bytes).toBe(0);
  drawMany(world, 1, { lifetime: 0.2 });
  world.step();
  expect(shown()).toHaveLength(20_001);
  world.step(2);
  expect(shown()).toHaveLength(20_000);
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
  expect(heapUsedBytes).toBeLessThan(5000 * LINE.stride * 4 * 3 * 2 + 200_000);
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

test('gives back its heap when it is removed', () => {
  const { world, inTick } = watchWorld();
  const cycle = (count) => {
    inTick(() => drawMany(world, count));
    drawMany(world, count, { lifetime: 9 });
    world.remove(world.lines);
    world.step(3);
    const { heapUsedBytes, components } = world.stats();
    return { heapUsedBytes, components };
  };
  expect(cycle(1)).toEqual(cycle(3000));
});

const UP = [0, 1, 0];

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
  [/batch must be/, (lines) => lines.clear({})],
  [/no option "colour"/, (lines) => lines.line(UP, UP, { colour: 'red' })],
  [/must be an object/, (lines) => lines.line(UP, UP, 'red')],
])('refuses bad input each time, and draws nothing: %s', (message, call) => {
  const { world, shown, inTick } = watchWorld();
  inTick(() => {
    expect(() => call(world.lines)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
    expect(() => call(world.lines)).toThrow(message);
  });
  expect(shown()).toEqual([]);
});
