import fc from 'fast-check';
import { boxModel, createWorld, InstanceBatch } from 'twinloop/game';
import { expect, test } from 'vitest';
import { EPOCH_TICKS } from '../../../src/game-thread/meshes/instance-timeline.js';
import { createRandom } from '../../../src/game-thread/values/random.js';

const model = boxModel();

function setUp(options = {}, worldOptions = {}) {
  const world = createWorld(worldOptions);
  // Heap blocks are not zeroed, so the batch gets dirty ones.
  const { heap } = world.camera.link;
  const dirty = heap.allocate(2 ** 20, 'dirt');
  heap.u8.fill(0xff, dirty, dirty + 2 ** 20);
  heap.free(dirty);
  return { world, batch: world.add(new InstanceBatch(model, options)) };
}

const xOf = (batch, id = 0) => batch.getInstance(id).position[0];

test('hands out the lowest free ids, and keeps those of the rest (seed 1)', () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(20)), { maxLength: 40 });
  const property = fc.property(steps, (list) => {
    const batch = new InstanceBatch(model, { capacity: 900 });
    const alive = new Set();
    for (const [adds, count] of list) {
      if (adds) {
        const expected = [...Array(900).keys()].filter((id) => !alive.has(id)).slice(0, count);
        expect([...batch.addInstances({ positions: expected.flatMap((id) => [id, 0, 0]) })]).toEqual(expected);
        for (const id of expected) alive.add(id);
      } else {
        const ids = [...alive].filter((id) => (id * 7 + count) % 3 === 0);
        batch.removeInstances(ids);
        for (const id of ids) alive.delete(id);
      }
    }
    expect(batch.count).toBe(alive.size);
    expect([...alive].map((id) => xOf(batch, id))).toEqual([...alive]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('holds what a plain array holds after any mix of whole, ranged and single writes (seed 2)', () => {
  const capacity = 700;
  const action = fc.record({
    kind: fc.constantFrom('all', 'range', 'ids', 'tick', 'tick', 'leave'),
    first: fc.oneof(fc.nat(capacity - 1), fc.constantFrom(0, 256, 512)),
    count: fc.nat(capacity),
    teleport: fc.boolean(),
  });
  const property = fc.property(fc.array(action, { maxLength: 30 }), (actions) => {
    const { world, batch } = setUp({ capacity }, { heapLimit: 16 });
    const plain = new Array(capacity).fill(0);
    let value = 0;
    batch.addInstances(capacity);
    for (const { kind, first, count, teleport } of actions) {
      if (kind === 'tick') world.step();
      else if (kind === 'leave') batch.world ? world.remove(batch) : world.add(batch);
      else {
        const ids = [...plain.keys()].slice(...(kind === 'all' ? [] : [first, first + count]));
        for (const id of ids) plain[id] = ++value;
        const positions = Float32Array.from(ids.flatMap((id) => [plain[id], 0, 0]));
        batch.write({ positions, teleport, ...(kind === 'ids' ? { ids } : { first: ids[0] }) });
      }
    }
    expect(plain.map((_, id) => xOf(batch, id))).toEqual(plain);
  });
  fc.assert(property, { seed: 2, numRuns: 40 });
});

test('gives a reused id none of its last owner', () => {
  const { world, batch } = setUp();
  const ids = batch.addInstances({ positions: [5, 5, 5], quaternions: [1, 0, 0, 0], scales: [2, 2, 2], visible: [0] });
  world.step();
  batch.removeInstances(ids);
  batch.addInstances(1);
  expect(batch.getInstance(0)).toEqual({
    position: [0, 0, 0],
    quaternion: [0, 0, 0, 1],
    scale: [1, 1, 1],
    color: [1, 1, 1, 1],
    visible: true,
  });
});

/** Feeds x = 6 m/s at 10 Hz, each sample `lateness()` ticks late, and returns the move in each tick. */
function stream({ world, batch }, ticks, lateness, clockStart = 1.7e9) {
  const arrivals = Array.from({ length: ticks / 6 }, (_, sample) => sample * 6 + (sample < 2 ? 0 : lateness()));
  const moves = [];
  for (let tick = 0; tick < ticks; tick++) {
    for (const [sample, arrival] of arrivals.entries()) {
      if (arrival === tick) batch.write({ time: clockStart + sample / 10, positions: [sample * 0.6, 0, 0] });
    }
    const before = xOf(batch);
    world.step();
    moves.push(xOf(batch) - before);
  }
  return moves.slice(30);
}

test('moves at an even speed between samples that arrive unevenly (seed 4)', () => {
  const random = createRandom(4);
  const setting = setUp({ delay: 0.15 });
  setting.batch.addInstances(1);
  for (const move of stream(setting, 300, () => Math.floor(random() * 4)))
    expect(Math.abs(move - 0.1)).toBeLessThan(0.005);
});

test('stays even when the delay spans more samples than it keeps', () => {
  const setting = setUp({ delay: 0.4 });
  setting.batch.addInstances(1);
  for (const move of stream(setting, 240, () => 0).slice(30)) expect(move).toBeCloseTo(0.1, 2);
});

test("stays even across a change of epoch, and after the sender's clock is set back", () => {
  const setting = setUp({ delay: 0.15 });
  setting.batch.addInstances(1);
  stream(setting, 60, () => 0);
  setting.world.step(EPOCH_TICKS - 150);
  for (const move of stream(setting, 240, () => 0, 0)) expect(move).toBeCloseTo(0.1, 2);
});

test('drops a sample that comes after a newer one, and holds the last when no more come', () => {
  const { world, batch } = setUp({ delay: 0.1 });
  batch.addInstances(1);
  world.step(10);
  batch.write({ time: 2, positions: [2, 0, 0] });
  batch.write({ time: 1.9, positions: [1, 0, 0] });
  world.step(100);
  expect(xOf(batch)).toBe(2);
});

test('is hit by a ray where it is shown, with its id, unless it is hidden or removed', () => {
  const { world, batch } = setUp();
  const cast = (x) => world.raycast({ origin: [x, 0, 10], direction: [0, 0, -1] });
  batch.position.x = 100;
  batch.addInstances({ positions: [0, 0, 0, 3, 0, 0, 6, 0, 0], scales: [1, 1, 1, 1, 1, 4, 1, 1, 1] });
  const { component, id, distance } = cast(103);
  expect([component === batch, id, distance]).toEqual([true, 1, 8]);
  batch.write({ ids: [1], visible: [false] });
  batch.removeInstances([2]);
  expect([100, 103, 106].map((x) => cast(x)?.id)).toEqual([0, undefined, undefined]);
});

test.for([
  [{ positions: [1, 2] }, 'positions.length'],
  [{ positions: new Float32Array(6).fill(1), quaternions: [0, 0, 0, 1] }, 'quaternions.length must be 8'],
  [{ positions: Float32Array.of(1, 1, 1, 1, NaN, 1) }, 'positions[4]'],
  [{ positions: [1, 1, 1], quaternions: Float32Array.of(0, 0, 0, -Infinity) }, 'quaternions[3]'],
  [{ positions: [1, 1, 1], scales: [1, '1', 1] }, 'scales[1]'],
  [{ positions: Float64Array.of(1e39, 0, 0) }, 'positions[0]'],
  [{ ids: [0, 2], positions: [1, 1, 1, 1, 1, 1] }, 'ids[1]'],
  [{ first: 3, positions: [1, 1, 1, 1, 1, 1] }, 'at most 3'],
  [{ first: 0, ids: [0] }, 'left out'],
  [{ positions: [1, 1, 1], time: 3 }, 'delay'],
  [{ positions: { x: 1 } }, 'typed array'],
  [{ position: [1, 1, 1] }, 'no option "position"'],
])('refuses the write %j, and changes nothing', ([write, message]) => {
  const { batch } = setUp({ capacity: 4 });
  batch.addInstances(2);
  expect(() => batch.write(write)).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) }),
  );
  expect(xOf(batch)).toBe(0);
});

test('finds one bad number anywhere in a long array, but not in the place of a removed instance (seed 6)', () => {
  const { batch } = setUp({ capacity: 9001 });
  batch.addInstances(9001);
  const places = fc.oneof(fc.nat(27_002), fc.constantFrom(0, 8191, 8192, 27_002));
  const property = fc.property(places, fc.constantFrom(NaN, Infinity, -Infinity), (at, bad) => {
    const positions = new Float32Array(27_004).fill(3e38).subarray(1);
    batch.write({ positions });
    positions[at] = bad;
    expect(() => batch.write({ positions })).toThrow(`positions[${at}]`);
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
  batch.removeInstances([0]);
  batch.write({ positions: Float32Array.of(NaN, 0, 0, 7, 0, 0) });
  expect(xOf(batch, 1)).toBe(7);
});

test('names its limits', () => {
  const { world, batch } = setUp({ capacity: 2 }, { heapLimit: 8 });
  expect(() => batch.write({ positions: [0, 0, 0] })).toThrow('addInstances');
  expect(() => batch.addInstances(3)).toThrow(/LIMIT_REACHED.*capacity/);
  expect(() => new InstanceBatch(model, { capacity: 1e9 })).toThrow('at most 1000000');
  const large = new InstanceBatch(model, { capacity: 50_000 });
  expect(() => world.add(large)).toThrow(/HEAP_FULL.*InstanceBatch of capacity 50000/);
  expect([...large.addInstances({ positions: [1, 0, 0] })]).toEqual([0]);
});

test('gives back its heap memory, and keeps its instances for the next world', () => {
  const { world, batch } = setUp({ delay: 0.1 });
  const used = () => {
    world.remove(batch);
    world.step();
    return world.stats().heapUsedBytes;
  };
  world.step();
  const before = used();
  world.add(batch).addInstances(1);
  world.step(50);
  batch.write({ positions: [4, 0, 0] });
  expect(used()).toBe(before);
  expect(xOf(createWorld().add(batch))).toBe(4);
});

test('takes a list of colours in place of their numbers', () => {
  const batch = createWorld().add(new InstanceBatch(boxModel(), { capacity: 2 }));
  expect(batch.addInstances({ colors: ['red', [0, 0.5, 0]] })).toHaveLength(2);
  batch.write({ ids: [0], colors: ['blue'] });
  expect([0, 1].map((id) => [...batch.getInstance(id).color])).toEqual([
    [0, 0, 1, 1],
    [0, 0.5, 0, 1],
  ]);
  expect(() => batch.write({ colors: ['bleu'] })).toThrow('colors[0]');
});

test.each([0, 0.1])('keeps instances where they came to rest 30 days ago at 1,000 Hz, with a delay of %s', (delay) => {
  const { world, batch } = setUp({ delay }, { tickRate: 1000 });
  batch.addInstances(300);
  for (const x of [1, 2, 3, 4]) {
    batch.write({ positions: new Float32Array(256 * 3).fill(x) });
    batch.write({ ids: [256], positions: [x, 0, 0] });
    world.step(200);
  }
  world.engine.publisher.tick += 30 * 86_400_000;
  batch.write({ ids: [299], positions: [101, 0, 0] });
  world.step(50);
  expect([xOf(batch, 0), xOf(batch, 256), xOf(batch, 299)]).toEqual([4, 4, expect.closeTo(delay ? 50 : 101)]);
});
