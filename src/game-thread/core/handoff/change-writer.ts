import { COMMAND_BLOCK_BYTES, recordBytes } from '../../../shared/handoff/command-ring.js';
import { type Creation, encodeMessage } from '../../../shared/handoff/message-codec.js';
import { OPCODE } from '../../../shared/handoff/transport.js';
import { isHeapFull } from '../../../shared/heap.js';
import type { ComponentLink } from '../component-link.js';
import type { Publisher } from './publisher.js';
import { WorkList } from './work-list.js';

const isChanged = (link: ComponentLink) => link.changed;

/**
 * Writes the commands of the components that changed. Only a publication frees memory, so one that meets a full heap
 * goes without the components that found no room, if that may make some.
 */
export class ChangeWriter {
  /** The component that is writing its commands. */
  writing: ComponentLink | undefined;
  /** How many changes the last publication left out for want of room. */
  leftOut = 0;
  /** Every component of the world. */
  links: ReadonlyMap<number, ComponentLink> = new Map();
  private readonly changed = new WorkList<ComponentLink>();
  /** Removed components, whose proxies are to be destroyed after the next changes. */
  private destroyed: ComponentLink[] = [];
  /** Components whose proxies are to be destroyed before the next changes, so that new ones can take their ids. */
  private readonly discarded: ComponentLink[] = [];
  /** The payloads of the commands that `writing` has written so far. */
  private readonly payloads = new WorkList<number>();
  /** Written since the last publication. */
  private commandBytes = 0;
  /** The first `HEAP_FULL` of this try, and the components whose `publish` has thrown in it. */
  private shortage: unknown;
  private readonly failed = new Set<ComponentLink>();

  constructor(private readonly publisher: Publisher) {}

  get destroysDue(): number {
    return this.discarded.length + this.destroyed.length;
  }

  markChanged(link: ComponentLink): void {
    if (link.changed) return;
    link.changed = true;
    this.changed.push(link);
    this.publisher.touch();
  }

  /** Forgets a component that was removed, so that adding and removing between publications takes no memory. */
  destroy(link: ComponentLink): void {
    if (link.created && link.component.proxy) this.destroyed.push(link);
    if (!link.changed) return;
    link.changed = false;
    if (!this.writing) this.changed.noteStale(isChanged);
  }

  command(target: number, opcode: number, bytes: number): number {
    const pointer = this.publisher.sender.commands.append(target, opcode, bytes);
    this.payloads.push(pointer);
    this.commandBytes += recordBytes(bytes);
    return pointer;
  }

  send(target: number, opcode: number, value: unknown): void {
    const bytes = encodeMessage(value);
    const pointer = this.command(target, opcode, bytes.length);
    this.publisher.heap.u8.set(bytes, pointer);
  }

  /**
   * Lets each changed component write. If one throws, it is still due. `HEAP_FULL` comes out only if no publication
   * would help: nothing waits to be freed, or the last try left out no more than this one.
   */
  writeAll(): void {
    const { changed, discarded, leftOut: leftOutBefore } = this;
    const { heap, channels, sender } = this.publisher;
    this.leftOut = 0;
    this.shortage = undefined;
    if (this.writeDestroys(discarded)) this.writeComponents();
    const { usedBytes } = heap;
    channels.trim();
    if (this.shortage) this.leaveOut();
    else changed.truncate(0);
    // Last, so that a proxy outlives the commands that stop others from using it.
    if (this.writeDestroys(discarded)) this.writeDestroys(this.destroyed);
    if (!this.shortage) return;
    const leftOut = changed.count + this.destroysDue;
    const mayMakeRoom =
      heap.usedBytes - heap.retiredBytes < usedBytes || this.commandBytes + sender.backlogBytes > COMMAND_BLOCK_BYTES;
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
      for (let index = payloads.count - 1; index >= firstPayload; index--)
        this.publisher.sender.commands.cancel(payloads.items[index]);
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

  endFrame(): void {
    this.commandBytes = 0;
    this.payloads.truncate(0);
  }

  /** Makes `links` due for a renderer that knows nothing, in their order, whichever had changed already. */
  startOver(links: Iterable<ComponentLink>): void {
    this.leftOut = this.commandBytes = this.destroyed.length = this.discarded.length = 0;
    this.changed.truncate(0);
    for (const link of links) {
      link.changed = false;
      link.forgetProxy();
    }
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
    for (let index = 0; index < changed.count; index++) changed.items[index].unlistChannels();
  }

  /** Says whether there was room for all. */
  private writeDestroys(links: ComponentLink[]): boolean {
    let count = 0;
    try {
      for (; count < links.length; count++) this.publisher.sender.commands.append(links[count].id, OPCODE.destroy, 0);
    } catch (thrown) {
      this.noteShortage(thrown);
    }
    this.commandBytes += count * recordBytes(0);
    if (count > 0) links.splice(0, count);
    return links.length === 0;
  }

  /** Has the renderer make these proxies anew, and those that use them too, since they may hold on to them. */
  private rebuildProxies(links: ComponentLink[]): void {
    const users = new Map<ComponentLink, ComponentLink[]>();
    const isShared = links.some(({ created, sharing }) => created && sharing);
    for (const user of isShared ? [...this.destroyed, ...this.links.values()] : []) {
      for (const used of user.dependencies) {
        if (!users.has(used)) users.set(used, []);
        users.get(used)?.push(user);
      }
    }
    const rebuild = (link: ComponentLink) => {
      if (!link.created) return;
      link.forgetProxy();
      users.get(link)?.forEach(rebuild);
      if (link.component.proxy) this.discarded.push(link);
    };
    links.forEach(rebuild);
    this.destroyed = this.destroyed.filter(({ created }) => created);
  }
}
