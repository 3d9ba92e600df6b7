import { checkNumber, NOT_NEGATIVE } from '../shared/check.js';
import { now } from '../shared/clock.js';
import { TwinloopError } from '../shared/errors.js';
import type { ApiOf, EventsOf } from '../shared/game-definition.js';
import type { Stats } from '../shared/vitals.js';
import type { Trace } from './chrome-trace.js';
import { memberProxy, type Remote } from './remote.js';
import type { Supervisor } from './supervisor.js';

const MAX_TRACE_SECONDS = 600;

/** A running game, as the page sees it. Once it has ended, every call rejects with the reason. */
export class GameApp<Game = unknown> {
  /** What the game's set-up returned. Each call runs in the game worker, between ticks, and returns a promise. */
  readonly game: Remote<ApiOf<Game>>;
  private tracing = false;

  /** @internal */
  constructor(
    /** @internal */
    protected readonly supervisor: Supervisor,
  ) {
    const call = (path: string[], args: unknown[]) => supervisor.game.call('call', path, ...args);
    this.game = memberProxy([], call) as Remote<ApiOf<Game>>;
  }

  /** Listens for a `world.emit`. Returns a function that stops it. */
  on<Name extends keyof EventsOf<Game> & string>(name: Name, listener: (payload: EventsOf<Game>[Name]) => void) {
    return this.supervisor.hub.on(name, listener);
  }

  /** Listens for errors that belong to no call. With no listener they go to the console. */
  onError(listener: (error: TwinloopError) => void): () => void {
    return this.supervisor.hub.onError(listener);
  }

  /** The latest figures. It answers even while a worker is busy. */
  stats(): Promise<Stats> {
    return this.supervisor.stats();
  }

  /** Stops ticks, as `world.pause()` does. Frames, calls and fences go on. */
  pause(): Promise<void> {
    return this.supervisor.setPaused(true);
  }

  /** Runs ticks again, whoever paused them. The lost time is not made up, and presses made in it are dropped. */
  resume(): Promise<void> {
    return this.supervisor.setPaused(false);
  }

  /** Pauses, runs `ticks` ticks, and resolves when the last has been drawn. */
  async step(ticks = 1): Promise<void> {
    checkNumber('ticks', ticks, { integer: true, min: 1 });
    return this.supervisor.game.call('step', ticks);
  }

  /** Runs ticks `scale` times as often, and `Infinity` back to back. The step stays fixed, so results do not change. */
  async setTimeScale(scale: number): Promise<void> {
    if (scale !== Infinity) checkNumber('the time scale', scale, NOT_NEGATIVE);
    return this.supervisor.game.call('setTimeScale', scale);
  }

  /** Resolves when every change that the game has made so far has been drawn. Rejects if a throw stops the world. */
  fence(): Promise<void> {
    return this.supervisor.game.call('fence');
  }

  /** Records both threads' stages and each snapshot's journey, in the Chrome trace format that Perfetto opens. */
  async trace(seconds: number): Promise<Trace> {
    checkNumber('the seconds to trace', seconds, { above: 0, max: MAX_TRACE_SECONDS });
    if (this.tracing) throw new TwinloopError('INVALID_STATE', 'a trace is being recorded. Wait for it to end.');
    this.tracing = true;
    try {
      const { recordTrace } = await import('./trace-recorder.js');
      return await recordTrace(this.supervisor, now(), seconds);
    } finally {
      this.tracing = false;
    }
  }

  /** Ends the workers and removes all that the app showed. Safe at any moment, and more than once. */
  async dispose(): Promise<void> {
    this.supervisor.dispose();
  }
}
