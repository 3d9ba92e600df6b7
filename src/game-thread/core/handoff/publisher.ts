import type { PublishedRange, Sender, Stamp } from '../../../shared/handoff/transport.js';
import type { Heap } from '../../../shared/heap.js';
import type { ComponentLink } from '../component-link.js';
import { ChangeWriter } from './change-writer.js';
import { ChannelTable } from './channel-table.js';
import { FenceQueue } from './fence-queue.js';
import { WorkList } from './work-list.js';

/** A channel's range, which every snapshot lists until one of them is acknowledged. */
export interface ListedRange extends PublishedRange {
  listed: boolean;
}

/** Gathers what changed since the last publication, sends it as one frame, and frees what the renderer is done with. */
export class Publisher {
  /** The last publication. */
  publication = 0;
  /** The acknowledgement that `settle` last acted on. */
  settled = 0;
  /** The tick that is running, or else the last one. */
  tick = 0;
  /** Whether a publication now would carry anything new. */
  hasChanges = false;
  readonly changes = new ChangeWriter(this);
  readonly channels: ChannelTable;
  /** Called at the first change after a publication, and when memory is first retired. */
  onChange = (): void => {};
  /** Retired since the last publication. */
  retiringBytes = 0;
  private isConnected = true;
  private readonly ranges = new WorkList<ListedRange>();
  /** What waits for all changes to be applied, and what only for removals. */
  private readonly fences = new FenceQueue();
  private readonly releases = new FenceQueue();

  constructor(
    readonly heap: Heap,
    public sender: Sender,
  ) {
    this.channels = new ChannelTable(this);
  }

  get nextPublication(): number {
    return this.publication + 1;
  }

  /** Heap memory that waits for nothing but the renderer's acknowledgement to be freed. */
  get retiredBytes(): number {
    return this.heap.retiredBytes - this.retiringBytes;
  }

  /** Whether an acknowledgement that `settle` has not seen yet may give something back. */
  get awaitsAcknowledgement(): boolean {
    return this.settled < this.publication;
  }

  mayRead(first: number, end: number): boolean {
    return first < end && this.sender.mayRead(first, end);
  }

  list(range: ListedRange): void {
    range.version = this.nextPublication;
    if (!range.listed) this.ranges.push(range);
    range.listed = true;
    this.touch();
  }

  unlist(range: ListedRange): void {
    range.version = 0;
    if (range.listed) this.ranges.noteStale(this.staysListed);
  }

  /** Runs `action` once the renderer is done with everything up to and including the next publication. */
  afterFence(action: () => void): void {
    this.fences.after(this.nextPublication, action);
    this.touch();
  }

  /** Runs `action` once the renderer has applied the removals made so far. */
  afterRemovals(action: () => void): void {
    this.releases.after(this.nextPublication, action);
    this.touch();
  }

  /** Frees heap blocks then. */
  retire(pointers: readonly number[]): void {
    if (pointers.length === 0) return;
    const { heap } = this;
    const bytes = pointers.reduce((sum, pointer) => sum + heap.sizeOf(pointer), 0);
    const wasRetiring = this.retiringBytes > 0;
    this.retiringBytes += bytes;
    heap.retiredBytes += bytes;
    this.afterRemovals(() => {
      for (const pointer of pointers) heap.free(pointer);
      heap.retiredBytes -= bytes;
    });
    if (!wasRetiring) this.onChange();
  }

  settle(): void {
    this.settled = this.sender.acknowledged;
    this.sender.reclaim();
    this.releases.settle(this.settled);
    this.fences.settle(this.settled);
  }

  publish(stamp: Stamp): void {
    const { ranges, changes } = this;
    ranges.retain(this.staysListed);
    stamp.publication = this.nextPublication;
    stamp.tick = this.tick;
    this.sender.publish(stamp, ranges.items, ranges.count, this.channels);
    this.publication++;
    changes.endFrame();
    this.hasChanges = changes.leftOut > 0;
    if (changes.leftOut > 0) this.fences.postpone(this.nextPublication);
    if (changes.destroysDue > 0) this.postponeReleases();
    else this.retiringBytes = 0;
  }

  /** Lets go of the renderer and of its ring's memory. `replay` must follow. */
  disconnect(): void {
    if (this.isConnected) this.sender.dispose();
    this.isConnected = false;
  }

  /** Switches to a renderer that knows nothing. The next publication rebuilds `links` there and settles old fences. */
  replay(sender: Sender, links: Iterable<ComponentLink>): void {
    this.disconnect();
    this.isConnected = true;
    this.sender = sender;
    this.publication = this.settled = sender.acknowledged;
    this.fences.postpone(this.nextPublication);
    this.postponeReleases();
    this.changes.startOver(links);
    this.touch();
  }

  private readonly staysListed = (range: ListedRange): boolean => {
    range.listed = range.version > this.settled;
    return range.listed;
  };

  private postponeReleases(): void {
    this.releases.postpone(this.nextPublication);
    this.retiringBytes = this.heap.retiredBytes;
  }

  touch(): void {
    if (this.hasChanges) return;
    this.hasChanges = true;
    this.onChange();
  }
}
