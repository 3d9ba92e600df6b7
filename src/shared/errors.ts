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
  | 'UNSUPPORTED_BROWSER'
  | 'WORKER_DIED'
  | 'WORKER_HUNG'
  | 'WORKER_LOAD_FAILED';

/** A few lines. Names and values come from users and their files, and may be of any length. */
const MAX_DETAIL_LENGTH = 600;

/** The one error class of the library. It keeps its code and stack across threads. */
export class TwinloopError extends Error {
  override readonly name = 'TwinloopError';
  /** The message without the code. */
  readonly detail: string;

  constructor(
    readonly code: ErrorCode,
    detail: string,
    options?: ErrorOptions,
  ) {
    const short = shorten(detail, MAX_DETAIL_LENGTH);
    super(`${code}: ${short}`, options);
    this.detail = short;
  }
}

/** Cuts the middle out of a text that is longer than `length`. A message starts with its cause and ends with its remedy. */
export function shorten(text: string, length: number): string {
  const kept = (length - 1) >> 1;
  return text.length > length ? `${text.slice(0, kept)}…${text.slice(-kept)}` : text;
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
  const detail = shorten(`${context}: ${toText(thrown)}`, MAX_DETAIL_LENGTH);
  return { code, detail, stack: thrown instanceof Error ? thrown.stack : undefined };
}

/** `String` throws for an object with no prototype, which would hide the error that is being reported. */
function toText(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return 'an object';
  }
}

export function fromReport({ code, detail, stack }: ErrorReport): TwinloopError {
  const error = new TwinloopError(code, detail);
  if (stack) error.stack = stack;
  return error;
}
