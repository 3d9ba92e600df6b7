import { type Creation, encodeMessage } from '../../shared/handoff/message-codec.js';
import { OPCODE, type RecordRange, type Sender, type Stamp } from '../../shared/handoff/transport.js';
import type { Heap } from '../../shared/heap.js';
import type { ComponentLink } from '../component-link.js';
import { FenceQueue } from './fence-queue.js';
import type { SnapshotChannel } from './snapshot-channel.js';

/** Gathers what changed since the last publication, and sends it as one frame. */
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
  /** Called at the first change after a publication. */
  onChange = (): void => {};
  private changed: ComponentLink[] = [];
  private writtenCount = 0;
  /** Entries of `changed` whose component is gone. */
  private staleCount = 0;
  private destroyed: number[] = [];
  private readonly channels: SnapshotChannel[] = [];
  private readonly ranges: RecordRange[] = [];
  private readonly fences = new FenceQueue();

  constructor(
    readonly heap: Heap,
    public sender: Sender,
  ) {}

  get nextPublication(): number {
    return this.publication + 1;
  }

  get awaitsAcknowledgement(): boolean {
    return !this.fences.isEmpty;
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
    if (link.created && link.component.proxy) this.destroyed.push(link.id);
    if (!link.changed) return;
    link.changed = false;
    if (!this.writing && ++this.staleCount * 2 > this.changed.length) this.dropStale();
  }

  list(channel: SnapshotChannel): void {
    channel.range.version = this.nextPublication;
    if (!channel.listed) this.channels.push(channel);
    channel.listed = true;
    this.touch();
  }

  /** Runs `action` once the renderer is done with everything up to and including the next publication. */
  afterFence(action: () => void): void {
    this.fences.after(this.nextPublication, action);
    this.touch();
  }

  settle(): void {
    this.settled = this.sender.acknowledged;
    this.fences.settle(this.settled);
  }

  send(target: number, opcode: number, value: unknown): void {
    const bytes = encodeMessage(value);
    const pointer = this.sender.command(target, opcode, bytes.length);
    this.heap.u8.set(bytes, pointer);
  }

  /** Lets each changed component write. If one throws, it and the rest are still due. */
  writeChanges(): void {
    for (; this.writtenCount < this.changed.length; this.writtenCount++) {
      const link = this.changed[this.writtenCount];
      if (link.changed) this.write(link);
    }
    this.changed.length = this.writtenCount = this.staleCount = 0;
    // Last, so that a proxy outlives the commands that stop others from using it.
    for (const id of this.destroyed) this.sender.command(id, OPCODE.destroy, 0);
    this.destroyed.length = 0;
  }

  publish(stamp: Stamp): void {
    const { channels, ranges } = this;
    const { acknowledged } = this.sender;
    let count = 0;
    for (const channel of channels) {
      channel.listed = channel.range.version > acknowledged;
      if (!channel.listed) continue;
      channels[count] = channel;
      ranges[count++] = channel.range;
    }
    channels.length = ranges.length = count;
    stamp.publication = this.nextPublication;
    stamp.tick = this.tick;
    this.sender.publish(stamp, ranges);
    this.publication++;
    this.hasChanges = false;
  }

  /** Switches to a renderer that knows nothing. The next publication rebuilds `links` there and settles old fences. */
  replay(sender: Sender, links: Iterable<ComponentLink>): void {
    this.sender.dispose();
    this.sender = sender;
    this.publication = sender.acknowledged;
    this.fences.postpone(this.nextPublication);
    this.destroyed = [];
    for (const link of links) link.forgetProxy();
    this.touch();
  }

  private write(link: ComponentLink): void {
    const { component } = link;
    for (const dependency of link.dependencies) if (dependency.changed) this.write(dependency);
    this.writing = link;
    try {
      const fresh = !link.created;
      if (fresh && component.proxy) {
        this.send(link.id, OPCODE.create, [component.proxy, component.describe?.()] satisfies Creation);
      }
      link.created = true;
      component.publish?.(link, fresh);
      link.changed = false;
    } finally {
      this.writing = undefined;
    }
  }

  private dropStale(): void {
    this.changed = this.changed.filter((link) => link.changed);
    this.writtenCount = this.staleCount = 0;
  }

  private touch(): void {
    if (this.hasChanges) return;
    this.hasChanges = true;
    this.onChange();
  }
}
