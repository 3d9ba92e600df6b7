import { TwinloopError } from '../../shared/errors.js';
import type { GameEvent } from '../../shared/game-definition.js';
import type { Sender, Stamp } from '../../shared/handoff/transport.js';
import { Heap, isHeapFull, MEGABYTE } from '../../shared/heap.js';
import type { Notice } from '../../shared/protocol.js';
import type { RenderSettings } from '../../shared/render-settings.js';
import type { WorldSettings } from '../../shared/settings.js';
import { Tracer } from '../../shared/trace.js';
import { Vitals } from '../../shared/vitals.js';
import { ComponentRegistry } from './component-registry.js';
import { LocalSender } from './handoff/local-sender.js';
import { Publisher } from './handoff/publisher.js';
import { Clock } from './loop/clock.js';
import { STAGE_NAMES, StageCallbacks, type StageName } from './loop/stage.js';
import type { World } from './world.js';

/** No new tick starts while more than this share of the heap waits for the renderer to let go of it. */
const RETIRED_SHARE = 1 / 16;

type Stages = Record<StageName, StageCallbacks>;

export interface EngineOptions {
  settings: WorldSettings;
  /** Reaches the page, or whatever stands in for it. */
  notify(notice: Notice): void;
  renderSettings?: RenderSettings;
  /** What relative URLs are relative to: the page's address, not the worker's. */
  baseUrl?: string;
  vitals?: Vitals;
  tracer?: Tracer;
}

/** The machinery behind a `World`: what a tick is. When to run one is up to the game loop, or to a test. */
export class Engine {
  /** Set by the world that is built on this engine. */
  world!: World;
  readonly settings: WorldSettings;
  readonly renderSettings: RenderSettings | undefined;
  readonly baseUrl: string | undefined;
  readonly notify: (notice: Notice) => void;
  readonly vitals: Vitals;
  readonly tracer: Tracer;
  readonly dt: number;
  readonly heap: Heap;
  readonly publisher: Publisher;
  readonly clock = new Clock();
  readonly components = new ComponentRegistry(this);
  readonly stages = Object.fromEntries(STAGE_NAMES.map((name) => [name, new StageCallbacks()])) as Stages;
  /** How many `fence()` promises are waiting. */
  openFences = 0;
  /** Loads that a new fence waits for, because what was added cannot be drawn without them. */
  readonly holds = new Set<Promise<unknown>>();
  /** Called when there is something to do between ticks. */
  onWork = (): void => {};
  /** Called once in each tick, before its first stage. */
  onTickStart = (): void => {};
  /** Each gets every new feedback record of the renderer, which is valid during the call. */
  readonly feedbackListeners = new Set<(values: Float64Array) => void>();
  /** The stage to run next. Negative between ticks. */
  private stageIndex = -1;
  private running = false;
  /** Whether a full heap has stopped the tick or the publication that is under way. */
  private outOfRoom = false;
  /** The publication whose acknowledgement makes room for it. */
  private roomAt = 0;
  /** Rejects the fences that a throw would leave waiting. */
  private readonly waiting = new Set<(thrown: unknown) => void>();
  private events: GameEvent[] = [];
  private readonly stamp: Stamp;

  constructor(options: EngineOptions) {
    const { settings, renderSettings, baseUrl, notify, vitals = new Vitals(), tracer = new Tracer() } = options;
    this.baseUrl = baseUrl;
    this.settings = settings;
    this.renderSettings = renderSettings;
    this.notify = notify;
    this.vitals = vitals;
    this.tracer = tracer;
    this.dt = 1 / settings.tickRate;
    this.heap = new Heap(settings.heapLimit && Math.floor(settings.heapLimit * MEGABYTE));
    this.publisher = new Publisher(this.heap, new LocalSender(this.heap));
    this.publisher.onChange = () => this.wake();
    this.publisher.changes.links = this.components.links;
    vitals.set('heapLimitBytes', this.heap.limitBytes);
    this.stamp = { publication: 0, tick: 0, blendStart: 0, blendDuration: 0, time: 0, dt: this.dt };
  }

  /** Whether a tick has begun and is not published yet. Between tasks, that means that a throw cut it short. */
  get midTick(): boolean {
    return this.stageIndex >= 0;
  }

  /** Whether so much memory waits for the renderer that no tick may start. */
  get heldBack(): boolean {
    const { sender, retiredBytes, settled } = this.publisher;
    return (
      settled < this.roomAt ||
      sender.backlogBytes > this.settings.commandBudget * MEGABYTE ||
      retiredBytes > this.heap.limitBytes * RETIRED_SHARE
    );
  }

  /** Whether a full heap has stopped the world, and `makeRoom` would free something. */
  get canMakeRoom(): boolean {
    return this.outOfRoom && (this.publisher.retiringBytes > 0 || this.publisher.changes.leftOut > 0);
  }

  /** Runs a tick up to its publication, or the rest of one that a throw cut short. */
  simulate(): void {
    this.enter();
    try {
      if (!this.midTick) {
        this.publisher.tick++;
        this.stageIndex = 0;
        this.takeFeedback();
        this.onTickStart();
      }
      for (; this.stageIndex < STAGE_NAMES.length; this.stageIndex++) {
        const name = STAGE_NAMES[this.stageIndex];
        const start = this.tracer.begin();
        this.stages[name].run(this.dt);
        this.tracer.end(name, start);
      }
    } catch (thrown) {
      this.outOfRoom ||= isHeapFull(thrown);
      throw thrown;
    } finally {
      this.running = false;
    }
  }

  /**
   * Publishes what changed, and ends the tick if one ran. With no `blendDuration`, it is shown at once. If it had to
   * leave something out, the tick goes on, and is held back until the publication has made room for another try.
   */
  publish(blendStart = 0, blendDuration = 0): void {
    const { publisher, stamp } = this;
    const start = this.tracer.begin();
    this.enter();
    try {
      publisher.changes.writeAll();
      stamp.blendStart = blendStart;
      stamp.blendDuration = blendDuration;
      stamp.time = publisher.tick * this.dt;
      // Before the renderer can acknowledge, so that whoever awaits a fence reads figures that are at least as new.
      this.writeGauges();
      publisher.publish(stamp);
      if (publisher.changes.leftOut > 0) this.roomAt = publisher.publication;
      else if (this.stageIndex === STAGE_NAMES.length) this.stageIndex = -1;
      if (!this.midTick && publisher.changes.leftOut === 0) this.outOfRoom = false;
      this.tracer.end('publish', start, publisher.publication);
      this.flushEvents();
    } catch (thrown) {
      this.outOfRoom ||= isHeapFull(thrown);
      throw thrown;
    } finally {
      this.running = false;
    }
  }

  /** Publishes a world that a full heap has stopped, as it stands, so that what was removed since is freed. */
  makeRoom(): void {
    const { stageIndex } = this;
    try {
      this.publish();
      this.roomAt = this.publisher.publication;
    } catch (thrown) {
      if (!isHeapFull(thrown)) throw thrown;
    } finally {
      this.stageIndex = stageIndex;
      this.outOfRoom ||= this.midTick;
    }
  }

  takeFeedback(values = this.publisher.sender.takeFeedback()): void {
    if (values) for (const listener of this.feedbackListeners) listener(values);
  }

  /** Frees what the renderer is done with, and resolves its fences. */
  settle(): void {
    this.publisher.settle();
    this.vitals.set('heapUsedBytes', this.heap.usedBytes);
    this.vitals.set('heapLimitBytes', this.heap.limitBytes);
    this.vitals.set('backlogBytes', this.publisher.sender.backlogBytes);
  }

  fence(): Promise<void> {
    return this.holds.size > 0 ? Promise.allSettled(this.holds).then(() => this.fence()) : this.fenceNow();
  }

  /** A fence that waits for no hold, and so can be one. */
  fenceNow(): Promise<void> {
    return new Promise((resolve) => {
      this.openFences++;
      this.publisher.afterFence(() => {
        this.openFences--;
        resolve();
      });
      this.wake();
    });
  }

  /** A fence that `rejectFences` ends. */
  fenceUnlessThrow(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      this.fence().then(() => {
        this.waiting.delete(reject);
        resolve();
      });
    });
  }

  rejectFences(thrown: unknown): void {
    for (const reject of this.waiting) reject(thrown);
    this.waiting.clear();
  }

  emit(event: GameEvent): void {
    if (this.events.push(event) === 1) this.wake();
  }

  flushEvents(): void {
    if (this.events.length === 0) return;
    const { events } = this;
    this.events = [];
    this.notify({ twinloop: 'events', events });
  }

  /** Switches to a new renderer, and rebuilds every proxy there. */
  connect(sender: Sender): void {
    this.roomAt = 0;
    this.publisher.replay(sender, this.components.links.values());
  }

  private enter(): void {
    if (this.running) throw new TwinloopError('INVALID_STATE', 'a world cannot be stepped from inside its own tick.');
    this.running = true;
  }

  private wake(): void {
    if (!this.running) this.onWork();
  }

  private writeGauges(): void {
    const { vitals } = this;
    if (this.stageIndex === STAGE_NAMES.length) vitals.set('tick', this.publisher.tick);
    vitals.set('components', this.components.links.size);
    vitals.set('heapBytes', this.heap.u8.length);
    vitals.set('heapUsedBytes', this.heap.usedBytes);
  }
}
