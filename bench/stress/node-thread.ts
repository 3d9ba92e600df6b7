import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Thread } from './rig.js';

/** Starts a stress worker in Node. It imports the module at the URL `preload` first, if one is given. */
export function spawnNodeThread(preload?: string): Thread {
  const worker = new Worker(new URL('./node-worker.js', import.meta.url), { workerData: preload, execArgv: [] });
  return {
    endpoint: nodeEndpoint(worker),
    failed: new Promise((_resolve, reject) => worker.on('error', reject)),
    terminate: () => worker.terminate(),
  };
}
