import type { Heap } from '../../heap.js';
import { mergeReport, type Vitals } from '../../vitals.js';
import { BEAT_MS } from '../../watchdog.js';
import { CommandWriter, HEADER, recordBytes } from '../command-ring.js';
import { OPCODE, type PublishedRange, type Reply, type Sender, type SenderOptions, type Stamp } from '../transport.js';
import type { CopyLink, Outlet, ToGame, ToRenderer } from './packet.js';
import { PacketWriter } from './packet-writer.js';
import { Wait } from './wait.js';

export interface CopySenderOptions extends SenderOptions {
  port: Outlet<ToRenderer>;
  vitals: Vitals;
  onReply(...reply: Reply): void;
}

/** One that the renderer holds until its next frame, and one on its way to replace it. */
const MOST_PACKETS = 2;

/**
 * Publishes by copying into packets, for a page that cannot share memory. While the renderer has its fill of packets,
 * nothing is copied: the newest publication waits in the heap, and goes when a packet is released.
 */
export class CopySender implements Sender {
  readonly copies = true;
  readonly link: CopyLink;
  acknowledged: number;
  private acknowledgedCursor: number;
  /** The newest publication that the renderer is known to have taken. */
  private taken = 0;
  private packetsOut = 0;
  readonly commands: CommandWriter;
  private readonly packets: PacketWriter;
  /** The first command that is in no packet yet. */
  private readonly unsent: { pointer: number; cursor: number };
  private published: number;
  private publishedCursor: number;
  /** The last publication, if it waits. Its owners go on changing what it was given, so these are copies. */
  private readonly waiting = { due: false, stamp: {} as Stamp, ranges: [] as PublishedRange[], rangeCount: 0 };
  private feedback: Float64Array | undefined;
  private readonly acknowledgement = new Wait();
  private beatTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly heap: Heap,
    private readonly options: CopySenderOptions,
  ) {
    const { commandBlockBytes, publication, commandCursor, vitals } = options;
    this.acknowledged = this.published = publication;
    this.acknowledgedCursor = this.publishedCursor = commandCursor;
    this.commands = new CommandWriter(heap, commandBlockBytes, commandCursor);
    this.packets = new PacketWriter(heap);
    const commandPointer = this.commands.pointer;
    this.unsent = { pointer: commandPointer, cursor: commandCursor };
    const { reservation } = heap;
    this.link = { publication, commandCursor, commandPointer, reservation, vitals: vitals.report('game') };
  }

  get backlogBytes(): number {
    return this.publishedCursor - this.acknowledgedCursor;
  }

  share(pointer: number): void {
    this.packets.addAsset(pointer, this.heap.sizeOf(pointer));
  }

  reclaim(): void {
    this.commands.reclaim(this.acknowledgedCursor);
  }

  publish(stamp: Stamp, ranges: readonly PublishedRange[], rangeCount: number): void {
    const { waiting } = this;
    this.commands.endFrame();
    this.published = stamp.publication;
    this.publishedCursor = this.commands.cursor;
    if (this.packetsOut < MOST_PACKETS) {
      if (waiting.ranges.length > rangeCount * 16) waiting.ranges.length = rangeCount;
      this.send(stamp, ranges, rangeCount);
      return;
    }
    waiting.due = true;
    waiting.rangeCount = rangeCount;
    Object.assign(waiting.stamp, stamp);
    for (let index = 0; index < rangeCount; index++) {
      waiting.ranges[index] = Object.assign(waiting.ranges[index] ?? {}, ranges[index]);
    }
  }

  /** Only the last publication may still be copied. */
  mayRead(first: number, end: number): boolean {
    return this.published >= first && this.published < end;
  }

  async whenAcknowledgedPast(publication: number): Promise<unknown> {
    return this.acknowledged > publication || this.acknowledgement.begin();
  }

  takeFeedback(): Float64Array | undefined {
    const { feedback } = this;
    this.feedback = undefined;
    return feedback;
  }

  /** Takes a message from the port. */
  receive(message: ToGame): void {
    const { port, vitals, onReply } = this.options;
    switch (message.kind) {
      case 'released': {
        const { waiting } = this;
        this.taken = message.taken;
        this.packetsOut--;
        if (message.buffer) this.packets.pool.give(message.buffer);
        if (waiting.due) this.send(waiting.stamp, waiting.ranges, waiting.rangeCount);
        break;
      }
      case 'acknowledged':
        mergeReport(vitals, message.vitals);
        this.acknowledged = message.publication;
        this.acknowledgedCursor = message.commandCursor;
        this.acknowledgement.end();
        break;
      // Each side only answers the other's beat, so none pile up before a thread that is busy.
      case 'beat':
        mergeReport(vitals, message.vitals);
        this.beatTimer = setTimeout(
          () => port.postMessage({ kind: 'beat', vitals: vitals.report('game') }, []),
          BEAT_MS,
        );
        break;
      case 'reserved':
        this.heap.limitTo(message.bytes);
        break;
      case 'feedback':
        this.feedback = message.values;
        port.postMessage({ kind: 'feedbackReceived' }, []);
        break;
      case 'reply':
        onReply(...message.reply);
    }
  }

  dispose(): void {
    clearTimeout(this.beatTimer);
    this.options.port.close();
    this.waiting.due = false;
    this.commands.dispose();
    this.acknowledgement.end();
  }

  private send(stamp: Stamp, ranges: readonly PublishedRange[], rangeCount: number): void {
    this.addCommands();
    const buffer = this.packets.pack(stamp, this.publishedCursor, ranges, rangeCount, this.taken);
    this.waiting.due = false;
    this.packetsOut++;
    this.options.port.postMessage({ kind: 'packet', buffer }, [buffer]);
  }

  /** Adds the published commands as they lie in the ring: one span for each block, its jump included. */
  private addCommands(): void {
    const { unsent, publishedCursor } = this;
    const { u32 } = this.heap;
    for (let end = unsent.pointer; unsent.cursor < publishedCursor; ) {
      const header = end / 4;
      const bytes = recordBytes(u32[header + HEADER.bytes]);
      const jumps = u32[header + HEADER.opcode] === OPCODE.jump;
      end += bytes;
      unsent.cursor += bytes;
      if (!jumps && unsent.cursor < publishedCursor) continue;
      this.packets.addCommands(unsent.pointer, end - unsent.pointer);
      unsent.pointer = end = jumps ? u32[header + HEADER.target] : end;
    }
  }
}
