import type { TrialPage } from '../protocol.js';

/** Makes this file a contender that times itself, for work that is not a frame. It should take `frames` samples. */
export function defineTrial(trial: TrialPage['trial']): void {
  globalThis.contender = { trial };
}
