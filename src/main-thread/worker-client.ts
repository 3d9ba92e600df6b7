import { type Remote, wrap } from 'comlink';
import { now } from '../shared/clock.js';
import { type ErrorReport, fromReport, TwinloopError } from '../shared/errors.js';
import type { Notice, Signal, WorkerControl } from '../shared/protocol.js';
import type { Side } from '../shared/vitals.js';

export interface WorkerEvents {
  notice(notice: Notice): void;
  /** The worker ended, and not by `terminate`. */
  died(error: TwinloopError): void;
  /** A first call was made, or one was answered. `waits` says whether any is open now. */
  calls?(waits: boolean): void;
}

/** Browsers blur their clocks by less than this. */
const CLOCK_SLACK_MS = 2;
const CLOCK_READINGS = 3;

const ENTRY_CALL = { game: 'defineGame()', render: 'defineRenderer()' };

/** The page's end of one worker. None of its calls stays pending once the worker is gone. */
export class WorkerClient<Control extends WorkerControl> {
  /** Whether the worker has said hello. */
  greeted = false;
  private readonly worker: Worker;
  private readonly remote: Remote<Control>;
  private readonly pending = new Set<(error: TwinloopError) => void>();
  private readonly ended = new AbortController();
  private readonly hello: Promise<void>;

  constructor(
    private readonly side: Side,
    create: () => Worker,
    private readonly events: WorkerEvents,
  ) {
    this.worker = spawn(side, create);
    this.remote = wrap<Control>(this.worker);
    const { signal } = this.ended;
    this.hello = new Promise((resolve) => {
      const onMessage = ({ data }: MessageEvent<Notice | undefined>) => {
        if (data?.twinloop === 'hello') resolve(this.greet(data));
        else if (data?.twinloop === 'closed') this.onClosed();
        else if (data?.twinloop) events.notice(data);
      };
      this.worker.addEventListener('message', onMessage, { signal });
    });
    this.worker.addEventListener('error', (event) => this.die(loadError(side, event)), { signal });
  }

  /** Makes a call once the worker listens, and turns what it throws back into a coded error. */
  call<Result>(action: (remote: Remote<Control>) => Promise<Result>): Promise<Result> {
    const { signal } = this.ended;
    if (signal.aborted) return Promise.reject(signal.reason);
    return new Promise((resolve, reject) => {
      if (this.pending.add(reject).size === 1) this.events.calls?.(true);
      // Posted in this very task where possible, so that the caller may change its arguments afterwards.
      const reply = this.greeted ? (async () => action(this.remote))() : this.hello.then(() => action(this.remote));
      reply
        .then(resolve, (thrown) => reject(revive(thrown)))
        .finally(() => {
          this.pending.delete(reject);
          this.events.calls?.(this.pending.size > 0);
        });
    });
  }

  /** How far the worker's clock is behind the page's. It is 0 unless the two are certain to disagree. */
  measureClockShift(): Promise<number> {
    return this.call(async (remote) => {
      let least = -Infinity;
      let most = Infinity;
      // A slow answer could hide the drift of days, which a new worker's clock does not have.
      for (let reading = 0; reading < CLOCK_READINGS && most - least > 2 * CLOCK_SLACK_MS; reading++) {
        const asked = now();
        const told = await (remote as Remote<WorkerControl>).now();
        least = Math.max(least, asked - told);
        most = Math.min(most, now() - told);
      }
      return least > CLOCK_SLACK_MS || most < -CLOCK_SLACK_MS ? (least + most) / 2 : 0;
    });
  }

  signal(signal: Signal): void {
    if (this.greeted) this.worker.postMessage(signal);
  }

  /** Ends the worker, and rejects its pending and future calls with `reason`. */
  terminate(reason: TwinloopError): void {
    if (this.ended.signal.aborted) return;
    this.ended.abort(reason);
    this.worker.terminate();
    this.rejectCalls(reason);
  }

  /** Stops waiting for the calls that are open. A worker that comes back still runs them. */
  rejectCalls(reason: TwinloopError): void {
    for (const reject of this.pending) reject(reason);
    this.pending.clear();
  }

  private greet({ side, lock }: Extract<Notice, { twinloop: 'hello' }>): void {
    if (side !== this.side) {
      const message = `the ${this.side} worker's script calls ${ENTRY_CALL[side]}. It must call ${ENTRY_CALL[this.side]}.`;
      this.die(new TwinloopError('WORKER_LOAD_FAILED', message));
      return;
    }
    this.greeted = true;
    // No event tells of a worker's end, but its lock is then granted to us.
    if (lock) navigator.locks?.request(lock, { signal: this.ended.signal }, () => this.onClosed()).catch(() => {});
  }

  private onClosed(): void {
    this.die(new TwinloopError('WORKER_DIED', `the ${this.side} worker closed itself or was killed.`));
  }

  private die(error: TwinloopError): void {
    if (this.ended.signal.aborted) return;
    this.terminate(error);
    this.events.died(error);
  }
}

function spawn(side: Side, create: () => Worker): Worker {
  let worker: unknown;
  try {
    worker = create();
  } catch (cause) {
    throw new TwinloopError('WORKER_LOAD_FAILED', `the ${side} worker could not be made: ${cause}`, { cause });
  }
  if (worker instanceof Worker) return worker;
  throw new TwinloopError('INVALID_ARGUMENT', `the ${side} option must be a function that returns a new Worker.`);
}

/** Once a worker has said hello it handles its own errors, so one that gets here came from loading it. */
function loadError(side: Side, event: ErrorEvent): TwinloopError {
  event.preventDefault();
  const cause = event.message
    ? `${event.message} (${event.filename}:${event.lineno})`
    : 'the browser gives no reason. Check its URL and syntax, that it is made with { type: "module" }, and that it ' +
      'is served with the Cross-Origin-Embedder-Policy header.';
  return new TwinloopError('WORKER_LOAD_FAILED', `the ${side} worker's script failed to load: ${cause}`);
}

function revive(thrown: unknown): TwinloopError {
  if (thrown instanceof TwinloopError) return thrown;
  // A worker throws reports. A real error means that a value could not be posted, one way or the other.
  if (!(thrown instanceof Error)) return fromReport(thrown as ErrorReport);
  const message = `an argument or a result cannot be sent between threads: ${thrown.message}`;
  return new TwinloopError('INVALID_ARGUMENT', message, { cause: thrown });
}
