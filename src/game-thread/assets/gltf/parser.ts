import { type ErrorCode, type ErrorReport, fromReport, TwinloopError } from '../../../shared/errors.js';
import type { LoadProgress } from '../download.js';
import { StallTimer } from '../stall-timer.js';
import type { ParseControls, ParseRequest } from './gltf-file.js';
import type { ParsedModel } from './parse-gltf.js';

/** With no request, it aborts the one of that id. */
export interface ParserOrder {
  id: number;
  request?: ParseRequest;
}

export interface ParserReply {
  id: number;
  progress?: LoadProgress;
  /** Whether the worker has begun a step of this job that cannot be interrupted. Any later reply ends that. */
  busy?: boolean;
  model?: ParsedModel;
  error?: ErrorReport;
}

interface Job {
  request: ParseRequest;
  resolve(model: ParsedModel): void;
  reject(error: unknown): void;
  onProgress: ParseControls['onProgress'];
}

/** Long enough for a game that loads its models one after another. */
const IDLE_MILLISECONDS = 3000;
/** A worker that dies tells nobody. One that lives sends a heartbeat well before this. */
const SILENT_SECONDS = 90;

/**
 * Parses glTF in a worker of its own, which lives while there is work. Neither a decoder nor `JSON.parse` can be
 * paused, so on the game thread a large file would stall ticks. Node has no ticks of its own, and parses in place.
 */
export class Parser {
  private worker: Worker | undefined;
  private readonly jobs = new Map<number, Job>();
  private nextId = 0;
  private busyWith: number | undefined;
  private idleTimer: number | undefined;
  private silence: StallTimer | undefined;

  async parse(request: ParseRequest, controls: ParseControls): Promise<ParsedModel> {
    if (typeof Worker === 'undefined') {
      return (await import('./parse-gltf.js')).parseGltf(request, controls, { loadDraco: loadDracoInNode });
    }
    const { signal, onProgress } = controls;
    const id = this.nextId++;
    clearTimeout(this.idleTimer);
    try {
      return await new Promise((resolve, reject) => {
        this.jobs.set(id, { request, resolve, reject, onProgress });
        this.send({ id, request });
        signal.addEventListener('abort', () => {
          reject(signal.reason);
          if (!this.jobs.delete(id)) return;
          this.worker?.postMessage({ id } satisfies ParserOrder);
          this.stopAbortedWork();
        });
      });
    } finally {
      this.jobs.delete(id);
      clearTimeout(this.idleTimer);
      if (this.jobs.size === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
    }
  }

  private send(order: ParserOrder): void {
    this.worker ??= this.start();
    this.worker.postMessage(order);
  }

  /** A busy worker reads no message, so it is replaced, and the other jobs start again. */
  private stopAbortedWork(): void {
    if (this.busyWith === undefined || this.jobs.has(this.busyWith)) return;
    this.stop();
    for (const [id, { request }] of this.jobs) this.send({ id, request });
  }

  private start(): Worker {
    const worker = new Worker(new URL('./parser-worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data: { id, progress, busy, model, error } }: MessageEvent<ParserReply>) => {
      const job = this.jobs.get(id);
      this.silence?.reset();
      this.busyWith = busy ? id : undefined;
      if (progress) job?.onProgress(progress);
      if (model) job?.resolve(model);
      if (error) job?.reject(fromReport(error));
      this.stopAbortedWork();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const cause = event.message || 'check the connection, and that its script is served with the COEP header';
      this.fail('WORKER_LOAD_FAILED', `failed: ${cause}`);
    };
    worker.onmessageerror = () => this.fail('WORKER_DIED', 'sent a model that there was no memory to receive');
    this.silence = new StallTimer(SILENT_SECONDS, () =>
      this.fail('WORKER_DIED', `has not answered for ${SILENT_SECONDS} seconds. It may be out of memory`),
    );
    return worker;
  }

  private fail(code: ErrorCode, fault: string): void {
    this.stop();
    const error = new TwinloopError(code, `the worker that parses models ${fault}.`);
    for (const job of this.jobs.values()) job.reject(error);
  }

  private stop(): void {
    this.silence?.stop();
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = this.busyWith = undefined;
  }
}

let draco: Promise<unknown> | undefined;

async function loadDracoInNode(): Promise<unknown> {
  // In a variable, so that bundlers leave Node's build of the decoder alone.
  const name = 'draco3dgltf/draco_decoder_gltf_nodejs.js';
  draco ??= import(/* @vite-ignore */ /* webpackIgnore: true */ name).then((module) => module.default());
  return draco;
}
