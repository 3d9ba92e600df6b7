import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { MEGABYTE } from '../../../../src/shared/heap.js';
import { connectedPair, Note, nextTask, track } from '../../../fixtures/handoff-pair.js';

const ACTIONS = [
  ...'add add addUser remove say say count count scribble tick tick tick take take acknowledge replace throw'.split(
    ' ',
  ),
  ...'toRenderer toRenderer toGame toGame'.split(' '),
];
const action = fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(1000));

describe.each(['shared', 'copy'])('on the %s transport', (transport) => {
  test('shows exactly the world of one tick, whatever is skipped, thrown or replaced, and leaks nothing (seed 1)', () => {
    const property = fc.property(fc.array(action, { minLength: 30, maxLength: 200, size: 'max' }), (actions) => {
      const pair = connectedPair({ transport });
      const { world, engine } = pair;
      const heapAtStart = engine.heap.usedBytes;
      const added = [];
      const notes = () => [...engine.components.links.values()].map((link) => link.component).slice(1);
      const choose = (number) => notes()[number % notes().length];
      const published = new Map();
      let shown = [];
      const holdWires = (held) => {
        for (const wire of [pair.ends.toRenderer, pair.ends.toGame]) Object.assign(wire, { held }).deliver();
      };
      holdWires(true);
      const perform = {
        toRenderer: (number) => pair.ends.toRenderer.deliver(1 + (number % 2)),
        toGame: (number) => pair.ends.toGame.deliver(1 + (number % 3)),
        scribble(number) {
          const { channel, link } = choose(number) ?? {};
          if (!channel || channel.committed?.first === engine.publisher.nextPublication) return;
          const pointer = channel.begin(8);
          link.heap.f64[pointer / 8] = -1;
        },
        add: () => added.push(world.add(new Note())),
        addUser(number) {
          perform.add();
          added.at(-1).used = added.at(-1).link.use(number % 2, () => new Note());
        },
        remove: (number) => added.splice(number % added.length, 1).map((note) => world.remove(note)),
        say: (number) => choose(number)?.say(number),
        count: (number) => choose(number)?.count(number, 8 + number),
        tick() {
          pair.tick();
          const states = notes().map(({ link, words, number }) => [link.id, words.join(), number]);
          published.set(engine.publisher.publication, states);
        },
        take() {
          if (pair.mirror.receive()) shown = published.get(pair.mirror.taken.publication);
        },
        acknowledge: () => pair.mirror.acknowledge(),
        replace() {
          pair.connect();
          holdWires(true);
          shown = [];
        },
        throw(number) {
          const note = choose(number);
          if (!note) return;
          note.say('before the throw');
          note.afterPublish = (link) => {
            link.command(1, 64);
            throw new Error('half way');
          };
          expect(() => pair.tick()).toThrow('half way');
          note.afterPublish = undefined;
        },
      };
      for (const [name, number] of actions) {
        perform[name](number);
        const held = [...pair.proxies].map(([id, proxy]) => [id, proxy.words.join(), proxy.number()]);
        expect(held.sort()).toEqual(shown.toSorted());
      }
      holdWires(false);
      for (const note of added) world.remove(note);
      for (let cycle = 0; cycle < 3; cycle++) pair.cycle();
      expect([pair.errors, pair.proxies.size, engine.heap.usedBytes]).toEqual([[], 0, heapAtStart]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('repeats a record until it is acknowledged, and then spends nothing on it', () => {
    const records = vi.fn();
    const pair = connectedPair({ transport, registry: { note: () => ({ records, dispose() {} }) } });
    const note = pair.world.add(new Note());
    note.afterPublish = vi.fn();
    note.count(1);
    const publish = vi.spyOn(pair.engine.publisher.sender, 'publish');
    for (let tick = 0; tick < 3; tick++) pair.tick();
    pair.frame();
    for (let tick = 0; tick < 2; tick++) pair.cycle();
    expect(publish.mock.calls.map(([, , rangeCount]) => rangeCount)).toEqual([1, 1, 1, 0, 0]);
    expect(records).toHaveBeenCalledOnce();
    expect(note.afterPublish).toHaveBeenCalledOnce();
  });

  test('resolves a fence, and reuses an id and memory, only when the removal is acknowledged', async () => {
    const pair = connectedPair({ transport });
    const { world, engine } = pair;
    const note = world.add(new Note());
    const { id } = note.link;
    const asset = note.link.allocate(1000, 'an asset');
    pair.cycle();
    world.remove(note);
    const fence = track(world.fence());
    pair.tick();
    pair.mirror.receive();
    pair.tick();
    await nextTask();
    expect([fence.done, engine.heap.sizeOf(asset)]).toEqual([false, 1024]);
    expect(world.add(new Note()).link.id).toBe(id + 1);

    pair.mirror.acknowledge();
    engine.settle();
    await nextTask();
    expect(fence.done).toBe(true);
    expect(() => engine.heap.sizeOf(asset)).toThrow('not allocated');
    expect(world.add(new Note()).link.id).toBe(id + 2 ** 22);
  });

  test("settles an old renderer's fences when a new one has acknowledged the replay", async () => {
    const pair = connectedPair({ transport });
    const fence = track(pair.world.fence());
    pair.tick();
    pair.connect();
    pair.tick();
    await nextTask();
    expect(fence.done).toBe(false);
    pair.cycle();
    await nextTask();
    expect(fence.done).toBe(true);
  });

  test('rebuilds proxies in the order in which their components were added', () => {
    const pair = connectedPair({ transport });
    const notes = [new Note(), new Note()].map((note) => pair.world.add(note));
    pair.cycle();
    notes[1].say('changed first');
    pair.connect();
    pair.cycle();
    expect([...pair.proxies.keys()]).toEqual(notes.map(({ link }) => link.id));
  });

  test('creates a component that is first used inside publish before the commands that follow', () => {
    const pair = connectedPair({ transport });
    const note = pair.world.add(new Note());
    note.describe = () => note.link.use('key', () => new Note()).link.id;
    pair.cycle();
    expect([pair.errors, pair.proxies.size]).toEqual([[], 2]);
  });

  test('destroys the proxy of a component that removes itself in its first publish', () => {
    const pair = connectedPair({ transport });
    const note = pair.world.add(new Note());
    note.afterPublish = () => pair.world.remove(note);
    pair.cycle();
    expect([pair.errors, pair.proxies.size]).toEqual([[], 0]);
  });

  test('commits a tick far larger than the ring and its budget, then holds back until it is drained', () => {
    const pair = connectedPair({ transport, commandBudget: 0.01 });
    const note = pair.world.add(new Note());
    for (let word = 0; word < 5000; word++) note.say(word);
    pair.tick();
    expect(pair.engine.heldBack).toBe(true);
    pair.frame();
    expect(pair.wordsOf(note)).toEqual(note.words);
    expect(pair.engine.heldBack).toBe(false);
  });

  test('holds back when retired memory piles up behind a stalled renderer', () => {
    const pair = connectedPair({ transport });
    const { link } = pair.world.add(new Note());
    while (!pair.engine.heldBack) {
      link.retire(link.allocate(100_000, 'an asset'));
      pair.tick();
    }
    expect(pair.engine.heap.usedBytes).toBeLessThan(1.2 * MEGABYTE);
    pair.frame();
    pair.engine.settle();
    expect(pair.engine.heldBack).toBe(false);
  });

  test('is not held back by the commands of a publish that threw, which nobody could drain', () => {
    const pair = connectedPair({ transport, commandBudget: 0.01, heapLimit: 1 });
    const note = pair.world.add(new Note());
    note.afterPublish = (link) => [link.command(1, 100_000), link.command(1, MEGABYTE)];
    expect(() => pair.tick()).toThrow(/HEAP_FULL: the command ring/);
    expect(pair.engine.heldBack).toBe(false);
    note.afterPublish = undefined;
    pair.cycle();
    expect([pair.errors, pair.wordsOf(note)]).toEqual([[], []]);
  });

  test('lets a removal through a heap that is full to the last byte', () => {
    const pair = connectedPair({ transport, heapLimit: 1 });
    const { heap } = pair.engine;
    const [hog, other] = [new Note(), new Note()].map((note) => pair.world.add(note));
    pair.cycle();
    while (heap.usedBytes < MEGABYTE - 64) hog.link.allocate(64, 'an asset');
    for (let word = 0; word < 50; word++) {
      other.say(word);
      pair.tick();
      pair.frame();
    }
    pair.world.remove(hog);
    pair.cycle();
    expect(heap.usedBytes).toBeLessThan(MEGABYTE / 10);
  });

  test('keeps nothing for components that come and go between two publications', () => {
    const { world, engine } = connectedPair({ transport });
    const heapAtStart = engine.heap.usedBytes;
    for (let cycle = 0; cycle < 10_000; cycle++) {
      const note = world.add(new Note());
      note.count(cycle);
      world.remove(note);
    }
    expect(engine.heap.usedBytes).toBe(heapAtStart);
    expect(engine.publisher.changes.changed.items.length + engine.publisher.ranges.items.length).toBeLessThan(10);
  });
});
