import { PAGE_BYTES, reserveMemory } from '../../heap.js';
import { HeapViews } from '../../heap-views.js';
import { mergeReport, type Vitals } from '../../vitals.js';
import { CommandReader } from '../command-ring.js';
import { FRAME_HEADER, FrameReader } from '../frame-directory.js';
import type { FrameSink, Receipt, Receiver } from '../transport.js';
import { type CopyLink, copyBytes, type Outlet, PACKET, SPAN, type ToGame, type ToRenderer } from './packet.js';
import { Wait } from './wait.js';

/**
 * Unpacks packets into a heap of its own. Commands and assets go there on arrival, to memory that no proxy uses, since
 * the game reuses none before its fence. A snapshot would overwrite the one on screen, and stays in its packet until it
 * is taken or replaced.
 */
export class CopyReceiver implements Receiver {
  readonly heap: HeapViews;
  private readonly commands: CommandReader;
  private readonly frames: FrameReader;
  private readonly fresh = new Wait();
  private packet: Float64Array<ArrayBuffer> | undefined;
  private taken = 0;
  /** One feedback record is on its way at a time, and the newest waits for it to arrive. */
  private feedbackOut = false;
  private nextFeedback: Float64Array<ArrayBuffer> | undefined;

  constructor(
    link: CopyLink,
    private readonly port: Outlet<ToGame>,
    private readonly vitals: Vitals,
  ) {
    // Shared with nobody, but only that kind grows without taking the views of models from their proxies.
    const { memory, bytes } = reserveMemory(link.reservation);
    port.postMessage({ kind: 'reserved', bytes }, []);
    this.heap = new HeapViews(memory);
    this.commands = new CommandReader(this.heap, link.commandPointer, link.commandCursor);
    this.frames = new FrameReader(link.publication, link.commandCursor);
    this.receive({ kind: 'beat', vitals: link.vitals });
  }

  /** Takes a message from the port. */
  receive(message: ToRenderer): void {
    if (message.kind === 'packet') {
      this.hold(new Float64Array(message.buffer));
    } else if (message.kind === 'beat') {
      mergeReport(this.vitals, message.vitals);
      this.port.postMessage({ kind: 'beat', vitals: this.vitals.report('render') }, []);
    } else {
      this.feedbackOut = false;
      this.flushFeedback();
    }
  }

  take(sink: FrameSink): Readonly<Receipt> | undefined {
    const { packet, frames } = this;
    if (!packet) return undefined;
    const receipt = frames.readReceipt(packet, PACKET.frame);
    this.commands.drain(receipt.commandCursor, sink);
    this.unpack(packet, packet[PACKET.snapshotSpans], packet[PACKET.end]);
    frames.readRanges(packet, PACKET.frame, sink);
    this.taken = receipt.publication;
    this.release();
    return receipt;
  }

  acknowledge({ publication, commandCursor }: Readonly<Receipt>): void {
    // With the figures, so that whoever awaits a fence reads those of the frame that ended it.
    const vitals = this.vitals.report('render');
    this.port.postMessage({ kind: 'acknowledged', publication, commandCursor, vitals }, []);
  }

  reply(target: number, message: unknown): void {
    this.port.postMessage({ kind: 'reply', reply: [target, message] }, []);
  }

  sendFeedback(values: Float64Array): void {
    this.nextFeedback = values.slice();
    this.flushFeedback();
  }

  async whenFresh(): Promise<unknown> {
    return this.packet || this.fresh.begin();
  }

  dispose(): void {
    this.port.close();
    this.fresh.end();
  }

  private hold(packet: Float64Array<ArrayBuffer>): void {
    const { heap } = this;
    const heapBytes = packet[PACKET.frame + FRAME_HEADER.heapBytes];
    if (heapBytes > heap.u8.length) heap.memory.grow(Math.ceil((heapBytes - heap.u8.length) / PAGE_BYTES));
    heap.cover(heapBytes);
    this.release();
    this.unpack(packet, packet[PACKET.lastingSpans], packet[PACKET.snapshotSpans]);
    this.packet = packet;
    this.fresh.end();
  }

  private unpack(packet: Float64Array, start: number, end: number): void {
    if (start === end) return;
    const words = new Int32Array(packet.buffer);
    for (let at = start; at < end; ) {
      const span = at / 8;
      const bytes = packet[span + SPAN.bytes];
      at += SPAN.stride * 8;
      if (packet[span + SPAN.version] > this.taken)
        copyBytes(words, at, this.heap.i32, packet[span + SPAN.pointer], bytes);
      at += bytes;
    }
  }

  private release(): void {
    if (!this.packet) return;
    const buffer = this.packet[PACKET.reusable] ? this.packet.buffer : undefined;
    this.packet = undefined;
    this.port.postMessage({ kind: 'released', taken: this.taken, buffer }, buffer ? [buffer] : []);
  }

  private flushFeedback(): void {
    const values = this.nextFeedback;
    if (!values || this.feedbackOut) return;
    this.nextFeedback = undefined;
    this.feedbackOut = true;
    this.port.postMessage({ kind: 'feedback', values }, []);
  }
}
