import { listNames } from '../../shared/check.js';
import { type ErrorReport, TwinloopError, toReport } from '../../shared/errors.js';
import { type Creation, decodeMessage } from '../../shared/handoff/message-codec.js';
import { type FrameSink, ID_INDEX_MASK, OPCODE, type RecordRange } from '../../shared/handoff/transport.js';
import { Lifetime, type Lifetimes } from './lifetimes.js';
import type { Frame, ProxyContext, ProxyFactory, ProxyRegistry, RenderProxy } from './proxy.js';

interface Entry {
  id: number;
  name: string;
  description: unknown;
  /** None while its code loads, and after it has failed. */
  proxy: RenderProxy | undefined;
  /** What arrived while its code was loading. Only the newest records of a channel are still valid. */
  queue: { commands: [opcode: number, pointer: number, bytes: number][]; ranges: RecordRange[] } | undefined;
  updating: boolean;
  readonly lifetime: Lifetime;
}

/** The living proxies, by id. One that throws is reported and dropped, and the others draw on. */
export class ProxyTable<Host> implements FrameSink {
  count = 0;
  /** Whether an update would change anything, even at the same time as the last. */
  isChanging = false;
  private readonly entries: (Entry | undefined)[] = [];
  /** Those whose components are gone, but that are still in use. */
  private readonly removed = new Map<number, Entry>();
  /** Uses the proxy of every living component. */
  private readonly components = new Lifetime();
  /** Uses what is removed during the downloads, since the descriptions and commands that wait may name it. */
  private downloads: Lifetime | undefined;
  private readonly context: ProxyContext<Host>;
  private readonly registry: ProxyRegistry<Host>;
  /** Never shortened, because an array would give up its storage and have to grow again every frame. */
  private readonly updating: (Entry | undefined)[] = [];
  private updatingCount = 0;
  private readonly preparing = new Set<Entry>();
  private readonly waiting = new Set<Entry>();
  /** The downloads that `waiting` waits for, by name. */
  private readonly loading = new Map<string, Promise<ProxyFactory<Host>>>();

  constructor(
    registry: ProxyRegistry<Host>,
    private readonly lifetimes: Lifetimes<Host>,
    private readonly onError: (report: ErrorReport) => void,
  ) {
    this.context = lifetimes.rootContext;
    this.registry = Object.assign(Object.create(null), registry);
  }

  /** Whether an update at a later time would change anything. */
  get isUpdating(): boolean {
    return this.updatingCount > 0;
  }

  find(id: number): RenderProxy | undefined {
    const living = this.entries[id & ID_INDEX_MASK];
    const entry = living?.id === id ? living : this.removed.get(id);
    // One that was removed while it waited is made only if another asks for it.
    const source = entry?.queue && this.registry[entry.name];
    if (entry && typeof source === 'function') this.start(entry, source);
    return entry?.proxy;
  }

  command(target: number, opcode: number, pointer: number, bytes: number): void {
    this.isChanging = true;
    if (opcode === OPCODE.create) this.create(target, decodeMessage(this.context.heap, pointer, bytes) as Creation);
    else if (opcode === OPCODE.destroy) this.destroy(this.entryOf(target));
    else this.deliver(this.entryOf(target), opcode, pointer, bytes);
  }

  records(range: Readonly<RecordRange>): void {
    this.isChanging = true;
    this.deliverRecords(this.entryOf(range.target), range);
  }

  /** Updates the proxies that are changing. Those at rest are not visited. */
  update(frame: Readonly<Frame>): void {
    let kept = 0;
    this.isChanging = false;
    for (let index = 0; index < this.updatingCount; index++) {
      const entry = this.updating[index] as Entry;
      try {
        entry.updating = entry.proxy?.update?.(frame) ?? false;
      } catch (thrown) {
        this.fail(entry, thrown);
      }
      if (!entry.updating) continue;
      this.updating[kept++] = entry;
      this.isChanging ||= !entry.proxy?.waitsForTick;
    }
    this.updating.fill(undefined, kept, this.updatingCount);
    this.updatingCount = kept;
  }

  prepare(frame: Readonly<Frame>): void {
    for (const entry of this.preparing) {
      try {
        entry.proxy?.prepare?.(frame);
      } catch (thrown) {
        this.fail(entry, thrown);
      }
    }
  }

  dispose(): void {
    for (const entry of this.entries) if (entry) this.destroy(entry);
    this.downloads?.end();
  }

  private entryOf(id: number): Entry {
    const entry = this.entries[id & ID_INDEX_MASK];
    if (entry?.id === id) return entry;
    throw new TwinloopError('RENDERER_FAILED', `the handoff named proxy ${id}, which does not exist.`);
  }

  private create(id: number, [name, description]: Creation): void {
    if (this.entries[id & ID_INDEX_MASK]) throw new TwinloopError('RENDERER_FAILED', `proxy id ${id} is in use.`);
    const lifetime = new Lifetime(() => this.stop(entry));
    const entry: Entry = { id, name, description, proxy: undefined, queue: undefined, updating: false, lifetime };
    this.components.use(lifetime);
    this.entries[id & ID_INDEX_MASK] = entry;
    this.count++;
    const source = this.registry[name];
    if (typeof source === 'function') {
      this.start(entry, source);
    } else if (source) {
      entry.queue = { commands: [], ranges: [] };
      this.waiting.add(entry);
      if (!this.loading.has(name)) this.load(name, source);
    } else {
      const known = listNames(Object.keys(this.registry).sort(), String);
      const message = `no proxy is registered as "${name}". Add it to defineRenderer() or attach(). The known ones are ${known}.`;
      this.fail(entry, new TwinloopError('UNKNOWN_PROXY', message));
    }
  }

  private load(name: string, source: { load(): Promise<ProxyFactory<Host>> }): void {
    const download = (async () => source.load())();
    // Its failure is reported for each proxy, once the downloads before it have ended.
    download.catch(() => {});
    this.loading.set(name, download);
    if (this.downloads) return;
    this.downloads = new Lifetime();
    // One hold for all, because the commands of the first to wait must stay valid until the last download ends.
    this.context.hold(this.startWhenLoaded());
  }

  /** All start together and in their order of creation, because one may look for another. */
  private async startWhenLoaded(): Promise<void> {
    const factories: Record<string, ProxyFactory<Host>> = {};
    const failures = new Map<string, unknown>();
    for (const [name, download] of this.loading) {
      try {
        factories[name] = await download;
      } catch (thrown) {
        failures.set(name, thrown);
      }
    }
    this.loading.clear();
    Object.assign(this.registry, factories);
    for (const entry of this.waiting) {
      if (failures.has(entry.name)) this.fail(entry, failures.get(entry.name));
      else this.start(entry, factories[entry.name]);
    }
    this.downloads?.end();
    this.downloads = undefined;
  }

  private start(entry: Entry, factory: ProxyFactory<Host>): void {
    const { queue, description } = entry;
    this.waiting.delete(entry);
    entry.queue = entry.description = undefined;
    try {
      entry.proxy = factory(this.lifetimes.contextOf(entry.lifetime), description as never, entry.id);
      this.lifetimes.byValue.set(entry.proxy, entry.lifetime);
      if (entry.proxy.prepare) this.preparing.add(entry);
      this.wake(entry);
    } catch (thrown) {
      this.fail(entry, thrown);
    }
    for (const command of queue?.commands ?? []) this.deliver(entry, ...command);
    for (const range of queue?.ranges ?? []) if (range) this.deliverRecords(entry, range);
  }

  private deliver(entry: Entry, opcode: number, pointer: number, bytes: number): void {
    entry.queue?.commands.push([opcode, pointer, bytes]);
    try {
      if (opcode === OPCODE.message) entry.proxy?.message?.(decodeMessage(this.context.heap, pointer, bytes) as never);
      else entry.proxy?.command?.(opcode, pointer, bytes);
      this.wake(entry);
    } catch (thrown) {
      this.fail(entry, thrown);
    }
  }

  private deliverRecords(entry: Entry, range: Readonly<RecordRange>): void {
    if (entry.queue) entry.queue.ranges[range.channel] = { ...range };
    try {
      entry.proxy?.records?.(range);
      this.wake(entry);
    } catch (thrown) {
      this.fail(entry, thrown);
    }
  }

  private wake(entry: Entry): void {
    this.isChanging = true;
    if (entry.updating || !entry.proxy?.update) return;
    entry.updating = true;
    this.updating[this.updatingCount++] = entry;
  }

  private destroy(entry: Entry): void {
    this.entries[entry.id & ID_INDEX_MASK] = undefined;
    this.count--;
    this.waiting.delete(entry);
    if (entry.proxy || entry.queue) this.removed.set(entry.id, entry);
    if (entry.proxy?.resource || entry.queue) this.downloads?.use(entry.lifetime);
    this.components.release(entry.lifetime);
  }

  private fail(entry: Entry, thrown: unknown): void {
    this.onError(toReport(thrown, 'PROXY_FAILED', `proxy "${entry.name}" failed and is no longer drawn`));
    entry.lifetime.end();
  }

  private stop(entry: Entry): void {
    const { proxy } = entry;
    entry.proxy = entry.queue = undefined;
    entry.updating = false;
    this.preparing.delete(entry);
    this.waiting.delete(entry);
    if (this.removed.get(entry.id) === entry) this.removed.delete(entry.id);
    try {
      proxy?.dispose();
    } catch (thrown) {
      this.fail(entry, thrown);
    }
  }
}
