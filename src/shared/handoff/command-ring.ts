import type { Heap } from '../heap.js';
import type { HeapViews } from '../heap-views.js';
import { defineLayout, roundUp } from '../layout.js';
import { type FrameSink, OPCODE } from './transport.js';

/** In 32-bit words. A jump has no payload, and its target is the next block. */
export const HEADER = defineLayout({ target: 1, opcode: 1, bytes: 1, padding: 1 });
const HEADER_BYTES = HEADER.stride * 4;
export const COMMAND_BLOCK_BYTES = 2 ** 16;
/** The ring's own blocks, so that a full heap still lets a removal through. A burst borrows more and gives them back. */
const RESIDENT_BLOCKS = 3;

export function recordBytes(payloadBytes: number): number {
  return HEADER_BYTES + roundUp(payloadBytes, 8);
}

interface Block {
  pointer: number;
  bytes: number;
  borrowed: boolean;
  /** The cursor just past the block's jump. */
  endCursor: number;
  /** Where that jump lies. */
  jump: number;
}

/**
 * Writes whole records into a chain of heap blocks, and takes another block when one is full. It shares no word with
 * the reader: a snapshot carries the cursor up to which the records are complete.
 */
export class CommandWriter {
  private block: Block;
  private position: number;
  private readonly unread: Block[] = [];
  private readonly spare: Block[];
  private readonly resident: number;
  /** The cursor at the end of the last frame. */
  private frameCursor: number;

  constructor(
    private readonly heap: Heap,
    private readonly blockBytes: number,
    /** Counts every byte written. */
    public cursor: number,
  ) {
    this.frameCursor = cursor;
    this.resident = heap.allocate(RESIDENT_BLOCKS * blockBytes, 'the command ring');
    this.spare = Array.from({ length: RESIDENT_BLOCKS }, (_, index) => {
      return createBlock(this.resident + index * blockBytes, blockBytes, false);
    });
    this.block = this.takeBlock(0);
    this.position = this.block.pointer;
  }

  /** Where the next record goes. A reader starts from here. */
  get pointer(): number {
    return this.position;
  }

  /** Appends a record, and returns its payload's pointer, which is 8-byte aligned. */
  append(target: number, opcode: number, bytes: number): number {
    const needed = recordBytes(bytes) + HEADER_BYTES;
    if (this.position + needed > this.block.pointer + this.block.bytes) this.jumpTo(this.takeBlock(needed));
    return this.write(target, opcode, bytes);
  }

  /** Takes back the record whose payload is at `pointer`. Unless it is the last, it stays, and the reader passes over it. */
  cancel(pointer: number): void {
    const { u32 } = this.heap;
    const start = pointer - HEADER_BYTES;
    const bytes = recordBytes(u32[start / 4 + HEADER.bytes]);
    u32[start / 4 + HEADER.opcode] = OPCODE.cancelled;
    if (start + bytes !== this.position) return;
    this.position = start;
    this.cursor -= bytes;
    if (start > this.block.pointer || this.cursor === this.frameCursor) return;
    // The jump that led here is not published either.
    this.giveBack(this.block);
    this.block = this.unread.pop() as Block;
    this.position = this.block.jump;
    this.cursor -= HEADER_BYTES;
  }

  /** Ends a frame. It leaves a borrowed block if it can, so that the frame's acknowledgement gives that back. */
  endFrame(): void {
    const { block, blockBytes } = this;
    if (block.borrowed && this.spare.length > 0) {
      this.jumpTo(this.takeBlock(0));
    } else if (block.bytes > blockBytes) {
      const pointer = this.heap.tryAllocate(blockBytes);
      if (pointer) this.jumpTo(createBlock(pointer, blockBytes, true));
    }
    this.frameCursor = this.cursor;
  }

  /** Takes back the blocks that lie wholly before `readCursor`. */
  reclaim(readCursor: number): void {
    let count = 0;
    for (; count < this.unread.length && this.unread[count].endCursor <= readCursor; count++) {
      this.giveBack(this.unread[count]);
    }
    if (count > 0) this.unread.splice(0, count);
  }

  dispose(): void {
    for (const { borrowed, pointer } of [this.block, ...this.unread]) if (borrowed) this.heap.free(pointer);
    this.heap.free(this.resident);
  }

  private giveBack(block: Block): void {
    if (block.borrowed) this.heap.free(block.pointer);
    else this.spare.push(block);
  }

  private jumpTo(next: Block): void {
    this.block.jump = this.position;
    this.write(next.pointer, OPCODE.jump, 0);
    this.block.endCursor = this.cursor;
    this.unread.push(this.block);
    this.block = next;
    this.position = next.pointer;
  }

  private write(target: number, opcode: number, bytes: number): number {
    const { u32 } = this.heap;
    const header = this.position / 4;
    u32[header + HEADER.target] = target;
    u32[header + HEADER.opcode] = opcode;
    u32[header + HEADER.bytes] = bytes;
    this.position += recordBytes(bytes);
    this.cursor += recordBytes(bytes);
    return header * 4 + HEADER_BYTES;
  }

  private takeBlock(neededBytes: number): Block {
    const bytes = Math.max(neededBytes, this.blockBytes);
    const spare = bytes === this.blockBytes ? this.spare.pop() : undefined;
    return spare ?? createBlock(this.heap.allocate(bytes, 'the command ring'), bytes, true);
  }
}

function createBlock(pointer: number, bytes: number, borrowed: boolean): Block {
  return { pointer, bytes, borrowed, endCursor: 0, jump: 0 };
}

export class CommandReader {
  constructor(
    private readonly heap: HeapViews,
    private position: number,
    private cursor: number,
  ) {}

  /** Gives `sink` every record up to `endCursor` and no further. */
  drain(endCursor: number, sink: FrameSink): void {
    while (this.cursor < endCursor) {
      const { u32 } = this.heap;
      const header = this.position / 4;
      const target = u32[header + HEADER.target];
      const opcode = u32[header + HEADER.opcode];
      const bytes = u32[header + HEADER.bytes];
      this.cursor += recordBytes(bytes);
      if (opcode === OPCODE.jump) {
        this.position = target;
      } else {
        this.position += recordBytes(bytes);
        if (opcode !== OPCODE.cancelled) sink.command(target, opcode, header * 4 + HEADER_BYTES, bytes);
      }
    }
  }
}
