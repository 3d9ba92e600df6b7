import { transfer, wrap } from 'comlink';
import type { ComlinkWorker } from './comlink-worker.js';
import type { Courier } from './courier.js';
import { wordsIn } from './payload.js';

export function createComlinkCourier(bytes: number, transfers: boolean): Courier {
  const worker = wrap<ComlinkWorker>(new Worker(new URL('./comlink-worker.ts', import.meta.url), { type: 'module' }));
  let words: Int32Array = new Int32Array(wordsIn(bytes));
  return {
    note: transfers ? "the buffer's way back is not timed" : 'copies the payload, as comlink does by default',
    open: () => words,
    deliver: () => worker.take(transfers ? transfer(words, [words.buffer]) : words),
    async verify(number) {
      const whole = await worker.verify(bytes, number);
      if (transfers) words = await worker.giveBack();
      return whole;
    },
  };
}
