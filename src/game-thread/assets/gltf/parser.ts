import { type ErrorReport, fromReport, TwinloopError } from '../../../shared/errors.js';
import type { LoadProgress } from '../download.js';
import type { ParseControls, ParsedModel, ParseRequest } from './parse-gltf.js';

/** With no request, it aborts the one of that id. */
export interface ParserOrder {
  id: number;
  request?: ParseRequest;
}

export interface ParserReply {
  id: number;
  progress?: LoadProgress;
  model?: ParsedModel;
  error?: ErrorReport;
}

interface Job {
  resolve(model: ParsedModel): void;
  reject(error: unknown): void;
  onProgress: ParseControls['onProgress'];
}

/** Long enough for a game that loads its models one after another. */
const IDLE_MILLISECONDS = 3000;

/**
 * Parses glTF in a worker of its own, which lives while there is work. Neither a decoder nor `JSON.parse` can be
 * paused, so on the game thread a large file would stall ticks. Node has no ticks of its own, and parses in place.
 */
export class Parser {
  private worker: Worker | undefined;
  private readonly jobs = new Map<number, Job>();
  private nextId = 0;
  private idleTimer: number | undefined;

  async parse(request: ParseRequest, controls: ParseControls): Promise<ParsedModel> {
    if (typeof Worker === 'undefined')
      return (await import('./parse-gltf.js')).parseGltf(request, controls, loadDracoInNode);
    const id = this.nextId++;
    clearTimeout(this.idleTimer);
    this.worker ??= this.start();
    try {
      return await new Promise((resolve, reject) => {
        this.jobs.set(id, { resolve, reject, onProgress: controls.onProgress });
        this.worker?.postMessage({ id, request } satisfies ParserOrder);
        controls.signal.addEventListener('abort', () => {
          this.worker?.postMessage({ id } satisfies ParserOrder);
          reject(controls.signal.reason);
        });
      });
    } finally {
      this.jobs.delete(id);
      if (this.jobs.size === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
    }
  }

  private start(): Worker {
    const worker = new Worker(new URL('./parser-worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data: { id, progress, model, error } }: MessageEvent<ParserReply>) => {
      const job = this.jobs.get(id);
      if (progress) job?.onProgress(progress);
      if (model) job?.resolve(model);
      if (error) job?.reject(fromReport(error));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop();
      const cause = event.message || 'check the connection, and that its script is served with the COEP header';
      const error = new TwinloopError('WORKER_LOAD_FAILED', `the worker that parses models failed: ${cause}.`);
      for (const job of this.jobs.values()) job.reject(error);
    };
    return worker;
  }

  private stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}

let draco: Promise<unknown> | undefined;

async function loadDracoInNode(): Promise<unknown> {
  // In a variable, so that bundlers leave Node's build of the decoder alone.
  const name = 'draco3dgltf/draco_decoder_gltf_nodejs.js';
  draco ??= import(/* @vite-ignore */ /* webpackIgnore: true */ name).then((module) => module.default());
  return draco;
}
