import { HeapViews } from '../heap-views.js';
import { CommandReader } from './command-ring.js';
import { FRAME_HEADER, FrameReader } from './frame-directory.js';
import { CONTROL, FEEDBACK_SLOT, type SharedLink } from './shared-link.js';
import { SLOT_COUNT, SnapshotReader, SnapshotWriter } from './snapshot-ring.js';
import type { FrameSink, Receipt, Receiver, Reply } from './transport.js';

/** Reads frames where the game thread wrote them. */
export class SharedReceiver implements Receiver {
  readonly heap: HeapViews;
  private readonly snapshots: SnapshotReader;
  private readonly feedback: SnapshotWriter;
  private readonly commands: CommandReader;
  private readonly frames: FrameReader;
  private disposed = false;

  constructor(
    private readonly link: SharedLink,
    private readonly replies: { postMessage(reply: Reply): void; close?(): void },
  ) {
    const { publication, commandCursor } = link;
    this.heap = new HeapViews(link.memory);
    this.heap.cover(link.slotHeaders + SLOT_COUNT * FRAME_HEADER.stride * 8);
    this.snapshots = new SnapshotReader(link.control, CONTROL.ready);
    this.feedback = new SnapshotWriter(link.control, CONTROL.feedback);
    this.commands = new CommandReader(this.heap, link.commandPointer, commandCursor);
    this.frames = new FrameReader(publication, commandCursor);
  }

  take(sink: FrameSink): Readonly<Receipt> | undefined {
    if (!this.snapshots.take()) return undefined;
    const header = this.link.slotHeaders / 8 + this.snapshots.front * FRAME_HEADER.stride;
    this.heap.cover(this.heap.f64[header + FRAME_HEADER.heapBytes]);
    const receipt = this.frames.readReceipt(this.heap.f64, header);
    this.commands.drain(receipt.commandCursor, sink);
    this.frames.readRanges(this.heap.f64, header, sink);
    return receipt;
  }

  reply(target: number, message: unknown): void {
    this.replies.postMessage([target, message]);
  }

  sendFeedback(values: Float64Array): void {
    const { feedback } = this.link;
    const slot = this.feedback.back * FEEDBACK_SLOT.stride;
    feedback.subarray(slot, slot + FEEDBACK_SLOT.stride).set(values, FEEDBACK_SLOT.values);
    feedback[slot + FEEDBACK_SLOT.length] = values.length;
    this.feedback.publish();
  }

  whenFresh(): Promise<unknown> {
    return this.snapshots.whenFresh(() => this.disposed);
  }

  dispose(): void {
    this.disposed = true;
    this.replies.close?.();
    Atomics.notify(this.link.control, CONTROL.ready);
  }

  acknowledge({ publication, commandCursor }: Readonly<Receipt>): void {
    const { control } = this.link;
    // The cursor goes first, so a game thread that the publication wakes sees the backlog gone.
    Atomics.store(control, CONTROL.acknowledgedCursor, commandCursor);
    Atomics.store(control, CONTROL.acknowledged, publication);
    Atomics.notify(control, CONTROL.acknowledged);
  }
}
