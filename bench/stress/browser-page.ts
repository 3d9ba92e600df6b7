import { spawnBrowserThread } from './browser-thread.js';
import { type StressOptions, type StressResult, stress } from './stress.js';

declare global {
  var runStress: (options: StressOptions) => Promise<StressResult>;
}

globalThis.runStress = (options) => stress(spawnBrowserThread, options);
