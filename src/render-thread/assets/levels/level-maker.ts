import type { ModelData } from '../../../shared/assets/model-data.js';
import { type ModelArray, replaceArrays } from '../../../shared/assets/stored-model.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { ProxyContext } from '../../core/proxy.js';
import type { MadeLevels } from './model-levels.js';

/** Long enough for a game that loads its models one after another. */
const IDLE_MILLISECONDS = 3000;
/** A worker that dies tells nobody. The largest model takes a fraction of this. */
const SILENT_SECONDS = 120;
/** How many array elements are copied between two frames: about a millisecond's work. */
const SLICE_LENGTH = 2 ** 19;

/** Has levels made, one model at a time, in a worker that lives while there is work. */
export class LevelMaker {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private hasFailed = false;

  constructor(private readonly context: ProxyContext) {}

  /** Gives nothing if it fails or is aborted. `data` is not read after an abort. */
  make(data: ModelData, blends: readonly boolean[], signal: AbortSignal): Promise<MadeLevels | undefined> {
    const made = this.queue
      .then(() => this.run(data, blends, signal))
      .catch((thrown) => {
        this.stop();
        if (signal.aborted || this.hasFailed) return undefined;
        this.hasFailed = true;
        const problem = `the levels of detail of model "${data.name}" could not be made (${thrown})`;
        this.context.report(new TwinloopError('WORKER_LOAD_FAILED', `${problem}, so it is drawn in full.`));
        return undefined;
      });
    // Not `made` itself, which would keep the last levels alive.
    this.queue = made.then(() => {});
    return made;
  }

  dispose(): void {
    this.stop();
  }

  private async run(data: ModelData, blends: readonly boolean[], signal: AbortSignal): Promise<MadeLevels> {
    const { copy, transfer } = await copyOut(data, signal);
    clearTimeout(this.timer);
    this.worker ??= new Worker(new URL('./level-worker.js', import.meta.url), { type: 'module' });
    const { worker } = this;
    const made = await new Promise<MadeLevels>((resolve, reject) => {
      signal.onabort = reject;
      this.timer = setTimeout(reject, SILENT_SECONDS * 1000, `its worker was silent for ${SILENT_SECONDS} seconds`);
      worker.onmessage = ({ data: reply }) => (typeof reply === 'string' ? reject(reply) : resolve(reply));
      worker.onmessageerror = () => reject('there was no memory to receive them');
      worker.onerror = (event) => {
        event.preventDefault();
        reject(event.message || 'its worker did not load: check the connection, and the COEP header of its script');
      };
      worker.postMessage([copy, blends], transfer);
    });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
    return made;
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.worker?.terminate();
    this.worker = undefined;
  }
}

export const createLevelMaker = (context: ProxyContext) => new LevelMaker(context);

/** Views of the heap cannot be posted. Frames go on while a large model is copied. */
async function copyOut(data: ModelData, signal: AbortSignal) {
  signal.throwIfAborted();
  const pairs: [from: ModelArray, to: ModelArray][] = [];
  const copy = replaceArrays(data, (from) => {
    const to = new (from.constructor as new (length: number) => ModelArray)(from.length);
    pairs.push([from, to]);
    return to;
  });
  let copied = 0;
  for (const [from, to] of pairs) {
    for (let start = 0; start < from.length; start += SLICE_LENGTH) {
      to.set(from.subarray(start, start + SLICE_LENGTH), start);
      copied += Math.min(from.length - start, SLICE_LENGTH);
      if (copied < SLICE_LENGTH) continue;
      copied = 0;
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    }
  }
  return { copy, transfer: pairs.flatMap(([, { buffer }]) => (buffer.byteLength < 2 ** 14 ? [] : [buffer])) };
}
