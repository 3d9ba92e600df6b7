/** Stable names for what can go wrong. docs/errors.md gives the remedy for each. */
export type ErrorCode =
  | 'ASSET_FETCH_FAILED'
  | 'ASSET_INVALID'
  | 'ASSET_UNSUPPORTED'
  | 'ASSET_MISSING_PART'
  | 'ABORTED'
  | 'DISPOSED'
  | 'GAME_ERROR'
  | 'HEAP_FULL'
  | 'INVALID_ARGUMENT'
  | 'INVALID_STATE'
  | 'LIMIT_REACHED'
  | 'NO_WEBGL2'
  | 'NOT_ISOLATED'
  | 'PROXY_FAILED'
  | 'RENDERER_FAILED'
  | 'SETUP_FAILED'
  | 'SHADER_FAILED'
  | 'START_TIMEOUT'
  | 'UNKNOWN_PROXY'
  | 'WORKER_DIED'
  | 'WORKER_HUNG'
  | 'WORKER_LOAD_FAILED';

/** The one error class of the library. It keeps its code and stack across threads. */
export class TwinloopError extends Error {
  override readonly name = 'TwinloopError';

  constructor(
    readonly code: ErrorCode,
    readonly detail: string,
    options?: ErrorOptions,
  ) {
    super(`${code}: ${detail}`, options);
  }
}

/** An error as plain data, because structured cloning drops an error's class and fields. */
export interface ErrorReport {
  code: ErrorCode;
  detail: string;
  stack: string | undefined;
}

/** Describes anything thrown. A `TwinloopError` keeps its own code; the rest gets `code`, and `context` before it. */
export function toReport(thrown: unknown, code: ErrorCode, context: string): ErrorReport {
  if (thrown instanceof TwinloopError) return { code: thrown.code, detail: thrown.detail, stack: thrown.stack };
  return { code, detail: `${context}: ${String(thrown)}`, stack: thrown instanceof Error ? thrown.stack : undefined };
}

export function fromReport({ code, detail, stack }: ErrorReport): TwinloopError {
  const error = new TwinloopError(code, detail);
  if (stack) error.stack = stack;
  return error;
}
