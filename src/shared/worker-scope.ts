import { now, shiftClock } from './clock.js';
import { type ErrorCode, TwinloopError, toReport } from './errors.js';
import type { Answer, Call, Notice, Signal, WorkerControl, WorkerStart } from './protocol.js';
import { Tracer } from './trace.js';
import { postValues } from './transfer.js';
import { type Side, Vitals } from './vitals.js';
import { BEAT_MS, Watchdog } from './watchdog.js';

/** What a worker's own side adds to the part that both workers share. */
export interface WorkerHost<Control> {
  control: Omit<Control, keyof WorkerControl>;
  signal(signal: Signal): void;
  /** An exception or a rejection that nothing caught. */
  uncaught(thrown: unknown): void;
}

type Methods = Record<string, (...args: unknown[]) => unknown>;

const FAILED_CALL: Record<Side, [ErrorCode, string]> = {
  game: ['GAME_ERROR', 'game code threw'],
  render: ['RENDERER_FAILED', 'the render worker threw'],
};

const RAN_TWICE =
  'which WebKit does when a lazily loaded chunk imports it. Add twinloop() from "twinloop/vite" to your Vite plugins, ' +
  'or make the script one line that imports the rest, in a chunk of its own.';

export function inWorker(): boolean {
  return 'DedicatedWorkerGlobalScope' in globalThis;
}

/** A worker's end of its conversation with the page. */
export class WorkerScope {
  readonly tracer = new Tracer();
  private vitals: Vitals | undefined;
  private watchdog: Watchdog | undefined;

  constructor(private readonly side: Side) {
    // On the global object, because a second run of the script has a second copy of this module.
    const mark = Symbol.for(`twinloop ${side} worker`);
    if (mark in globalThis) {
      const error = new TwinloopError('WORKER_LOAD_FAILED', `the ${side} worker's script ran twice, ${RAN_TWICE}`);
      this.notify({ twinloop: 'fatal', report: toReport(error, error.code, '') });
      throw error;
    }
    Object.assign(globalThis, { [mark]: true });
  }

  notify(notice: Notice): void {
    postMessage(notice);
  }

  /** Sets the clock by the page's, and starts the heartbeat. */
  start({ vitals: buffer, clockShift }: Pick<WorkerStart, 'vitals' | 'clockShift'>): Vitals {
    shiftClock(clockShift);
    const vitals = new Vitals(buffer);
    const watchdog = new Watchdog(vitals, this.side, () => this.notify({ twinloop: 'peerHung' }));
    setInterval(() => watchdog.beat(), BEAT_MS);
    this.vitals = vitals;
    this.watchdog = watchdog;
    return vitals;
  }

  /** Listens to the page, then says hello. The page waits for that, since messages to a loading module are lost. */
  serve<Control>(host: WorkerHost<Control>): void {
    const common: WorkerControl = {
      watch: (hangSeconds) => this.watchdog?.watch(hangSeconds),
      now,
      startTrace: () => this.tracer.start(),
      stopTrace: () => this.tracer.stop(),
    };
    const control = { ...common, ...host.control } as unknown as Methods;
    addEventListener('message', ({ data }) => {
      if (data?.twinloop === 'call') this.answer(control, data);
      else if (data?.twinloop) host.signal(data);
    });
    addEventListener('error', (event) => {
      event.preventDefault();
      host.uncaught(event.error ?? event.message);
    });
    addEventListener('unhandledrejection', (event) => {
      event.preventDefault();
      host.uncaught(event.reason);
    });
    this.greet();
  }

  /** Says hello while holding a lock, whose release tells the page of this worker's end. */
  private async greet(): Promise<void> {
    const hello = (lock?: string) => this.notify({ twinloop: 'hello', side: this.side, lock });
    try {
      const lock = `twinloop-${crypto.randomUUID()}`;
      await navigator.locks.request(lock, () => new Promise(() => hello(lock)));
    } catch {
      // Plain HTTP has no locks, and blocked cookies refuse them. Any end but `close` is then taken for a hang.
      const { close } = globalThis;
      globalThis.close = () => {
        this.notify({ twinloop: 'closed' });
        close();
      };
      hello();
    }
  }

  private async answer(control: Methods, { id, name, args }: Call): Promise<void> {
    const post = (outcome: Pick<Answer, 'result' | 'report'>) => {
      const { vitals, side } = this;
      if (vitals?.transport === 'copy') this.notify({ twinloop: 'vitals', report: vitals.report(side) });
      postValues(self, { twinloop: 'answer', id, ...outcome } satisfies Answer, [outcome.result]);
    };
    try {
      post({ result: await control[name](...args) });
    } catch (thrown) {
      post({ report: toReport(thrown, ...FAILED_CALL[this.side]) });
    }
  }
}
