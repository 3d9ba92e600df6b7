import { toReport } from '../../shared/errors.js';
import type { Receipt, Receiver } from '../../shared/handoff/transport.js';
import type { Notice } from '../../shared/protocol.js';
import type { Tracer } from '../../shared/trace.js';
import type { Vitals } from '../../shared/vitals.js';
import type { Feature } from './feature.js';
import { Lifetimes } from './lifetimes.js';
import type { Frame, ProxyContext, ProxyRegistry, ProxyServices, Stage } from './proxy.js';
import { ProxyTable } from './proxy-table.js';

export interface WorldMirrorOptions<Host> {
  receiver: Receiver;
  features?: readonly Feature[];
  /** These come before the features' proxies of the same names. */
  registry: ProxyRegistry<Host>;
  /** Joined to the services in every proxy's context. */
  host: Host;
  vitals: Vitals;
  tracer: Tracer;
  notify(notice: Notice): void;
  /** Hears of each `requestFrame`. */
  onRequest?(): void;
}

/**
 * The render thread's copy of a world: it takes publications, keeps the proxies in step and acknowledges.
 * A frame is `receive`, `update`, the draw, then `acknowledge`. With nothing to draw, the first and last are enough.
 */
export class WorldMirror<Host> {
  readonly frame: Frame = { tick: 0, time: 0, blend: 1 };
  readonly context: ProxyContext<Host>;
  private readonly table: ProxyTable<Host>;
  private readonly lifetimes: Lifetimes<Host>;
  /** What every proxy's context inherits. */
  private readonly common: ProxyServices & Host;
  private taken: Readonly<Receipt> | undefined;
  private applying = false;
  private acknowledged = -1;
  private timeDrawn = false;
  private requested = true;
  /** For each unfinished hold, how far the acknowledgement may go meanwhile. */
  private readonly holds = new Set<{ limit: Receipt | undefined }>();
  /** The newest publication that would be acknowledged if nothing held it. */
  private finished: Receipt | undefined;

  constructor(private readonly options: WorldMirrorOptions<Host>) {
    const { receiver, features = [], host, notify } = options;
    const services: ProxyServices = {
      heap: receiver.heap,
      frameTasks: new Set(),
      sideViews: new Set(),
      find: (id) => this.table.find(id) as never,
      report: (error) => notify({ twinloop: 'problem', report: toReport(error, error.code, '') }),
      notify,
      reply: (id, message) => receiver.reply(id, message),
      hold: (work) => this.hold(work),
      drewTime: () => {
        this.timeDrawn = true;
      },
      requestFrame: this.requestFrame,
    };
    // By prototype, so that a host's accessors stay live.
    const camera = { get: () => this.common.sideView?.camera ?? (host as Partial<Stage>).camera };
    this.common = Object.assign(Object.create(host as object, { camera }), services);
    this.lifetimes = new Lifetimes(this.common);
    this.context = this.lifetimes.rootContext;
    const registry = Object.assign({}, ...features.map(({ proxies }) => proxies), options.registry);
    this.table = new ProxyTable(registry, this.lifetimes, (report) => notify({ twinloop: 'error', report }));
    options.vitals.set('quality', 1);
    for (const feature of features) feature.start?.(this.context as never);
  }

  /** Whether fences wait for a proxy's work. */
  get isHeld(): boolean {
    return this.holds.size > 0;
  }

  /** When the blend toward the newest tick ends. It is in the past for a world that stands still. */
  get blendEnd(): number {
    return this.taken?.blendDuration ? this.taken.blendStart + this.taken.blendDuration : -Infinity;
  }

  /** Whether some later frame may differ from the last, even if nothing more is published. */
  get isUnsettled(): boolean {
    return this.isChanging || this.isHeld;
  }

  /** Whether the next may. A hold asks for a frame when it ends, and draws until then would only slow its work. */
  get isChanging(): boolean {
    const followsTime = (this.timeDrawn || this.table.isUpdating) && this.frame.time !== this.taken?.time;
    return this.requested || this.table.isChanging || followsTime;
  }

  readonly requestFrame = (): void => {
    this.requested = true;
    this.options.onRequest?.();
  };

  /** Applies the newest publication, and says whether there was one. */
  receive(): boolean {
    const { receiver, vitals, tracer } = this.options;
    const start = tracer.begin();
    const previous = this.taken?.publication;
    this.applying = true;
    const taken = receiver.take(this.table);
    this.applying = false;
    if (!taken) return false;
    this.taken = taken;
    this.frame.tick = taken.tick;
    vitals.add('snapshots', 1);
    if (previous !== undefined) vitals.add('skippedSnapshots', taken.publication - previous - 1);
    vitals.set('proxies', this.table.count);
    tracer.end('receive', start, taken.publication);
    return true;
  }

  /** Brings the proxies to `time` on the shared clock, and says whether the picture may have changed. */
  update(time: number): boolean {
    const { frame, taken, common, isChanging } = this;
    const { tracer, vitals } = this.options;
    const start = tracer.begin();
    if (taken) {
      const { blendStart, blendDuration } = taken;
      frame.blend = blendDuration > 0 ? Math.min(Math.max((time - blendStart) / blendDuration, 0), 1) : 1;
      frame.time = taken.time - (1 - frame.blend) * taken.dt;
      vitals.set('shownTick', frame.tick);
    }
    let hasChanged = isChanging;
    // Only a draw can say it again.
    if (isChanging) this.timeDrawn = false;
    if (isChanging || this.isHeld) this.table.update(frame);
    for (const task of common.frameTasks) task(frame);
    for (const view of common.sideViews) {
      if (!view.aim(frame, isChanging)) continue;
      hasChanged = true;
      common.sideView = view;
      try {
        this.table.prepare(frame);
        view.draw();
      } finally {
        common.sideView = undefined;
      }
    }
    this.table.prepare(frame);
    tracer.end('update', start);
    hasChanged ||= this.requested;
    this.requested = false;
    return hasChanged;
  }

  acknowledge(): void {
    if (!this.taken || this.taken.publication === this.acknowledged) return;
    this.finished = Object.assign(this.finished ?? {}, this.taken);
    let receipt = this.finished;
    for (const { limit } of this.holds) {
      if (!limit) return;
      if (limit.publication < receipt.publication) receipt = limit;
    }
    if (receipt.publication <= this.acknowledged) return;
    const { receiver, tracer } = this.options;
    const start = tracer.begin();
    this.acknowledged = receipt.publication;
    receiver.acknowledge(receipt);
    tracer.end('acknowledge', start, receipt.publication);
  }

  dispose(): void {
    this.table.dispose();
    this.lifetimes.dispose();
  }

  private hold(work: Promise<unknown>): void {
    const [oldest] = this.holds;
    const hold = { limit: this.finished && { ...this.finished } };
    // One hold may lead to another, as when a proxy's code arrives and it decodes an image.
    if (oldest && !this.applying) hold.limit = oldest.limit;
    this.holds.add(hold);
    const { notify } = this.options;
    work
      .catch((thrown) =>
        notify({ twinloop: 'error', report: toReport(thrown, 'PROXY_FAILED', "a proxy's work failed") }),
      )
      .finally(() => {
        this.holds.delete(hold);
        this.requestFrame();
      });
  }
}
