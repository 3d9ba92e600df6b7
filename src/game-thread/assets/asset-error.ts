import { type ErrorCode, TwinloopError } from '../../shared/errors.js';
import { MEGABYTE } from '../../shared/heap.js';

/** The error for an asset that is at fault. `fault` goes on from its name. */
export function assetError(name: string, fault: string, code: ErrorCode = 'ASSET_INVALID'): TwinloopError {
  return new TwinloopError(code, `${name} ${fault}`);
}

export function abortedError(signal: AbortSignal | undefined): TwinloopError {
  return new TwinloopError('ABORTED', 'the load was aborted by its signal.', { cause: signal?.reason });
}

/** Refuses an asset that takes `bytes` in the state that `what` names. `sizeLimit` is in megabytes. */
export function checkSize(what: string, bytes: number, sizeLimit: number): void {
  if (bytes <= sizeLimit * MEGABYTE) return;
  const size = `${+(bytes / MEGABYTE).toFixed(2)} MB or more, and the limit is ${+sizeLimit.toFixed(2)} MB`;
  throw assetError(what, `takes ${size}. Make it smaller, or raise the sizeLimit option.`, 'LIMIT_REACHED');
}
