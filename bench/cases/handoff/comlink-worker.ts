import { expose, transfer } from 'comlink';
import { holdsPayload } from './payload.js';

let held: Int32Array;

const calls = {
  take(words: Int32Array): void {
    held = words;
  },
  verify: (bytes: number, number: number) => holdsPayload(held, bytes, number),
  giveBack: () => transfer(held, [held.buffer]),
};

export type ComlinkWorker = typeof calls;

expose(calls);
