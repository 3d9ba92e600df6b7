import { checkChoice, checkFunction, checkNumber } from '../../shared/check.js';
import { TwinloopError, toReport } from '../../shared/errors.js';
import { OPCODE } from '../../shared/handoff/transport.js';
import type { Heap } from '../../shared/heap.js';
import type { RenderSettings } from '../../shared/render-settings.js';
import type { Vitals } from '../../shared/vitals.js';
import type { Component } from './component.js';
import type { Engine } from './engine.js';
import { SnapshotChannel } from './handoff/snapshot-channel.js';
import { LinkBlocks } from './link-blocks.js';
import { STAGE_NAMES, type StageName, type TickCallback } from './loop/stage.js';
import type { World } from './world.js';

const OPCODE_RULE = { integer: true, min: 0, max: 0xffff };
const BYTES_RULE = { integer: true, min: 0 };
const NONE: never[] = [];

/** A component's connection to its world and its proxy. Everything taken through it is given back on removal. */
export class ComponentLink {
  /** @internal Whether `publish` is due. */
  changed = false;
  /** @internal Whether the present renderer has been told of the component. */
  created = false;
  /** @internal Whether any renderer may have been told of it. */
  announced = false;
  /** @internal */
  dependencies: ComponentLink[] = NONE;
  /** @internal For a shared component: its key, and how many use it. */
  sharing: { key: unknown; users: number } | undefined;
  private closed = false;
  private channels: SnapshotChannel[] = NONE;
  private heldBlocks: LinkBlocks | undefined;
  private cleanups: Set<() => void> | undefined;

  /** @internal */
  constructor(
    private readonly engine: Engine,
    readonly component: Component,
    /** Names the proxy on the render thread. */
    readonly id: number,
  ) {}

  get world(): World {
    return this.engine.world;
  }

  get heap(): Heap {
    return this.engine.heap;
  }

  /** How the page asked for the world to be drawn. None in a world that is stepped by hand. */
  get renderSettings(): RenderSettings | undefined {
    return this.engine.renderSettings;
  }

  /** @internal */
  get vitals(): Vitals {
    return this.engine.vitals;
  }

  /** Whether a tick has begun and is not published yet. */
  get midTick(): boolean {
    return this.engine.midTick;
  }

  /** The tick that will carry what is changed now: the one that is running, or else the next. */
  get comingTick(): number {
    return this.engine.publisher.tick + (this.midTick ? 0 : 1);
  }

  /** Tells the page's `onError` of something that the world can go on without. */
  report(error: TwinloopError): void {
    this.engine.notify({ twinloop: 'problem', report: toReport(error, error.code, '') });
  }

  /** Tells `mount` that a long job, such as a download, is moving, so that start-up does not time out. */
  reportProgress(): void {
    this.engine.notify({ twinloop: 'progress' });
  }

  /** Makes each fence that is asked for from now on wait until `load` has settled, and then for what that changed. */
  holdFences(load: Promise<unknown>): void {
    const { holds } = this.engine;
    const release = () => holds.delete(load);
    holds.add(load);
    load.then(release, release);
  }

  /** @internal */
  fenceNow(): Promise<void> {
    return this.engine.fenceNow();
  }

  /** @internal What relative URLs are relative to. */
  get baseUrl(): string | undefined {
    return this.engine.baseUrl;
  }

  markChanged(): void {
    if (this.component.link === this) this.engine.publisher.changes.markChanged(this);
  }

  /** Calls `callback` in a stage of every tick. Returns a function that stops it. */
  on(stage: StageName, callback: TickCallback): () => void {
    this.checkOpen();
    return this.defer(this.engine.stages[checkChoice('the stage', stage, STAGE_NAMES)].add(callback));
  }

  /** @internal Calls `callback` with each new feedback record of the renderer. */
  onFeedback(callback: (values: Float64Array) => void): void {
    const listeners = this.engine.feedbackListeners.add(callback);
    this.defer(() => listeners.delete(callback));
  }

  /** Sends plain data to the proxy's `message`. For rare, structured changes. Only inside `publish`. */
  send(message: unknown): void {
    this.checkPublishing();
    this.engine.publisher.changes.send(this.id, OPCODE.message, message);
  }

  /** Appends a command for the proxy's `command`, and returns where to write its payload. Only inside `publish`. */
  command(opcode: number, bytes: number): number {
    this.checkPublishing();
    checkNumber('opcode', opcode, OPCODE_RULE);
    return this.engine.publisher.changes.command(this.id, opcode, checkNumber('bytes', bytes, BYTES_RULE));
  }

  /** Opens a channel to the proxy's `records`. Channels are numbered from 0. `owner` names it in errors. */
  openChannel(owner: string): SnapshotChannel {
    this.checkOpen();
    if (!this.component.proxy) throw new TwinloopError('INVALID_STATE', `${owner} has no proxy to open a channel to.`);
    const channel = new SnapshotChannel(this.engine.publisher, owner, this.id, this.channels.length);
    if (this.channels === NONE) this.channels = [channel];
    else this.channels.push(channel);
    return channel;
  }

  /** Takes heap memory for an asset, which proxies may read. Fill it in this tick, and then leave it unchanged. */
  allocate(bytes: number, owner: string): number {
    const pointer = this.reserve(bytes, owner);
    this.share(pointer);
    return pointer;
  }

  /** Takes heap memory that only the game thread reads, unless it is shared later. */
  reserve(bytes: number, owner: string): number {
    this.checkOpen();
    const pointer = this.heap.allocate(bytes, owner);
    this.blocks.all.set(pointer, false);
    return pointer;
  }

  /** Makes a reserved block an asset, once it is filled and before a proxy is told of it. */
  share(pointer: number): void {
    if (this.blocks.share(pointer) && this.created) this.markChanged();
  }

  /** Frees a block once the renderer has acknowledged the next publication, which must end the proxy's use of it. */
  retire(pointer: number): void {
    this.blocks.delete(pointer);
    this.engine.publisher.retire([pointer]);
  }

  /**
   * Gets the component that all users of `key` share, and adds it to the world if this is the first. Its changes are
   * published before its users', and it is removed with the last of them.
   */
  use<Shared extends Component>(key: unknown, create: () => Shared): Shared {
    this.checkOpen();
    const { components, publisher } = this.engine;
    const shared = components.share(key, create);
    if (this.dependencies === NONE) this.dependencies = [shared];
    else this.dependencies.push(shared);
    // The commands that this component goes on to write may name it.
    try {
      if (publisher.changes.writing === this && !shared.created) publisher.changes.write(shared);
    } catch (thrown) {
      this.release(shared.component);
      throw thrown;
    }
    return shared.component as Shared;
  }

  /** Keeps `component` in the world as `use` does, with itself as the key. */
  own<Owned extends Component>(component: Owned): Owned {
    return this.use(component, () => component);
  }

  /** Calls `cleanup` once: when the component is removed, or sooner if the returned function is called. */
  defer(cleanup: () => unknown): () => void {
    this.checkOpen();
    checkFunction('the argument of defer()', cleanup);
    const run = () => {
      if (this.cleanups?.delete(run)) cleanup();
    };
    this.cleanups ??= new Set();
    this.cleanups.add(run);
    return run;
  }

  /** Undoes one `use` or `own`. */
  release(component: Component): void {
    this.checkOpen();
    const index = this.dependencies.lastIndexOf(component?.link as ComponentLink);
    if (index < 0) throw new TwinloopError('INVALID_STATE', 'the released component is not in use by this link.');
    this.engine.components.unshare(this.dependencies.splice(index, 1)[0]);
  }

  /** @internal Sends the new assets, and to a `fresh` proxy the committed records. */
  sendData(fresh: boolean): void {
    if (fresh) for (const channel of this.channels) channel.relist();
    this.heldBlocks?.send(this.engine.publisher.sender);
  }

  /** @internal */
  unlistChannels(): void {
    for (const channel of this.channels) channel.unlist();
  }

  /** @internal */
  forgetProxy(): void {
    this.heldBlocks?.markUnsent();
    this.created = false;
    this.markChanged();
  }

  /** @internal */
  close(): void {
    const { publisher, components } = this.engine;
    this.closed = true;
    for (const cleanup of this.cleanups ?? NONE) {
      try {
        cleanup();
      } catch (thrown) {
        // The rest must still be given back.
        this.engine.notify({ twinloop: 'problem', report: toReport(thrown, 'GAME_ERROR', 'a deferred call threw') });
      }
    }
    publisher.changes.destroy(this);
    const pointers = [...(this.heldBlocks?.all.keys() ?? NONE), ...this.channels.flatMap((channel) => channel.close())];
    this.heldBlocks = undefined;
    if (this.announced) {
      publisher.retire(pointers);
      publisher.afterRemovals(() => components.ids.free(this.id));
    } else {
      for (const pointer of pointers) this.heap.free(pointer);
      components.ids.free(this.id);
    }
    for (const shared of this.dependencies) components.unshare(shared);
  }

  private get blocks(): LinkBlocks {
    this.heldBlocks ??= new LinkBlocks();
    return this.heldBlocks;
  }

  private checkOpen(): void {
    if (!this.closed) return;
    throw new TwinloopError('INVALID_STATE', `this ${this.component.constructor.name} was removed from its world.`);
  }

  private checkPublishing(): void {
    if (this.engine.publisher.changes.writing === this && this.component.proxy) return;
    const message = 'commands are written in publish(), by a component with a proxy. Call markChanged() to ask for it.';
    throw new TwinloopError('INVALID_STATE', message);
  }
}
