// The ticks and frames that the exhaustive checks put in every order. A plan has an entry for each tick: with "r" it
// writes records, with "g" it grows their channel first, and with "a" it replaces an asset. Every tick sends a command.
import { Publisher } from '../../../src/game-thread/core/handoff/publisher.js';
import { SnapshotChannel } from '../../../src/game-thread/core/handoff/snapshot-channel.js';
import { Heap } from '../../../src/shared/heap.js';

/** Both counters wrap during the run, and each command fills a block of the ring. */
export const LINK = { commandBlockBytes: 48, publication: 2 ** 32 - 2, commandCursor: 2 ** 32 - 40 };

/** A heap that spoils memory as it is freed. */
export function createHeap(onFree = () => {}) {
  const heap = new Heap(2 ** 16);
  const free = heap.free.bind(heap);
  heap.free = (pointer) => {
    heap.i32[pointer / 4] = -1;
    onFree(pointer);
    free(pointer);
  };
  return heap;
}

/** Returns a function that runs the next tick of `plan`. */
export function createTicker(plan, heap, sender) {
  const publisher = new Publisher(heap, sender);
  publisher.publication = LINK.publication;
  const channel = new SnapshotChannel(publisher, 'records', 1, 0);
  let asset = 0;
  return () => {
    publisher.settle();
    const entry = plan[publisher.tick];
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
      sender.share?.(asset);
    }
    const payload = publisher.changes.command(1, 0, 8) / 4;
    heap.i32[payload] = tick;
    heap.i32[payload + 1] = asset;
    publisher.publish({ blendStart: 0, blendDuration: 0, time: 0, dt: 0 });
  };
}

export function createViewer(plan, receiver) {
  const lastTickWith = (letter, tick) => plan.slice(0, tick).findLastIndex((entry) => entry.includes(letter)) + 1;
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
  const viewer = {
    frame() {
      const receipt = receiver.take(sink);
      if (!receipt) return;
      same('whether the tick is newer', receipt.tick > shown, true);
      shown = receipt.tick;
      same('the count of commands', commands, shown);
      same('the records', read(records), lastTickWith('r', shown));
      same('the asset', read(asset), lastTickWith('a', shown));
      receiver.acknowledge(receipt);
      viewer.checkRest();
    },
    /** A proxy may read its records at any time until newer ones come. */
    checkRest: () => shown && same('the records at rest', read(records + 4), lastTickWith('r', shown)),
    checkEnd: () => same('the last tick shown', shown, plan.length),
  };
  return viewer;
}

function same(what, actual, expected) {
  if (actual !== expected) throw new Error(`${what} is ${actual}, and should be ${expected}`);
}
