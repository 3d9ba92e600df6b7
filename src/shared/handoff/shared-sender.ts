import type { Heap } from '../heap.js';
import { CommandWriter } from './command-ring.js';
import { DIRECTORY_ENTRY, FRAME_HEADER, writeEntry, writeReceipt } from './frame-directory.js';
import { CONTROL, FEEDBACK_SLOT, type SharedLink } from './shared-link.js';
import { SLOT_COUNT, SnapshotReader, SnapshotWriter } from './snapshot-ring.js';
import type { Directory, RecordRange, Reply, Sender, SenderOptions, Stamp } from './transport.js';
import { whenChanged } from './word-change.js';

export interface SharedSenderOptions extends SenderOptions {
  port?: { close(): void };
  onReply?(...reply: Reply): void;
}

/** Publishes through the shared heap: nothing is copied, whatever a frame's size. */
export class SharedSender implements Sender {
  readonly link: SharedLink;
  private readonly control = new Int32Array(new SharedArrayBuffer(CONTROL.stride * 4));
  private readonly snapshots = new SnapshotWriter(this.control, CONTROL.ready);
  private readonly feedback = new SnapshotReader(this.control, CONTROL.feedback);
  readonly commands: CommandWriter;
  /** The publication that each slot holds. */
  private readonly slots: number[];
  private disposed = false;
  private published: number;
  private publishedCursor: number;

  constructor(
    private readonly heap: Heap,
    private readonly options: SharedSenderOptions,
  ) {
    const { commandBlockBytes, publication, commandCursor } = options;
    this.published = publication;
    this.publishedCursor = commandCursor;
    this.commands = new CommandWriter(heap, commandBlockBytes, commandCursor);
    this.slots = Array.from({ length: SLOT_COUNT }, () => publication);
    Atomics.store(this.control, CONTROL.acknowledged, publication);
    Atomics.store(this.control, CONTROL.acknowledgedCursor, commandCursor);
    this.link = {
      memory: heap.memory,
      control: this.control,
      feedback: new Float64Array(new SharedArrayBuffer(SLOT_COUNT * FEEDBACK_SLOT.stride * 8)),
      slotHeaders: heap.allocate(SLOT_COUNT * FRAME_HEADER.stride * 8, 'the snapshot ring'),
      commandPointer: this.commands.pointer,
      commandCursor,
      publication,
    };
  }

  get acknowledged(): number {
    return this.published - this.lead(this.published, CONTROL.acknowledged);
  }

  get backlogBytes(): number {
    return this.lead(this.publishedCursor, CONTROL.acknowledgedCursor);
  }

  reclaim(): void {
    this.commands.reclaim(this.publishedCursor - this.backlogBytes);
  }

  publish(stamp: Stamp, ranges: readonly RecordRange[], rangeCount: number, directory: Directory): void {
    const entries = directory.pointer / 8 + this.snapshots.back * directory.capacity * DIRECTORY_ENTRY.stride;
    this.commands.endFrame();
    const { f64 } = this.heap;
    for (let index = 0; index < rangeCount; index++) {
      writeEntry(f64, entries + index * DIRECTORY_ENTRY.stride, ranges[index], ranges[index].pointer);
    }
    const header = this.link.slotHeaders / 8 + this.snapshots.back * FRAME_HEADER.stride;
    writeReceipt(f64, header, stamp, this.commands.cursor);
    f64[header + FRAME_HEADER.heapBytes] = f64.byteLength;
    f64[header + FRAME_HEADER.directory] = entries * 8;
    f64[header + FRAME_HEADER.rangeCount] = rangeCount;
    this.slots[this.snapshots.back] = stamp.publication;
    this.published = stamp.publication;
    this.publishedCursor = this.commands.cursor;
    this.snapshots.publish();
    Atomics.notify(this.control, CONTROL.ready);
  }

  mayRead(first: number, end: number): boolean {
    for (let index = 0; index < SLOT_COUNT; index++) {
      const publication = this.slots[index];
      if (index !== this.snapshots.back && publication >= first && publication < end) return true;
    }
    return false;
  }

  whenAcknowledgedPast(publication: number): Promise<unknown> {
    return whenChanged(this.control, CONTROL.acknowledged, publication | 0, () => this.disposed);
  }

  takeFeedback(): Float64Array | undefined {
    if (!this.feedback.take()) return undefined;
    const { feedback } = this.link;
    const slot = this.feedback.front * FEEDBACK_SLOT.stride;
    const first = slot + FEEDBACK_SLOT.values;
    return feedback.subarray(first, first + feedback[slot + FEEDBACK_SLOT.length]);
  }

  /** Takes a message from the port, which carries nothing but replies. */
  receive(reply: Reply): void {
    this.options.onReply?.(...reply);
  }

  dispose(): void {
    this.disposed = true;
    this.options.port?.close();
    this.commands.dispose();
    this.heap.free(this.link.slotHeaders);
    Atomics.notify(this.control, CONTROL.acknowledged);
  }

  /** How far `count` is ahead of the shared word that trails it. Right across the word's wrap at 2^32. */
  private lead(count: number, word: number): number {
    return (count - Atomics.load(this.control, word)) >>> 0;
  }
}
