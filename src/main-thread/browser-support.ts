import { checkSupport } from '../shared/check.js';

/** A module with one function type, which takes a `v128`. */
const SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];

/** Refuses a browser that is too old before a worker fails in it, where the failure would look like the game's. */
export function checkBrowser(): void {
  checkSupport('WebAssembly with SIMD', globalThis.WebAssembly?.validate(new Uint8Array(SIMD_MODULE)));
  // The newest built-in that every app needs. No browser has it and lacks module workers.
  checkSupport('Array.prototype.toSpliced', Array.prototype.toSpliced);
}
