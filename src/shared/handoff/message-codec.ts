import { Decoder, Encoder } from '@msgpack/msgpack';
import type { HeapViews } from '../heap-views.js';

/** The payload of a create command. */
export type Creation = [proxyName: string, description: unknown];

const encoder = new Encoder({ ignoreUndefined: true });
const decoder = new Decoder();

/** Encodes plain data. The bytes are valid until the next call. */
export function encodeMessage(value: unknown): Uint8Array {
  return encoder.encodeSharedRef(value);
}

export function decodeMessage(heap: HeapViews, pointer: number, bytes: number): unknown {
  // A copy, because TextDecoder refuses shared memory, and decoded byte arrays outlive the command.
  return decoder.decode(heap.u8.slice(pointer, pointer + bytes));
}
