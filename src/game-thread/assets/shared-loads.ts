import { TwinloopError } from '../../shared/errors.js';
import type { LoadProgress } from './download.js';
import type { ParseControls } from './gltf/parse-gltf.js';

export interface LoadControls {
  /** Ends this call with `ABORTED`. The work stops when no other call waits for it. */
  signal?: AbortSignal;
  onProgress?(progress: LoadProgress): void;
}

interface Load<Value> {
  result: Promise<Value>;
  controller: AbortController;
  callers: Set<(progress: LoadProgress) => void>;
}

/** Loads that are under way. Calls with one key share one, and each can leave it. */
export class SharedLoads<Value> {
  private readonly loads = new Map<unknown, Load<Value>>();

  async join(key: unknown, controls: LoadControls, start: (controls: ParseControls) => Promise<Value>): Promise<Value> {
    const { signal, onProgress } = controls;
    const aborted = () =>
      new TwinloopError('ABORTED', 'the load was aborted by its signal.', { cause: signal?.reason });
    if (signal?.aborted) throw aborted();
    const load = this.loads.get(key) ?? this.begin(start);
    this.loads.set(key, load);

    let fail: (error: unknown) => void;
    const abort = () => fail(aborted());
    const caller = (progress: LoadProgress) => {
      try {
        onProgress?.(progress);
      } catch (error) {
        fail(error);
      }
    };
    try {
      return await new Promise((resolve, reject) => {
        fail = reject;
        load.callers.add(caller);
        signal?.addEventListener('abort', abort);
        load.result.then(resolve, reject);
      });
    } finally {
      signal?.removeEventListener('abort', abort);
      load.callers.delete(caller);
      if (load.callers.size === 0) {
        this.loads.delete(key);
        load.controller.abort();
      }
    }
  }

  private begin(start: (controls: ParseControls) => Promise<Value>): Load<Value> {
    const controller = new AbortController();
    const callers: Load<Value>['callers'] = new Set();
    const onProgress = (progress: LoadProgress) => {
      for (const caller of callers) caller(progress);
    };
    return { controller, callers, result: start({ signal: controller.signal, onProgress }) };
  }
}
