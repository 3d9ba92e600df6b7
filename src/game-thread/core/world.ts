import { checkFunction, checkNumber, invalid, NOT_NEGATIVE } from '../../shared/check.js';
import type { EventMap } from '../../shared/game-definition.js';
import type { Viewport } from '../../shared/input.js';
import { readStats, type Stats } from '../../shared/vitals.js';
import type { Component } from './component.js';
import type { Engine } from './engine.js';
import type { TickCallback } from './loop/stage.js';

/**
 * Everything that game code can reach. `Events` types what it emits to the page. `GameWorld` merges the members of the
 * built-in features into this interface, so the core names none of them.
 */
export interface World<Events = EventMap> extends CoreWorld<Events> {}

/** The arguments after an event's name. A payload that may be undefined may be left out. */
type Payload<Value> = undefined extends Value ? [payload?: Value] : [payload: Value];

/** The part of a world that needs no feature: time, components, events and fences. */
export abstract class CoreWorld<Events = EventMap> {
  /** The size of the canvas, in CSS pixels. */
  readonly viewport: Readonly<Viewport> = { width: 1, height: 1, pixelRatio: 1 };
  private readonly services = new Map<unknown, Component>();

  /** @internal */
  constructor(
    /** @internal */
    protected readonly engine: Engine,
  ) {
    engine.world = this as CoreWorld as World;
  }

  /** The number of the tick that is running, or else of the last one. The first is 1. */
  get tick(): number {
    return this.engine.publisher.tick;
  }

  /** Simulated seconds at the end of that tick. */
  get time(): number {
    return this.tick * this.dt;
  }

  /** The fixed step, in seconds. */
  get dt(): number {
    return this.engine.dt;
  }

  /** Whether the game, the page or a throw has paused it. */
  get paused(): boolean {
    return this.engine.clock.paused;
  }

  /** How many times as often ticks run. `dt` stays as it is, so results do not change. `Infinity` runs them back to back. */
  get timeScale(): number {
    return this.engine.clock.timeScale;
  }

  set timeScale(scale: number) {
    const { clock } = this.engine;
    if (scale !== Infinity) checkNumber('timeScale', scale, NOT_NEGATIVE);
    clock.ticker?.setTimeScale(scale);
    clock.timeScale = scale;
  }

  get seed(): number {
    return this.engine.settings.seed;
  }

  add<Added extends Component>(component: Added): Added {
    this.engine.components.add(component);
    return component;
  }

  /** Takes a component out, if it is in. It may be added again. */
  remove(component: Component): void {
    this.engine.components.remove(component);
  }

  /** @internal The world's one instance of a component class, which is added when first asked for. */
  service<Service extends Component>(type: new () => Service): Service {
    let service = this.services.get(type);
    if (!service?.link) {
      service = this.add(new type());
      this.services.set(type, service);
    }
    return service as Service;
  }

  /** Calls `callback` every tick, before particles simulate. Returns a function that stops it. */
  onTick(callback: TickCallback): () => void {
    return this.engine.stages.tick.add(callback);
  }

  /** Calls `callback` every tick, once particles are final and pools are assigned. Returns a function that stops it. */
  onPostSystemTick(callback: TickCallback): () => void {
    return this.engine.stages.postSystemTick.add(callback);
  }

  /** Runs no more ticks after this one. Panels, `onPausedInput` and the page's calls go on, and changes are drawn. */
  pause(): void {
    this.engine.clock.setPaused(true);
  }

  /** Runs ticks again, whoever paused them. They see no press, move or scroll that was made meanwhile. */
  resume(): void {
    this.engine.clock.setPaused(false);
  }

  /** Pauses, and runs `ticks` more ticks once the calling code has returned. */
  step(ticks = 1): void {
    checkNumber('ticks', ticks, { integer: true, min: 1 });
    // A throw in one of them is reported where it happens.
    this.engine.clock.ticker?.step(ticks).catch(() => {});
  }

  /** Calls `callback` as soon as `paused` changes. Returns a function that stops it. */
  onPauseChange(callback: (paused: boolean) => void): () => void {
    checkFunction('callback', callback);
    return this.engine.clock.on('pauseChange', () => callback(this.paused));
  }

  /** Sends an event to `app.on`. The payload is copied now, and a tick's events arrive together, in order. */
  emit<Name extends keyof Events & string>(name: Name, ...[payload]: Payload<Events[Name]>): void {
    let copy: unknown;
    try {
      copy = structuredClone(payload);
    } catch {
      throw invalid(`the payload of event "${name}"`, 'data that can be posted, with no function in it', payload);
    }
    this.engine.emit([name, copy]);
  }

  /** The figures that the page's `app.stats()` gives, for scaling a game's load. */
  stats(): Stats {
    return readStats(this.engine.vitals);
  }

  /** Resolves when the renderer has applied every change made so far. */
  fence(): Promise<void> {
    return this.engine.fence();
  }
}
