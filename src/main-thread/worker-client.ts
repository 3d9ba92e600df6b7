import { now } from '../shared/clock.js';
import { fromReport, TwinloopError } from '../shared/errors.js';
import type { Answer, Call, Notice, Signal, WorkerControl } from '../shared/protocol.js';
import { postValues } from '../shared/transfer.js';
import type { Side } from '../shared/vitals.js';
import { unlessAborted } from './unless-aborted.js';

export interface WorkerEvents {
  notice(notice: Notice): void;
  /** The worker ended, and not by `terminate`. */
  died(error: TwinloopError): void;
  /** A first call was made, or one was answered. `waits` says whether any is open now. */
  calls?(waits: boolean): void;
}

type ArgumentsOf<Method> = Method extends (...args: infer Arguments) => unknown ? Arguments : never;
type ResultOf<Method> = Method extends (...args: never) => infer Result ? Awaited<Result> : never;

/** Browsers blur their clocks by less than this. */
const CLOCK_SLACK_MS = 2;
const CLOCK_READINGS = 3;

const ENTRY_CALL = { game: 'defineGame()', render: 'defineRenderer()' };

/** The page's end of one worker. None of its calls stays pending once the worker is gone. */
export class WorkerClient<Control extends WorkerControl> {
  /** Whether the worker has said hello. */
  greeted = false;
  private readonly worker: Worker;
  private readonly pending = new Map<number, { resolve(result: never): void; reject(error: TwinloopError): void }>();
  private lastId = 0;
  private readonly ended = new AbortController();
  private readonly hello: Promise<void>;

  constructor(
    private readonly side: Side,
    create: () => Worker,
    private readonly events: WorkerEvents,
  ) {
    this.worker = spawn(side, create);
    const { signal } = this.ended;
    const hello = new Promise<void>((resolve) => {
      const onMessage = ({ data }: MessageEvent<Answer | Notice | undefined>) => {
        if (data?.twinloop === 'hello') resolve(this.greet(data));
        else if (data?.twinloop === 'answer') this.onAnswer(data);
        else if (data?.twinloop === 'closed') this.onClosed();
        else if (data?.twinloop) events.notice(data);
      };
      this.worker.addEventListener('message', onMessage, { signal });
    });
    this.hello = unlessAborted(hello, signal);
    this.worker.addEventListener('error', (event) => this.die(loadError(side, event)), { signal });
  }

  /** Makes a call once the worker listens, and turns what it throws back into a coded error. */
  async call<Name extends keyof Control & string>(
    name: Name,
    ...args: ArgumentsOf<Control[Name]>
  ): Promise<ResultOf<Control[Name]>> {
    // Posted in this very task where possible, so that the caller may change its arguments afterwards.
    if (!this.greeted) await this.hello;
    this.ended.signal.throwIfAborted();
    const id = ++this.lastId;
    postValues(this.worker, { twinloop: 'call', id, name, args } satisfies Call, args);
    if (this.pending.size === 0) this.events.calls?.(true);
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  /** How far the worker's clock is behind the page's. It is 0 unless the two are certain to disagree. */
  async measureClockShift(this: WorkerClient<WorkerControl>): Promise<number> {
    await this.hello;
    let least = -Infinity;
    let most = Infinity;
    // A slow answer could hide the drift of days, which a new worker's clock does not have.
    for (let reading = 0; reading < CLOCK_READINGS && most - least > 2 * CLOCK_SLACK_MS; reading++) {
      const asked = now();
      const told = await this.call('now');
      least = Math.max(least, asked - told);
      most = Math.min(most, now() - told);
    }
    return least > CLOCK_SLACK_MS || most < -CLOCK_SLACK_MS ? (least + most) / 2 : 0;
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
    for (const { reject } of this.pending.values()) reject(reason);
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

  private onAnswer({ id, result, report }: Answer): void {
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (report) call?.reject(fromReport(report));
    else call?.resolve(result as never);
    this.events.calls?.(this.pending.size > 0);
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
