import { TwinloopError } from './errors.js';

const marked = new WeakMap<object, Transferable[]>();

/** Marks `transferables` to be moved, not copied, when `value` is an argument or the result of a call. */
export function transfer<Value extends object>(value: Value, transferables: Transferable[]): Value {
  marked.set(value, transferables);
  return value;
}

/** Posts a message that holds `values`, and moves what `transfer` has marked in them. */
export function postValues(
  port: { postMessage(message: unknown, transfer: Transferable[]): void },
  message: unknown,
  values: unknown[],
): void {
  const moved = values.flatMap((value) => marked.get(value as object) ?? []);
  try {
    port.postMessage(message, moved);
  } catch (cause) {
    const detail = `an argument or a result cannot be sent between threads: ${cause}`;
    throw new TwinloopError('INVALID_ARGUMENT', detail, { cause });
  }
}
