import type { HeapViews } from '../heap-views.js';

/** What a publication says about itself. */
export interface Stamp {
  /** Counts publications from 1. A paused world publishes without ticking. */
  publication: number;
  tick: number;
  /** When to start blending from the previous tick to this one, on the shared clock. */
  blendStart: number;
  /** How long that blend takes, in milliseconds. 0 shows this tick as it is. */
  blendDuration: number;
  /** Simulated seconds at the end of the tick. */
  time: number;
  /** Simulated seconds in a tick. */
  dt: number;
}

/** A stamp as the renderer gets it. Handing it back acknowledges the publication. */
export interface Receipt extends Stamp {
  /** Bytes of commands written up to and including this publication. */
  commandCursor: number;
}

/** A byte range that one proxy gets whole, and that a newer one of the same channel replaces. */
export interface RecordRange {
  target: number;
  channel: number;
  pointer: number;
  bytes: number;
  /** The first publication that listed these bytes. A renderer that took that one, or a later one, has them. */
  version: number;
  /** The tick that wrote them. */
  tick: number;
}

/** Says which pages of a channel's records changed when, so that a transport that copies can leave out the others. */
export interface PageLog {
  pageBytes: number;
  /** Where the last page ends. What follows is always copied. */
  endBytes: number;
  /** For each page, the publication in which it last changed. 0 for one that is never read. */
  publications: Float64Array;
}

/** A range as the game thread lists it. */
export interface PublishedRange extends RecordRange {
  /** Where a renderer with a heap of its own keeps the range: one block of the channel, whichever was written. */
  copyPointer: number;
  pages: PageLog | undefined;
}

/** Heap memory in which each snapshot slot can list `capacity` ranges. */
export interface Directory {
  readonly pointer: number;
  readonly capacity: number;
}

export interface SenderOptions {
  commandBlockBytes: number;
  /** The last publication before this sender's first. */
  publication: number;
  /** Where the command cursor starts. */
  commandCursor: number;
}

/** Where a receiver starts to read. */
export interface LinkStart extends Omit<SenderOptions, 'commandBlockBytes'> {
  commandPointer: number;
}

/** The game thread's end of the handoff. */
export interface Sender {
  /** Whether the renderer reads copies, in a heap of its own. */
  readonly copies?: boolean;
  /** The newest publication that the renderer is done with. May be stale, and then too low. */
  readonly acknowledged: number;
  /** Command bytes published and not yet acknowledged. May be stale, and then too high. */
  readonly backlogBytes: number;
  readonly commands: {
    /** Returns the pointer at which to write the command's payload. */
    append(target: number, opcode: number, bytes: number): number;
    /** Takes back the unpublished command whose payload is at `pointer`, and its memory too if it is the last. */
    cancel(pointer: number): void;
  };
  /** Sends a heap block with the next publication. It stays unchanged until a later one is acknowledged. */
  share?(pointer: number): void;
  /** Sends the commands appended so far and the first `rangeCount` of `ranges` as one frame. It needs no room. */
  publish(stamp: Stamp, ranges: readonly PublishedRange[], rangeCount: number, directory: Directory): void;
  /** Frees the memory of acknowledged commands. */
  reclaim(): void;
  /** Whether the game's heap may still be read for a publication from `first` up to but not including `end`. */
  mayRead(first: number, end: number): boolean;
  /** Resolves when more than `publication` is acknowledged, or the sender is disposed. */
  whenAcknowledgedPast(publication: number): Promise<unknown>;
  /** The renderer's newest feedback record, if one came since the last call. It is valid until the next. */
  takeFeedback(): Float64Array | undefined;
  dispose(): void;
}

/** Gets the content of a frame. `range` is reused between calls. */
export interface FrameSink {
  command(target: number, opcode: number, pointer: number, bytes: number): void;
  records(range: Readonly<RecordRange>): void;
}

/** The render thread's end of the handoff. */
export interface Receiver {
  readonly heap: HeapViews;
  /**
   * Takes the newest publication, if there is one: gives `sink` every command up to it, then each range that is new.
   * The receipt is reused by the next call.
   */
  take(sink: FrameSink): Readonly<Receipt> | undefined;
  /** Lets the game thread reuse the payloads, ids and memory that were freed up to this publication. */
  acknowledge(receipt: Readonly<Receipt>): void;
  /** Sends rare, structured feedback to a component. */
  reply(target: number, message: unknown): void;
  /** Sends a copy of a record of up to `FEEDBACK_LIMIT` doubles, such as a frame's view. The newest wins. */
  sendFeedback(values: Float64Array): void;
  /** Resolves when there is a publication to take, or the receiver is disposed. */
  whenFresh(): Promise<unknown>;
  dispose(): void;
}

export type TransportName = 'shared' | 'copy';

export const FEEDBACK_LIMIT = 2 ** 15;

export type Reply = [target: number, message: unknown];

/** Opcodes that the loops use. Lower ones belong to components. */
export const OPCODE = {
  create: 0xffff_fff0,
  destroy: 0xffff_fff1,
  message: 0xffff_fff2,
  jump: 0xffff_fff3,
  cancelled: 0xffff_fff4,
} as const;

/** An id is an index in its low bits and a generation above them. */
const ID_INDEX_BITS = 22;
export const ID_INDEX_MASK = 2 ** ID_INDEX_BITS - 1;

/** The renderer posts this when the link could not be read, and the game worker posts the link again. */
export const LINK_LOST = 'linkLost';
