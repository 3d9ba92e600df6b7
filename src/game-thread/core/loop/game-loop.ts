import { now } from '../../../shared/clock.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Sender } from '../../../shared/handoff/transport.js';
import type { Engine } from '../engine.js';
import { Alarm } from './alarm.js';
import type { Clock, Ticker } from './clock.js';
import { Pacer } from './pacer.js';

/** Overdue ticks run back to back for this long before the event loop gets a turn. */
const SLICE_MS = 1;

interface StepRequest {
  ticksLeft: number;
  resolve(shown: Promise<void>): void;
  reject(thrown: unknown): void;
}

/** Runs an engine's ticks in real time. It starts paused, and never blocks its thread's event loop. */
export class GameLoop implements Ticker {
  private readonly clock: Clock;
  private suspended = false;
  /** Whether the last publication lets the renderer blend. A pause ends that with one more. */
  private blending = false;
  /** Set by a throw. Half a tick is never shown, so nothing is published until the world runs again. */
  private faulted = false;
  private replayDue = false;
  private watchedSender: Sender | undefined;
  private readonly steps: StepRequest[] = [];
  private readonly pacer = new Pacer();
  private readonly alarm = new Alarm(() => this.turn());

  constructor(
    private readonly engine: Engine,
    private readonly onThrow: (thrown: unknown) => void,
  ) {
    this.clock = engine.clock;
    this.clock.paused = true;
    this.clock.ticker = this;
    this.clock.on('pauseChange', () => {
      if (!this.clock.paused) this.faulted = false;
      this.restart();
    });
    engine.onWork = () => {
      if (!this.running || engine.heldBack) this.alarm.set(0);
    };
  }

  private get running(): boolean {
    return !this.clock.paused && !this.suspended && this.clock.timeScale > 0;
  }

  setPaused(paused: boolean): void {
    this.clock.setPaused(paused);
  }

  /** Stops ticks for a reason that is not the user's pause, such as a hidden tab. */
  setSuspended(suspended: boolean): void {
    if (suspended === this.suspended) return;
    this.suspended = suspended;
    this.restart();
  }

  /** Changes how often ticks run. The step stays fixed. `Infinity` runs them back to back. */
  setTimeScale(scale: number): void {
    const { engine, pacer, running: wasRunning } = this;
    const ticksUntilDue = (pacer.dueAt - now()) / this.intervalMs;
    this.clock.timeScale = scale;
    if (engine.midTick && wasRunning && this.running) {
      // The tick keeps its due time, so a game that eases the scale in every tick loses none to late timers.
      pacer.restart(Math.max(pacer.dueAt, now() - engine.dt * 1000), this.intervalMs);
      return;
    }
    // The part of a tick that has passed stays passed, so setting the scale often makes no extra ticks.
    this.restart(wasRunning && ticksUntilDue > 0 && Number.isFinite(ticksUntilDue) ? ticksUntilDue : 0);
  }

  /** Pauses, runs `ticks` ticks, and resolves when the renderer has the last. */
  step(ticks: number): Promise<void> {
    this.setPaused(true);
    this.faulted = false;
    this.alarm.set(0);
    return new Promise((resolve, reject) => this.steps.push({ ticksLeft: ticks, resolve, reject }));
  }

  /** Pauses because game code threw, and gives up the steps that are left. */
  halt(thrown: unknown): void {
    const errors = [thrown];
    try {
      this.setPaused(true);
    } catch (alsoThrown) {
      errors.push(alsoThrown);
    }
    for (const { reject } of this.steps.splice(0)) reject(thrown);
    // Before the error, which came after them.
    this.engine.flushEvents();
    for (const error of errors) this.onThrow(error);
  }

  /** A fence that rejects, where the world's own waits, if a throw stops the world. */
  fence(): Promise<void> {
    if (!this.faulted) return this.engine.fenceUnlessThrow();
    const message = 'a throw has stopped the world, and nothing more is drawn until resume() or step().';
    return Promise.reject(new TwinloopError('INVALID_STATE', message));
  }

  /** Replays the world into a new renderer, even a world that a throw has stopped. Resolves when that is drawn. */
  connect(sender: Sender): Promise<void> {
    this.engine.connect(sender);
    this.replayDue = true;
    this.alarm.set(0);
    return this.engine.fenceUnlessThrow();
  }

  dispose(): void {
    this.clock.paused = true;
    this.engine.onWork = () => {};
    this.watchedSender = undefined;
    this.alarm.dispose();
  }

  private get intervalMs(): number {
    return (this.engine.dt * 1000) / this.clock.timeScale;
  }

  private restart(ticksUntilDue = 0): void {
    if (this.running) this.pacer.restart(now() + ticksUntilDue * this.intervalMs, this.intervalMs);
    this.alarm.set(0);
  }

  private turn(): void {
    const { engine } = this;
    engine.settle();
    try {
      if (this.replayDue) this.publishStill();
      if (this.roomDue) engine.makeRoom();
      if (this.steps.length > 0) this.runSteps();
      else if (this.running) this.runDueTicks();
      else if (this.stillDue) this.finishAndPublish();
    } catch (thrown) {
      this.faulted = true;
      engine.rejectFences(thrown);
      this.halt(thrown);
    }
    engine.flushEvents();
    this.scheduleNextTurn();
  }

  private runDueTicks(): void {
    const { engine, pacer } = this;
    const sliceStart = now();
    for (let start = sliceStart; start >= pacer.dueAt && start - sliceStart < SLICE_MS && !engine.heldBack; ) {
      engine.vitals.add('droppedTicks', pacer.dropBacklog(start));
      engine.simulate();
      pacer.advance(start, now());
      engine.publish(pacer.blendStart, pacer.blendDuration);
      this.blending = true;
      start = this.endTick(start);
      if (!this.running) return;
    }
  }

  private runSteps(): void {
    const { engine } = this;
    const request = this.steps[0];
    const sliceStart = now();
    for (let start = sliceStart; request.ticksLeft > 0 && start - sliceStart < SLICE_MS && !engine.heldBack; ) {
      engine.simulate();
      // The fence rides on the last tick's own publication.
      const shown = request.ticksLeft === 1 ? engine.fence() : undefined;
      this.publishStill();
      start = this.endTick(start);
      if (!engine.midTick && --request.ticksLeft === 0) this.steps.shift()?.resolve(shown as Promise<void>);
    }
  }

  private endTick(start: number): number {
    this.engine.settle();
    const end = now();
    this.engine.vitals.recordTime('game', end - start);
    return end;
  }

  /** Whether a world that runs no ticks has something to publish. */
  private get stillDue(): boolean {
    const { engine } = this;
    return (engine.publisher.hasChanges || this.blending || engine.midTick) && !this.faulted && !engine.heldBack;
  }

  private get roomDue(): boolean {
    return this.engine.canMakeRoom && !this.engine.heldBack;
  }

  /** A tick that a throw cut short is finished on resuming, even if no new one may start. */
  private finishAndPublish(): void {
    if (this.engine.midTick) this.engine.simulate();
    this.publishStill();
  }

  private publishStill(): void {
    this.replayDue = this.blending = false;
    this.engine.publish();
  }

  private scheduleNextTurn(): void {
    const { engine } = this;
    const { heldBack } = engine;
    if (heldBack) this.alarm.clear();
    else if (this.running && this.steps.length === 0) this.alarm.set(this.pacer.dueAt - now());
    // The backlog may have drained since this turn found the world held back.
    else if (this.steps.length > 0 || this.stillDue || this.roomDue) this.alarm.set(0);
    else this.alarm.clear();
    // A running world sees acknowledgements at its next tick, which is soon enough for all but a waiting fence.
    const needsAcknowledgement = heldBack || engine.openFences > 0 || !this.running;
    if (needsAcknowledgement && engine.publisher.awaitsAcknowledgement) this.wakeOnAcknowledgement();
  }

  private wakeOnAcknowledgement(): void {
    const { sender } = this.engine.publisher;
    if (this.watchedSender === sender) return;
    this.watchedSender = sender;
    sender.whenAcknowledgedPast(this.engine.publisher.settled).then(() => {
      if (this.watchedSender !== sender) return;
      this.watchedSender = undefined;
      this.alarm.set(0);
    });
  }
}
