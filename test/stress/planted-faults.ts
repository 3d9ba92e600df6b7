// Bugs that a handoff could have, patched into the real classes from outside, to show that the checks can fail.
import { FenceQueue } from '../../src/game-thread/core/handoff/fence-queue.js';
import { Publisher } from '../../src/game-thread/core/handoff/publisher.js';
import { CommandWriter } from '../../src/shared/handoff/command-ring.js';
import { CopyReceiver } from '../../src/shared/handoff/copy/copy-receiver.js';
import { CopySender } from '../../src/shared/handoff/copy/copy-sender.js';
import { PACKET } from '../../src/shared/handoff/copy/packet.js';
import { FRAME_HEADER } from '../../src/shared/handoff/frame-directory.js';
import { CONTROL } from '../../src/shared/handoff/shared-link.js';
import { SharedReceiver } from '../../src/shared/handoff/shared-receiver.js';
import { SharedSender } from '../../src/shared/handoff/shared-sender.js';
import { SLOT_COUNT, SnapshotReader } from '../../src/shared/handoff/snapshot-ring.js';

/** Each gives the class, the method and its replacement. `preempt` marks where the thread may lose its core. */
const FAULTS = {
  'publishing before writing': (preempt) => [
    SharedSender,
    'publish',
    function (original, ...args) {
      const { snapshots } = this;
      const { back } = snapshots;
      snapshots.publish();
      preempt();
      this.snapshots = { back, publish() {} };
      original.apply(this, args);
      this.snapshots = snapshots;
    },
  ],
  'draining past the cursor': (preempt) => [
    SharedReceiver,
    'take',
    function (original, sink) {
      const receipt = original.call(this, sink);
      if (!receipt) return undefined;
      preempt();
      for (let slot = 0; slot < SLOT_COUNT; slot++) {
        const header = this.link.slotHeaders / 8 + slot * FRAME_HEADER.stride;
        this.commands.drain(this.heap.f64[header + FRAME_HEADER.commandCursor], sink);
      }
      return receipt;
    },
  ],
  'reusing memory before its fence': () => [
    FenceQueue,
    'settle',
    function (original, acknowledged) {
      original.call(this, acknowledged + 1);
    },
  ],
  'reusing command blocks that are not drained': () => [
    CommandWriter,
    'reclaim',
    function (original) {
      original.call(this, Infinity);
    },
  ],
  'writing into a block that the renderer holds': () => [SharedSender, 'mayRead', () => false],
  'listing a record in one snapshot only': () => [
    Publisher,
    'publish',
    function (original, stamp) {
      const { settled } = this;
      this.settled = this.publication;
      original.call(this, stamp);
      this.settled = settled;
    },
  ],
  'swapping slots with a load and a store': (preempt) => [
    SnapshotReader,
    'take',
    function () {
      const ready = Atomics.load(this.words, this.readyWord);
      if (ready <= SLOT_COUNT) return false;
      preempt();
      Atomics.store(this.words, this.readyWord, this.front);
      this.front = ready & SLOT_COUNT;
      return true;
    },
  ],
  'acknowledging without a wake-up': () => [
    SharedReceiver,
    'acknowledge',
    function (_original, { publication, commandCursor }) {
      Atomics.store(this.link.control, CONTROL.acknowledgedCursor, commandCursor);
      Atomics.store(this.link.control, CONTROL.acknowledged, publication);
    },
  ],
};

const COPY_FAULTS = {
  'unpacking a snapshot over the one on screen': () => [
    CopyReceiver,
    'hold',
    function (original, packet) {
      original.call(this, packet);
      this.unpack(packet, packet[PACKET.snapshotSpans], packet[PACKET.end]);
    },
  ],
  'sending a record in one packet only': () => [
    CopySender,
    'send',
    function (original, stamp, ...rest) {
      this.taken = stamp.publication - 1;
      original.call(this, stamp, ...rest);
    },
  ],
  'forgetting a publication that had to wait': () => [
    CopySender,
    'receive',
    function (original, message) {
      this.waiting.due = false;
      original.call(this, message);
    },
  ],
  "freeing the renderer's block of a channel before its fence": () => [
    CopySender,
    'reclaim',
    function (original) {
      this.copies = false;
      original.call(this);
    },
  ],
};

export const FAULT_NAMES = Object.keys(FAULTS);
export const COPY_FAULT_NAMES = Object.keys(COPY_FAULTS);

/** Returns a function that mends it. */
export function plant(name, preempt = () => {}) {
  const [{ prototype }, method, replacement] = (FAULTS[name] ?? COPY_FAULTS[name])(preempt);
  const original = prototype[method];
  prototype[method] = function (...args) {
    return replacement.call(this, original, ...args);
  };
  return () => {
    prototype[method] = original;
  };
}
