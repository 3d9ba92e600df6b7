import { checkNumber, invalid, NOT_NEGATIVE } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { SLOT_COUNT } from '../../../shared/handoff/snapshot-ring.js';
import type { PageLog } from '../../../shared/handoff/transport.js';
import type { ListedRange, Publisher } from './publisher.js';

/** Up to this size a channel takes all its blocks at once and keeps them, so that a small one meets a full heap once. */
const SMALL_BYTES = 4096;
/** A block gives room back when it has this many times what is needed. */
const SLACK = 4;
const GROWTH = 1.5;

interface Block {
  pointer: number;
  bytes: number;
  /** It holds the channel's records for publications from `first` up to but not including `end`. */
  first: number;
  end: number;
  /** Whether a renderer that reads copies has kept the records at this address, and so may still show them. */
  wasCopyTarget: boolean;
}

/**
 * Carries one component's hot records, newest wins. It has a block for each snapshot slot, and the component writes
 * straight into the one that the renderer cannot be reading. Committed records are listed in every snapshot until one
 * is acknowledged, and cost nothing after that.
 *
 * @example
 * const pointer = channel.begin(8);
 * link.heap.f64[pointer / 8] = height;
 * channel.commit(8);
 */
export class SnapshotChannel {
  private readonly range: ListedRange;
  private blocks: Block[] = [];
  /** What every block holds at least. */
  private reserved = 0;
  private committed: Block | undefined;
  /** The block at whose address a renderer that reads copies keeps the records. */
  private copyTarget: Block | undefined;
  /** The block that `begin` last gave, and whether a commit has yet to follow. */
  private begun: Block | undefined;
  private isWriting = false;
  /** The most bytes that were asked for since the last trim. */
  private peak = 0;
  /** Whether a block may be larger than what is reserved. */
  private hasGrown = false;
  private closed = false;

  /** @internal */
  constructor(
    private readonly publisher: Publisher,
    private readonly owner: string,
    target: number,
    channel: number,
  ) {
    publisher.channels.add(owner);
    this.range = {
      target,
      channel,
      pointer: 0,
      bytes: 0,
      version: 0,
      tick: 0,
      copyPointer: 0,
      pages: undefined,
      listed: false,
    };
  }

  /** Bytes that may be written at the pointer that `begin` last gave. */
  get capacity(): number {
    return this.begun?.bytes ?? 0;
  }

  /** @internal The publication that will carry a commit made now. */
  get publication(): number {
    return this.publisher.nextPublication;
  }

  /** @internal Has only changed pages copied. The channel must not be resized from here on. */
  set pages(log: PageLog) {
    this.range.pages = log;
  }

  /**
   * Reserves `capacity` for every commit, so that a full heap is an error now and not in the middle of a tick. To
   * reserve less never fails. What was written since `begin` is lost, but for its first `keepBytes`, which move to the
   * pointer that `begin` gives next.
   */
  resize(capacity: number, keepBytes = 0, owner = this.owner): void {
    if (this.closed) throw new TwinloopError('INVALID_STATE', `${owner} was removed from its world.`);
    checkNumber(`the size of ${owner}`, capacity, NOT_NEGATIVE);
    const { heap, channels } = this.publisher;
    const blocks: Block[] = [];
    try {
      while (blocks.length < SLOT_COUNT) blocks.push(createBlock(heap.allocate(capacity, owner), capacity));
    } catch (error) {
      for (const { pointer } of blocks) heap.free(pointer);
      if (capacity > this.reserved || this.blocks.length === 0) throw error;
      this.reserved = capacity;
      this.hasGrown = true;
      channels.grown.add(this);
      return;
    }
    if (keepBytes > 0 && this.begun) this.copy(this.writable(), blocks[0], keepBytes);
    const old = this.blocks;
    this.blocks = blocks;
    this.begun = blocks[0];
    this.reserved = capacity;
    this.hasGrown = false;
    for (const block of old) this.release(block);
    if (this.committed) channels.grown.add(this);
  }

  /**
   * The pointer at which to write up to `bytes` of records. It stays the same until a commit is published, or more
   * room is asked for. Then the first `keepBytes` move along. Room beyond what `resize` reserved is given back by
   * itself, and until then a block still holds what was last written there.
   */
  begin(bytes: number, keepBytes = 0): number {
    if (this.blocks.length === 0 || (bytes > this.reserved && bytes <= SMALL_BYTES && !this.hasGrown)) {
      this.resize(bytes > SMALL_BYTES ? 0 : Math.max(bytes, this.reserved * 2), keepBytes);
    }
    let block = this.writable();
    if (!(bytes <= block.bytes)) block = this.grow(block, bytes, keepBytes);
    if (bytes > this.peak) this.peak = bytes;
    this.isWriting = true;
    return block.pointer;
  }

  /** Makes the first `bytes` at that pointer the channel's records. */
  commit(bytes: number): void {
    if (this.blocks.length === 0) this.resize(0);
    const block = this.writable();
    if (!(bytes >= 0 && bytes <= block.bytes)) throw invalid('the bytes to commit', `0 to ${block.bytes}`, bytes);
    if (bytes > this.peak) this.peak = bytes;
    this.range.tick = this.publisher.tick;
    this.isWriting = false;
    this.show(block, bytes);
    if (this.hasGrown) this.publisher.channels.grown.add(this);
  }

  /**
   * @internal Gives back the room that was not needed since the last call, or with `atOnce` that is not needed now.
   * Says whether a later call may find more.
   */
  trim(atOnce: boolean): boolean {
    const { range, peak } = this;
    if (this.isWriting) return true;
    this.peak = 0;
    const needed = Math.max(this.reserved, range.bytes, atOnce ? 0 : peak);
    const isTooLarge = (block?: Block) => block && block.bytes > Math.max(needed * (atOnce ? 1.5 : SLACK), SMALL_BYTES);
    for (const block of this.blocks.filter(isTooLarge)) this.replace(block, needed, 0);
    const { committed } = this;
    if (committed && (isTooLarge(committed) || isTooLarge(this.copyTarget))) {
      // Records at rest would hold on to their block for good.
      const free = this.writable();
      const block = free.bytes < range.bytes ? this.replace(free, needed, 0) : free;
      if (block) this.copy(committed, block, range.bytes);
      if (block) this.show(block, range.bytes);
    }
    return peak > range.bytes || [...this.blocks, this.committed].some(isTooLarge);
  }

  /** @internal Sends the committed records again, to a proxy that has not seen them. */
  relist(): void {
    if (!this.committed) return;
    const publications = this.range.pages?.publications;
    publications?.set(publications.map((publication) => publication && this.publication));
    this.publisher.list(this.range);
  }

  /** @internal Keeps the records from a renderer that has no proxy for them. */
  unlist(): void {
    this.publisher.unlist(this.range);
  }

  /** @internal Returns every block, for the caller to free once the renderer is done with the proxy. */
  close(): number[] {
    const blocks = new Set([...this.blocks, this.committed, this.copyTarget]);
    this.blocks = [];
    this.committed = this.copyTarget = this.begun = undefined;
    this.closed = true;
    this.unlist();
    this.publisher.channels.remove(this);
    return [...blocks].flatMap((block) => block?.pointer ?? []);
  }

  /** Only two slots are out of the writer's hands, and each holds one block, so one of the three is always free. */
  private writable(): Block {
    const { begun, publisher } = this;
    if (begun && !publisher.mayRead(begun.first, begun.end)) return begun;
    for (const block of this.blocks) {
      if (publisher.mayRead(block.first, block.end)) continue;
      this.begun = block;
      return block;
    }
    throw new Error('every snapshot block is in use');
  }

  private show(block: Block, bytes: number): void {
    const { committed, copyTarget, publication, range } = this;
    if (committed) committed.end = publication;
    block.first = publication;
    block.end = Infinity;
    this.committed = block;
    if (!copyTarget || copyTarget.bytes < bytes || !this.blocks.includes(copyTarget)) this.setCopyTarget(block);
    range.pointer = block.pointer;
    range.bytes = bytes;
    this.publisher.list(range);
    if (committed && committed !== copyTarget) this.release(committed);
    if (copyTarget) this.release(copyTarget);
  }

  private setCopyTarget(block: Block): void {
    this.copyTarget = block;
    block.wasCopyTarget = true;
    this.range.copyPointer = block.pointer;
  }

  /** Only the block that is being written grows, with room to spare if the heap has it. */
  private grow(block: Block, bytes: number, keepBytes: number): Block {
    const { heap, channels } = this.publisher;
    checkNumber(`the size of ${this.owner}`, bytes);
    const grown =
      this.replace(block, Math.max(bytes, Math.ceil(block.bytes * GROWTH)), keepBytes) ??
      this.replace(block, bytes, keepBytes);
    if (!grown) throw heap.fullError(bytes, this.owner);
    this.hasGrown = true;
    channels.grown.add(this);
    return grown;
  }

  /** Puts a block of another size in the place of `block`, unless the heap has no room. */
  private replace(block: Block, bytes: number, keepBytes: number): Block | undefined {
    const { heap } = this.publisher;
    const isFree = block !== this.committed && !this.mayBeRead(block);
    const pointer = isFree ? heap.reallocate(block.pointer, bytes, keepBytes) : heap.tryAllocate(bytes);
    if (!pointer) return undefined;
    const replacement = createBlock(pointer, bytes);
    this.blocks[this.blocks.indexOf(block)] = replacement;
    if (this.begun === block) this.begun = replacement;
    if (isFree) {
      if (this.copyTarget === block) this.setCopyTarget(this.committed as Block);
    } else {
      this.copy(block, replacement, keepBytes);
      this.release(block);
    }
    return replacement;
  }

  private copy(from: Block, to: Block, bytes: number): void {
    this.publisher.heap.u8.copyWithin(to.pointer, from.pointer, from.pointer + Math.min(bytes, from.bytes, to.bytes));
  }

  /** Frees a block, unless the channel still has a use for it. */
  private release(block: Block): void {
    const { publisher } = this;
    if (block === this.committed || block === this.copyTarget || this.blocks.includes(block)) return;
    if (this.mayBeRead(block)) publisher.retire([block.pointer]);
    else publisher.heap.free(block.pointer);
  }

  private mayBeRead({ first, end, wasCopyTarget }: Block): boolean {
    const { publisher } = this;
    return publisher.mayRead(first, end) || (wasCopyTarget && publisher.sender.copies === true);
  }
}

function createBlock(pointer: number, bytes: number): Block {
  return { pointer, bytes, first: 0, end: 0, wasCopyTarget: false };
}
