import { COMMAND_BLOCK_BYTES, recordBytes } from '../../shared/handoff/command-ring.js';
import { type Creation, encodeMessage } from '../../shared/handoff/message-codec.js';
import { OPCODE, type PublishedRange, type Sender, type Stamp } from '../../shared/handoff/transport.js';
import { type Heap, isHeapFull } from '../../shared/heap.js';
import type { ComponentLink } from '../component-link.js';
import { ChannelTable } from './channel-table.js';
import { FenceQueue } from './fence-queue.js';
import { WorkList } from './work-list.js';

/** A channel's range, which every snapshot lists until one of them is acknowledged. */
export interface ListedRange extends PublishedRange {
  listed: boolean;
}

const isChanged = (link: ComponentLink) => link.changed;

/**
 * Gathers what changed since the last publication, and sends it as one frame. Memory is only ever freed by a
 * publication, so one that meets a full heap is sent without the components that found no room, if that may make some.
 */
export class Publisher {
  /** The last publication. */
  publication = 0;
  /** The acknowledgement that `settle` last acted on. */
  settled = 0;
  /** The tick that is running, or else the last one. */
  tick = 0;
  /** Whether a publication now would carry anything new. */
  hasChanges = false;
  /** The component that is writing its commands. */
  writing: ComponentLink | undefined;
  /** Removed components, whose proxies are to be destroyed after the next changes. */
  destroyed: ComponentLink[] = [];
  readonly channels: ChannelTable;
  /** Called at the first change after a publication, and when memory is first retired. */
  onChange = (): void => {};
  /** Has the renderer make these proxies anew. */
  rebuildProxies = (_links: ComponentLink[]): void => {};
  /** Retired since the last publication. */
  retiringBytes = 0;
  /** How many changes the publication that is being written, or else the last one, leaves out for want of room. */
  leftOut = 0;
  /** The first `HEAP_FULL` that it met. */
  private shortage: unknown;
  /** The components whose `publish` has thrown in it. */
  private readonly failed = new Set<ComponentLink>();
  /** Written since the last publication. */
  private commandBytes = 0;
  private isConnected = true;
  private readonly changed = new WorkList<ComponentLink>();
  /** The payloads of the commands that `writing` has written so far. */
  private readonly payloads = new WorkList<number>();
  /** Components whose proxies are to be destroyed before the next changes, so that new ones can take their ids. */
  readonly discarded: ComponentLink[] = [];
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

  markChanged(link: ComponentLink): void {
    if (link.changed) return;
    link.changed = true;
    this.changed.push(link);
    this.touch();
  }

  /** Forgets a component that was removed, so that adding and removing between publications takes no memory. */
  destroy(link: ComponentLink): void {
    if (link.created && link.component.proxy) this.destroyed.push(link);
    if (!link.changed) return;
    link.changed = false;
    if (!this.writing) this.changed.noteStale(isChanged);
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

  command(target: number, opcode: number, bytes: number): number {
    const pointer = this.sender.command(target, opcode, bytes);
    this.payloads.push(pointer);
    this.commandBytes += recordBytes(bytes);
    return pointer;
  }

  send(target: number, opcode: number, value: unknown): void {
    const bytes = encodeMessage(value);
    const pointer = this.command(target, opcode, bytes.length);
    this.heap.u8.set(bytes, pointer);
  }

  /**
   * Lets each changed component write. If one throws, it is still due. `HEAP_FULL` comes out only if no publication
   * would help: nothing waits to be freed, or the last try left out no more than this one.
   */
  writeChanges(): void {
    const { changed, discarded, leftOut: leftOutBefore } = this;
    this.leftOut = 0;
    this.shortage = undefined;
    this.channels.trim();
    if (this.writeDestroys(discarded)) this.writeComponents();
    if (this.shortage) this.leaveOut();
    else changed.truncate(0);
    // Last, so that a proxy outlives the commands that stop others from using it.
    if (this.writeDestroys(discarded)) this.writeDestroys(this.destroyed);
    if (!this.shortage) return;
    const leftOut = changed.count + discarded.length + this.destroyed.length;
    const mayMakeRoom =
      this.heap.retiredBytes > 0 || this.commandBytes + this.sender.backlogBytes > COMMAND_BLOCK_BYTES;
    if (!mayMakeRoom || (leftOutBefore > 0 && leftOut >= leftOutBefore)) throw this.shortage;
    this.leftOut = leftOut;
  }

  /** Lets one component write, after those that it uses. */
  write(link: ComponentLink): void {
    const { component, dependencies } = link;
    if (this.shortage && this.failed.has(link)) throw this.shortage;
    for (let index = 0; index < dependencies.length; index++) {
      if (dependencies[index].changed) this.write(dependencies[index]);
    }
    const { writing, payloads } = this;
    const firstPayload = payloads.count;
    const { commandBytes } = this;
    const fresh = !link.created;
    this.writing = link;
    link.announced = true;
    try {
      if (fresh && component.proxy) {
        this.send(link.id, OPCODE.create, [component.proxy, component.describe?.()] satisfies Creation);
      }
      component.publish?.(link, fresh);
    } catch (thrown) {
      // A payload may be half written, and the component may have forgotten what it had yet to send.
      for (let index = payloads.count - 1; index >= firstPayload; index--) this.sender.cancel(payloads.items[index]);
      this.commandBytes = commandBytes;
      this.failed.add(link);
      throw thrown;
    } finally {
      this.writing = writing;
      payloads.count = firstPayload;
    }
    link.sendData(fresh);
    link.created = true;
    link.changed = false;
    if (fresh && component.link !== link) this.destroy(link);
  }

  publish(stamp: Stamp): void {
    const { ranges } = this;
    ranges.retain(this.staysListed);
    stamp.publication = this.nextPublication;
    stamp.tick = this.tick;
    this.sender.publish(stamp, ranges.items, ranges.count, this.channels);
    this.publication++;
    this.commandBytes = 0;
    this.payloads.truncate(0);
    this.hasChanges = this.leftOut > 0;
    if (this.leftOut > 0) this.fences.postpone(this.nextPublication);
    if (this.discarded.length + this.destroyed.length > 0) this.postponeReleases();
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
    this.leftOut = this.commandBytes = this.destroyed.length = this.discarded.length = 0;
    // Proxies are made in the order in which their components were added, whichever had changed already.
    this.changed.truncate(0);
    for (const link of links) {
      link.changed = false;
      link.forgetProxy();
    }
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

  private writeComponents(): void {
    const { changed, failed } = this;
    try {
      for (let index = 0; index < changed.count; index++) {
        try {
          if (changed.items[index].changed) this.write(changed.items[index]);
        } catch (thrown) {
          this.noteShortage(thrown);
        }
      }
    } finally {
      if (failed.size > 0) {
        this.rebuildProxies([...failed].filter(isChanged));
        failed.clear();
      }
    }
  }

  private noteShortage(thrown: unknown): void {
    if (!isHeapFull(thrown)) throw thrown;
    this.shortage ??= thrown;
  }

  /** What found no room loses its proxy, which may use memory that this publication frees, and is made afresh. */
  private leaveOut(): void {
    const { changed } = this;
    const due = new Set(changed.items.slice(0, changed.count).filter(isChanged));
    changed.truncate(0);
    for (const link of due) changed.push(link);
    this.rebuildProxies([...due]);
    this.channels.trim();
    for (let index = 0; index < changed.count; index++) changed.items[index].unlistChannels();
  }

  /** Says whether there was room for all. */
  private writeDestroys(links: ComponentLink[]): boolean {
    let count = 0;
    try {
      for (; count < links.length; count++) this.sender.command(links[count].id, OPCODE.destroy, 0);
    } catch (thrown) {
      this.noteShortage(thrown);
    }
    this.commandBytes += count * recordBytes(0);
    if (count > 0) links.splice(0, count);
    return links.length === 0;
  }

  private touch(): void {
    if (this.hasChanges) return;
    this.hasChanges = true;
    this.onChange();
  }
}
