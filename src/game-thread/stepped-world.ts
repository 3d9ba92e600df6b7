import { checkNumber, POSITIVE, withDefaults } from '../shared/check.js';
import { fromReport, type TwinloopError } from '../shared/errors.js';
import type { EventMap } from '../shared/game-definition.js';
import type { InputEvent } from '../shared/input.js';
import { Listeners } from '../shared/listeners.js';
import type { Notice } from '../shared/protocol.js';
import { checkWorldSettings, WORLD_DEFAULTS, type WorldOptions, type WorldSettings } from '../shared/settings.js';
import { Engine } from './core/engine.js';
import { GameWorld } from './game-world.js';
import { LineBatcher } from './lines/line-batcher.js';
import { lineCode } from './lines/line-sink.js';

/** A world with no workers and no GPU, which ticks when told to and acknowledges itself. */
export class SteppedWorld<Events = EventMap> extends GameWorld<Events> {
  /** What the page's `onError` would have been told of, such as a missing texture. */
  readonly problems: TwinloopError[] = [];
  private readonly listeners = new Listeners();
  /** The ticks that the handlers of an input event have asked for. None outside those. */
  private ticksAsked: number | undefined;

  /** @internal */
  constructor(settings: WorldSettings) {
    super(new Engine({ settings, notify: (notice) => this.receive(notice) }));
    // Its steps cannot wait for a download.
    lineCode.LineBatcher = LineBatcher;
    this.engine.onWork = () => this.settleFencesSoon();
  }

  /**
   * Runs whole ticks, paused or not, and stops early after one that pauses the world. A throw in game code comes out
   * here, and the next call finishes that tick first.
   */
  override step(ticks = 1): void {
    checkNumber('ticks', ticks, { integer: true, min: 0 });
    if (this.ticksAsked !== undefined) {
      this.ticksAsked += ticks;
      this.pause();
      return;
    }
    const wasPaused = this.paused;
    for (let left = ticks; left > 0 && (wasPaused || !this.paused); left--) {
      const start = performance.now();
      this.makeRoom();
      this.engine.simulate();
      this.publish();
      this.engine.vitals.recordTime('game', performance.now() - start);
    }
  }

  /** Resolves when every change made so far is published, and rejects if publishing them throws. */
  override fence(): Promise<void> {
    return this.engine.fenceUnlessThrow();
  }

  /** Listens as the page's `app.on` would. Returns a function that stops it. */
  on<Name extends keyof Events & string>(name: Name, listener: (payload: Events[Name]) => void): () => void {
    return this.listeners.add(name, listener);
  }

  /** Feeds input as the page would. The next tick sees it, or else `onPausedInput` at once. */
  sendInput(event: InputEvent): void {
    const outer = this.ticksAsked;
    let ticks = 0;
    this.ticksAsked = 0;
    try {
      this.receiveInput(event);
      ticks = this.ticksAsked;
    } finally {
      this.ticksAsked = outer;
    }
    // As in a browser, they run once the handlers have returned.
    if (ticks > 0) this.step(ticks);
  }

  /** Gives the world a canvas of this size in CSS pixels, for picking and anything else that follows pointers. */
  resize(width: number, height: number): void {
    const size = { width: checkNumber('width', width, POSITIVE), height: checkNumber('height', height, POSITIVE) };
    Object.assign(this.viewport, size);
  }

  private publish(): void {
    do {
      this.engine.publish();
      this.engine.settle();
    } while (this.engine.publisher.changes.leftOut > 0);
    this.settleFencesSoon();
  }

  private makeRoom(): void {
    const { engine } = this;
    if (!engine.canMakeRoom) return;
    do {
      engine.makeRoom();
      engine.settle();
    } while (engine.publisher.changes.leftOut > 0);
  }

  private settleFencesSoon(): void {
    const { engine } = this;
    if (engine.openFences === 0) return;
    queueMicrotask(() => {
      try {
        if (engine.openFences > 0 && engine.midTick) this.makeRoom();
        else if (engine.openFences > 0) this.publish();
      } catch (thrown) {
        engine.rejectFences(thrown);
      }
    });
  }

  private receive(notice: Notice): void {
    if (notice.twinloop === 'problem') this.problems.push(fromReport(notice.report));
    if (notice.twinloop !== 'events') return;
    const thrown: unknown[] = [];
    for (const [name, payload] of notice.events) this.listeners.call(name, payload, (error) => thrown.push(error));
    if (thrown.length > 0) throw thrown[0];
  }
}

/**
 * Makes a world to step by hand, in Node or anywhere else. `createWorld<EventsOf<typeof game>>()` types its events.
 *
 * @example
 * const world = createWorld({ seed: 7 });
 * const api = await game.setUp(world);
 * world.step(60);
 */
export function createWorld<Events = EventMap>(options: WorldOptions = {}): SteppedWorld<Events> {
  return new SteppedWorld(checkWorldSettings(withDefaults('createWorld()', options, WORLD_DEFAULTS)));
}
