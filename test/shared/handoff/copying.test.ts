import fc from 'fast-check';
import { boxModel, Component, InstanceBatch } from 'twinloop/game';
import { describe, expect, test, vi } from 'vitest';
import { PagedColumn } from '../../../src/game-thread/meshes/paged-column.js';
import { MEGABYTE } from '../../../src/shared/heap.js';
import { mergeReport, readStats, Vitals } from '../../../src/shared/vitals.js';
import { connectedPair, Note, nextTask, track } from '../../fixtures/handoff-pair.js';

/** Stands in for every proxy that a test does not look at. */
const idle = () => ({ dispose() {} });
const copyingPair = (options) => connectedPair({ transport: 'copy', ...options });

/** The bytes of packets that `action` sends. */
function bytesSent(pair, action) {
  const { packetBytes } = pair.ends.toRenderer;
  packetBytes.length = 0;
  action();
  return packetBytes.reduce((sum, bytes) => sum + bytes, 0);
}

test('copies two packets for a stalled renderer, and then brings it to the newest tick with every command', () => {
  const pair = copyingPair();
  const note = pair.world.add(new Note());
  const { toRenderer } = pair.ends;
  toRenderer.held = true;
  for (let tick = 1; tick <= 100; tick++) {
    note.count(tick, MEGABYTE);
    note.say(tick);
    pair.tick();
  }
  expect(toRenderer.queue).toHaveLength(2);
  toRenderer.deliver();
  pair.frame();
  expect([pair.proxies.get(note.link.id).number(), pair.wordsOf(note)]).toEqual([100, note.words]);
});

test("makes no buffer in steady state, and keeps one block of a channel in the renderer's heap", () => {
  const pair = copyingPair();
  const note = pair.world.add(new Note());
  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) {
      note.count(tick, MEGABYTE - 1000 * (tick % 7));
      if (tick % 3 === 0) pair.tick();
      else pair.cycle();
    }
  };
  run(6);
  const made = vi.fn();
  vi.stubGlobal('ArrayBuffer', new Proxy(ArrayBuffer, { construct: (Type, args) => made() ?? new Type(...args) }));
  run(30);
  vi.unstubAllGlobals();
  expect(made).not.toHaveBeenCalled();
  expect(pair.ends.receiver.heap.u8.length).toBeLessThan(1.5 * MEGABYTE);
});

test('lets go of large buffers once packets have been small for a while', () => {
  const pair = copyingPair();
  pair.world.add(new Note()).count(1, MEGABYTE);
  const largest = () => Math.max(...pair.ends.sender.packets.pool.spares.map(({ buffer }) => buffer.byteLength));
  pair.cycle();
  expect(largest()).toBeGreaterThan(MEGABYTE);
  for (let tick = 0; tick < 200; tick++) pair.cycle();
  expect(largest()).toBeLessThan(10_000);
});

test('sends an asset once, and again to a new renderer, and a reserved block only when it is shared', () => {
  const pair = copyingPair();
  const { link } = pair.world.add(new Note());
  const [reserved, asset] = [link.reserve(MEGABYTE, 'a table'), link.allocate(MEGABYTE, 'an asset')];
  for (const pointer of [reserved, asset]) link.heap.f64[pointer / 8] = 7;
  const seen = () => [reserved, asset].map((pointer) => pair.mirror.context.heap.f64[pointer / 8]);
  const megabytesSent = () => Math.round(bytesSent(pair, () => [pair.tick(), pair.tick(), pair.cycle()]) / MEGABYTE);
  expect([megabytesSent(), megabytesSent(), seen()]).toEqual([1, 0, [NaN, 7]]);
  link.share(reserved);
  expect([megabytesSent(), seen()]).toEqual([1, [7, 7]]);
  link.retire(reserved);
  pair.connect();
  expect([megabytesSent(), seen()]).toEqual([1, [NaN, 7]]);
  expect(() => link.share(reserved)).toThrow(/INVALID_STATE.*not this link's/);
});

test('copies a page of a batch of 100,000 instances when one of them moves', () => {
  const pair = copyingPair({ heapLimit: 128 });
  Object.setPrototypeOf(pair.mirror.table.registry, new Proxy({}, { get: () => idle }));
  const batch = pair.world.add(new InstanceBatch(boxModel(), { capacity: 100_000 }));
  batch.addInstances(100_000);
  expect(bytesSent(pair, () => pair.cycle())).toBeGreaterThan(5 * MEGABYTE);
  batch.write({ positions: [1, 2, 3], first: 5000 });
  expect(bytesSent(pair, () => pair.cycle())).toBeLessThan(30_000);
  expect(pair.errors).toEqual([]);
});

test("keeps the renderer's copy of a paged column whole, whichever packets wait or are skipped (seed 1)", () => {
  const shape = { stride: 1, length: 1000, pages: 4 };
  const names = 'edit edit edit tick tick tick frame frame toRenderer toRenderer toGame toGame replace'.split(' ');
  const actions = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(999)), { minLength: 60, maxLength: 100 });
  class Paged extends Component {
    proxy = 'paged';
    column = new PagedColumn(shape);
    onAdd = (link) => this.column.open(link, 'a column');
    publish = () => this.column.publish();
  }
  const property = fc.property(actions, (list) => {
    let pointer;
    const records = (range) => {
      pointer = range.pointer;
    };
    const pair = copyingPair({ registry: { paged: () => ({ records, dispose() {} }) } });
    const paged = new Paged();
    paged.column.edit(0, shape.length);
    pair.world.add(paged);
    const published = new Map();
    let value = 0;
    const perform = {
      edit(index) {
        paged.column.edit(index)[index] = ++value;
        paged.markChanged();
      },
      tick() {
        pair.tick();
        published.set(pair.engine.publisher.publication, paged.column.floats.join());
      },
      frame() {
        if (!pair.mirror.receive()) return;
        const floats = new Float32Array(pair.mirror.context.heap.u8.buffer, pointer, shape.length);
        expect(floats.join()).toBe(published.get(pair.mirror.taken.publication));
        pair.mirror.acknowledge();
      },
      toRenderer: () => pair.ends.toRenderer.deliver(1),
      toGame: () => pair.ends.toGame.deliver(2),
      replace: (number) => number < 300 && pair.connect(),
    };
    for (const [name, number] of list) {
      pair.ends.toRenderer.held = pair.ends.toGame.held = true;
      perform[name](number);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('has one feedback record on its way to a stalled game, and then gives it the newest', () => {
  const { engine, ends } = copyingPair();
  ends.toGame.held = true;
  for (let frame = 1; frame <= 50; frame++) ends.receiver.sendFeedback(Float64Array.of(frame));
  expect(ends.toGame.queue).toHaveLength(1);
  ends.toGame.deliver();
  expect([...engine.publisher.sender.takeFeedback()]).toEqual([50]);
});

test("keeps the newer of two reports of a side's figures, whichever comes last", () => {
  const [game, render, page] = [new Vitals(), new Vitals(), new Vitals()];
  render.set('frame', 1);
  mergeReport(game, render.report('render'));
  render.set('frame', 2);
  mergeReport(page, render.report('render'));
  game.set('tick', 5);
  mergeReport(page, game.report('game'));
  expect(readStats(page)).toMatchObject({ frame: 2, tick: 5, transport: 'copy' });
});

describe.each(['shared', 'copy'])('on the %s transport', (transport) => {
  test('gives a tick the newest feedback, once', () => {
    const pair = connectedPair({ transport });
    const heard = [];
    pair.engine.feedbackListeners.add((values) => heard.push([...values]));
    const record = Float64Array.of(1, 2, 3);
    pair.ends.receiver.sendFeedback(record);
    pair.ends.receiver.sendFeedback(record.fill(4).subarray(1));
    record.fill(0);
    pair.cycle();
    pair.cycle();
    expect(heard).toEqual([[4, 4]]);
  });

  test('wakes a waiting renderer at a publication, and when it is disposed', async () => {
    const pair = connectedPair({ transport });
    const { receiver } = pair.ends;
    for (const wake of [() => pair.cycle(), () => receiver.dispose()]) {
      const fresh = track(receiver.whenFresh());
      await nextTask();
      expect(fresh.done).toBe(false);
      wake();
      await expect.poll(() => fresh.done).toBe(true);
    }
  });
});
