import { abortedError } from './asset-error.js';
import type { LoadProgress } from './download.js';
import type { ParseControls } from './gltf/gltf-file.js';

export interface LoadControls {
  /** Ends this call with `ABORTED`. The work stops when no other call waits for it. */
  signal?: AbortSignal;
  onProgress?(progress: LoadProgress): void;
}

interface Load<Value> {
  result: Promise<Value>;
  controller: AbortController;
  taken?: boolean;
  callers: Set<(progress: LoadProgress) => void>;
}

/** Loads that are under way. Calls with one key share one, and each can leave it. */
export class SharedLoads<Value> {
  private readonly loads = new Map<unknown, Load<Value>>();

  /** `discard` gets a value that was finished just as its last caller left. */
  constructor(private readonly discard?: (value: Value) => void) {}

  async join(key: unknown, controls: LoadControls, start: (controls: ParseControls) => Promise<Value>): Promise<Value> {
    const { signal, onProgress } = controls;
    if (signal?.aborted) throw abortedError(signal);
    const load = this.loads.get(key) ?? this.begin(start);
    this.loads.set(key, load);

    let fail: (error: unknown) => void;
    const abort = () => fail(abortedError(signal));
    const caller = (progress: LoadProgress) => {
      try {
        onProgress?.(progress);
      } catch (error) {
        fail(error);
      }
    };
    try {
      const value = await new Promise<Value>((resolve, reject) => {
        fail = reject;
        load.callers.add(caller);
        signal?.addEventListener('abort', abort);
        load.result.then(resolve, reject);
      });
      load.taken = true;
      return value;
    } finally {
      signal?.removeEventListener('abort', abort);
      load.callers.delete(caller);
      if (load.callers.size === 0) {
        this.loads.delete(key);
        load.controller.abort();
        if (!load.taken) load.result.then(this.discard).catch(() => {});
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
