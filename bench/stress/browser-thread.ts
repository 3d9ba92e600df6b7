import type { Thread } from './rig.js';

export function spawnBrowserThread(): Thread {
  const worker = new Worker(new URL('./browser-worker.ts', import.meta.url), { type: 'module' });
  return {
    endpoint: worker,
    failed: new Promise((_resolve, reject) => {
      worker.onerror = ({ message }) => reject(new Error(`A stress worker failed. ${message ?? ''}`));
    }),
    terminate: () => worker.terminate(),
  };
}
