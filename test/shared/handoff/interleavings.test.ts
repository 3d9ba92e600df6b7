import { expect, onTestFinished, test } from 'vitest';
import { Publisher } from '../../../src/game-thread/handoff/publisher.js';
import { SnapshotChannel } from '../../../src/game-thread/handoff/snapshot-channel.js';
import { SharedReceiver } from '../../../src/shared/handoff/shared-receiver.js';
import { SharedSender } from '../../../src/shared/handoff/shared-sender.js';
import { Heap } from '../../../src/shared/heap.js';
import { FAULT_NAMES, plant } from '../../stress/planted-faults.js';
import { awaitWriter, explore, startReader } from './explorer.js';

/** Both counters wrap during the run, and each command fills a block of the ring. */
const LINK = { commandBlockBytes: 48, publication: 2 ** 32 - 2, commandCursor: 2 ** 32 - 40 };

/**
 * `plan` has an entry for each tick: with "r" it writes records, with "g" it grows their channel first, and with "a" it
 * replaces an asset. Every tick sends a command. The reader looks for a snapshot `frames` times meanwhile.
 */
function exploreHandoff(plan, frames) {
  const lastTickWith = (letter, tick) => plan.slice(0, tick).findLastIndex((entry) => entry.includes(letter)) + 1;
  let link;

  const writer = () => {
    const heap = new Heap(2 ** 16);
    const free = heap.free.bind(heap);
    heap.free = (pointer) => {
      heap.i32[pointer / 4] = -1;
      free(pointer);
    };
    const sender = new SharedSender(heap, LINK);
    const publisher = new Publisher(heap, sender);
    publisher.publication = LINK.publication;
    const channel = new SnapshotChannel(publisher, 'records', 1, 0);
    link = sender.link;
    startReader();
    let asset = 0;
    for (const entry of plan) {
      publisher.settle();
      const tick = ++publisher.tick;
      if (entry.includes('g')) channel.resize(128);
      if (entry.includes('r')) {
        const first = channel.begin(8) / 4;
        heap.i32[first] = heap.i32[first + 1] = tick;
        channel.commit(8);
      }
      if (entry.includes('a')) {
        if (asset) publisher.retire([asset]);
        asset = heap.allocate(4, 'an asset');
        heap.i32[asset / 4] = tick;
      }
      const payload = publisher.command(1, 0, 8) / 4;
      heap.i32[payload] = tick;
      heap.i32[payload + 1] = asset;
      publisher.publish({ blendStart: 0, blendDuration: 0, time: 0, dt: 0 });
    }
  };

  const reader = () => {
    const receiver = new SharedReceiver(link, undefined);
    const read = (pointer) => receiver.heap.i32[pointer / 4];
    let [commands, asset, records, shown] = [0, 0, 0, 0];
    const sink = {
      command(_target, _opcode, pointer) {
        // The old asset must last until the command that ends its use has been acknowledged.
        if (asset && plan[commands].includes('a')) same('an old asset', read(asset), lastTickWith('a', commands));
        same('a command', read(pointer), ++commands);
        asset = read(pointer + 4);
      },
      records({ pointer }) {
        records = pointer;
      },
    };
    const frame = () => {
      const receipt = receiver.take(sink);
      if (!receipt) return;
      same('whether the tick is newer', receipt.tick > shown, true);
      shown = receipt.tick;
      same('the count of commands', commands, shown);
      same('the records', read(records), lastTickWith('r', shown));
      same('the asset', read(asset), lastTickWith('a', shown));
      receiver.acknowledge(receipt);
      // A proxy may read its records in every frame until newer ones come.
      same('the records at rest', read(records + 4), lastTickWith('r', shown));
    };
    for (let count = 0; count < frames; count++) frame();
    awaitWriter();
    frame();
    same('the last tick shown', shown, plan.length);
  };

  return explore(writer, reader);
}

function same(what, actual, expected) {
  if (actual !== expected) throw new Error(`${what} is ${actual}, and should be ${expected}`);
}

test.each([
  [['ra', 'ra', 'ra', 'ra', 'r'], 3],
  [['ra', 'gr', '', 'a', 'r'], 3],
  [['ra', 'a', 'r', ''], 4],
])(
  'shows whole ticks, loses nothing and has no data race in any interleaving of %j with %i frames',
  async (plan, frames) => {
    const { states, interleavings } = exploreHandoff(plan, frames);
    expect(states).toBeGreaterThan(10_000);
    expect(interleavings).toBeGreaterThan(1e30);
  },
);

// Nothing here sleeps, so a missing wake-up is for the stress tool to find.
test.each(FAULT_NAMES.filter((name) => !name.includes('wake-up')))('catches %s', (fault) => {
  onTestFinished(plant(fault));
  expect(() => exploreHandoff(['ra', 'ra', '', 'r'], 2)).toThrow(/data race|should be/);
});
