import { checkNumber, NOT_NEGATIVE } from './check.js';
import { TwinloopError } from './errors.js';
import { HeapViews } from './heap-views.js';
import { roundUp } from './layout.js';

export const MEGABYTE = 2 ** 20;
export const PAGE_BYTES = 2 ** 16;
/** One cache line, so that two blocks never share one between threads. */
const ALIGNMENT = 64;
/** Holes of a block's own size class may be too small. Trying only a few keeps allocation constant in time. */
const FIT_ATTEMPTS = 8;
/** With no limit given, this is halved until the device grants it. */
const DEFAULT_HEAP_BYTES = 1024 * MEGABYTE;
const LEAST_DEFAULT_BYTES = 16 * MEGABYTE;

export interface Reservation {
  bytes: number;
  /** Whether less will do, if the device refuses. */
  mayShrink: boolean;
}

/**
 * The shared memory and its allocator. Only the game thread allocates, and the book-keeping stays in its own objects,
 * so no stray write to the heap can corrupt it. Blocks are not zeroed.
 */
export class Heap extends HeapViews {
  /** @internal */
  usedBytes = 0;
  /** @internal The part of `usedBytes` that is freed once the renderer is done with it. */
  retiredBytes = 0;
  /** @internal Set when a request is refused, for whoever can make room. */
  hasRefused = false;
  /** The most that the heap can hold. */
  limitBytes: number;
  /** @internal What the device granted this thread. */
  readonly reservation: Reservation;
  /** Where untouched memory starts. Pointer 0 is never handed out. */
  private top = ALIGNMENT;
  private readonly blockSizes = new Map<number, number>();
  private readonly holeEndByStart = new Map<number, number>();
  private readonly holeStartByEnd = new Map<number, number>();
  private readonly holesByClass = Array.from({ length: 32 }, () => new Set<number>());

  /** @internal */
  constructor(limitBytes?: number) {
    const reservation = { bytes: limitBytes ?? DEFAULT_HEAP_BYTES, mayShrink: limitBytes === undefined };
    const { memory, bytes } = reserveMemory(reservation);
    super(memory);
    this.limitBytes = bytes;
    this.reservation = { ...reservation, bytes };
  }

  /** @internal Keeps within the `bytes` that the device granted a renderer for its copy. */
  limitTo(bytes: number): void {
    this.limitBytes = bytes;
    if (this.top > bytes) throw refusal(this.top);
  }

  /** @internal Returns a pointer to `bytes` of memory. `owner` names the asker in the error if the heap is full. */
  allocate(bytes: number, owner: string): number {
    const pointer = this.tryAllocate(checkNumber(`the size of ${owner}`, bytes, NOT_NEGATIVE));
    if (!pointer) throw this.fullError(blockSize(bytes), owner);
    return pointer;
  }

  /** @internal Returns 0 if the heap is full. */
  tryAllocate(bytes: number): number {
    const size = blockSize(bytes);
    const pointer = this.takeHole(size, FIT_ATTEMPTS) || this.takeTop(size) || this.takeHole(size, Infinity);
    if (pointer) this.claim(pointer, size);
    return pointer;
  }

  /**
   * @internal Gives a block another size, for which its own room counts too, and keeps its first `keepBytes`. Returns
   * its new pointer, or 0 if the heap is full, and then nothing has changed.
   */
  reallocate(pointer: number, bytes: number, keepBytes: number): number {
    const size = this.sizeOf(pointer);
    const start = this.holeStartByEnd.get(pointer) ?? pointer;
    this.release(pointer);
    const moved = this.tryAllocate(bytes);
    if (moved) {
      this.u8.copyWithin(moved, pointer, pointer + Math.min(keepBytes, size, bytes));
      return moved;
    }
    const end = this.holeEndByStart.get(start);
    if (end === undefined) this.top = pointer + size;
    else this.removeHole(start, end);
    if (start < pointer) this.addHole(start, pointer);
    if (end !== undefined && end > pointer + size) this.addHole(pointer + size, end);
    this.claim(pointer, size);
    return 0;
  }

  /** @internal The bytes that an allocated block takes up. */
  sizeOf(pointer: number): number {
    const size = this.blockSizes.get(pointer);
    if (size === undefined) throw new TwinloopError('INVALID_STATE', `heap block ${pointer} is not allocated.`);
    return size;
  }

  /** @internal Frees a block at once. For one that the renderer may have seen, use `link.retire`. */
  free(pointer: number): void {
    this.release(pointer);
  }

  /** @internal The error for a request that does not fit. */
  fullError(bytes: number, owner: string): TwinloopError {
    const { limitBytes, usedBytes, retiredBytes } = this;
    this.hasRefused = true;
    const free = `${showSize(limitBytes - usedBytes)} of the ${showSize(limitBytes)} heap are free`;
    const remedy =
      retiredBytes >= bytes
        ? `Await world.fence(), after which ${showSize(retiredBytes)} more are.`
        : 'Lower its size or capacity, or raise heapLimit in mount(), or remove something.';
    return new TwinloopError('HEAP_FULL', `${owner} needs ${showSize(bytes)} in one piece and ${free}. ${remedy}`);
  }

  private claim(pointer: number, size: number): void {
    this.blockSizes.set(pointer, size);
    this.usedBytes += size;
  }

  private release(pointer: number): void {
    const size = this.sizeOf(pointer);
    this.blockSizes.delete(pointer);
    this.usedBytes -= size;
    const start = this.holeStartByEnd.get(pointer) ?? pointer;
    const end = this.holeEndByStart.get(pointer + size) ?? pointer + size;
    if (start < pointer) this.removeHole(start, pointer);
    if (end > pointer + size) this.removeHole(pointer + size, end);
    if (end === this.top) this.top = start;
    else this.addHole(start, end);
  }

  private takeHole(size: number, attempts: number): number {
    if (size > this.limitBytes) return 0;
    for (let sizeClass = classOf(size); sizeClass < this.holesByClass.length; sizeClass++) {
      let attemptsLeft = attempts;
      for (const start of this.holesByClass[sizeClass]) {
        const end = this.holeEndByStart.get(start) as number;
        if (end - start >= size) {
          this.removeHole(start, end);
          if (end - start > size) this.addHole(start + size, end);
          return start;
        }
        if (--attemptsLeft === 0) break;
      }
    }
    return 0;
  }

  private takeTop(size: number): number {
    const end = this.top + size;
    if (end > this.limitBytes) return 0;
    if (end > this.u8.length && !this.growTo(Math.max(end, this.u8.length * 1.125)) && !this.growTo(end)) return 0;
    this.top = end;
    return end - size;
  }

  /** Fails if the device has less memory than the limit. */
  private growTo(bytes: number): boolean {
    try {
      this.memory.grow(Math.ceil((Math.min(bytes, this.limitBytes) - this.u8.length) / PAGE_BYTES));
    } catch {
      return false;
    }
    this.cover(bytes);
    return true;
  }

  private addHole(start: number, end: number): void {
    this.holeEndByStart.set(start, end);
    this.holeStartByEnd.set(end, start);
    this.holesByClass[classOf(end - start)].add(start);
  }

  private removeHole(start: number, end: number): void {
    this.holeEndByStart.delete(start);
    this.holeStartByEnd.delete(end);
    this.holesByClass[classOf(end - start)].delete(start);
  }
}

function classOf(size: number): number {
  return 31 - Math.clz32(size);
}

function blockSize(bytes: number): number {
  return roundUp(Math.max(bytes, 1), ALIGNMENT);
}

function showSize(bytes: number): string {
  return bytes < 10_000 ? `${bytes} bytes` : `${+(bytes / MEGABYTE).toFixed(2)} MB`;
}

export function isHeapFull(thrown: unknown): boolean {
  return thrown instanceof TwinloopError && thrown.code === 'HEAP_FULL';
}

/** Reserves addresses, of which a device may have few. Pages that are never touched cost no memory. */
export function reserveMemory({ bytes, mayShrink }: Reservation): { memory: WebAssembly.Memory; bytes: number } {
  try {
    return {
      memory: new WebAssembly.Memory({ initial: 1, maximum: Math.ceil(bytes / PAGE_BYTES), shared: true }),
      bytes,
    };
  } catch (cause) {
    if (mayShrink && bytes > LEAST_DEFAULT_BYTES) return reserveMemory({ bytes: bytes / 2, mayShrink });
    throw refusal(bytes, { cause });
  }
}

function refusal(bytes: number, options?: ErrorOptions): TwinloopError {
  const message = `this device refused to reserve a heap of ${showSize(bytes)}. Lower heapLimit in mount().`;
  return new TwinloopError('HEAP_FULL', message, options);
}
