import { holdsPattern, writePattern } from '../../stress/pattern.js';

/** A browser's clock is coarser than one handoff, so a sample is the mean of this many, each timed alone. */
export const BATCH = 32;
const MARKS = 16;

/** The first payload of a batch is written and checked whole, and the rest at evenly spread words. */
export function writePayload(words: Int32Array, number: number): void {
  if (number % BATCH === 0) writePattern(words, 0, words.byteLength, number);
  else for (let mark = 0; mark < MARKS; mark++) words[markAt(words, mark)] = number;
}

export function holdsPayload(words: Int32Array, bytes: number, number: number): boolean {
  if (words.length !== wordsIn(bytes)) return false;
  if (number % BATCH === 0) return holdsPattern(words, 0, words.byteLength, number);
  for (let mark = 0; mark < MARKS; mark++) if (words[markAt(words, mark)] !== number) return false;
  return true;
}

export function wordsIn(bytes: number): number {
  return Math.ceil(bytes / 4);
}

function markAt(words: Int32Array, mark: number): number {
  return Math.floor(((words.length - 1) * mark) / (MARKS - 1));
}
