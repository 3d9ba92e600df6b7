import type { LineBreaker } from 'linebreak';
import { split } from './segments.js';

/** Scripts that put no spaces between words. Unicode's rules leave them to a dictionary. */
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{2,}/gu;
/** Marks of those scripts that belong to the word before them. */
const TRAILING = /^[\p{P}ฯๆຯໆ]/u;

let Breaker: typeof LineBreaker;

/** Downloads Unicode's line breaking algorithm (UAX #14) and its tables. */
export async function loadBreakRules(): Promise<void> {
  Breaker = (await import('linebreak')).LineBreaker;
}

/** Cuts a paragraph wherever a line may break. A piece keeps the spaces that follow it. */
export function breakablePieces(text: string): string[] {
  const ends = new Set(Array.from(new Breaker(text), ({ position }) => position));
  for (const { 0: run, index } of text.matchAll(UNSPACED)) {
    let start = index;
    for (const word of split(run, 'word')) {
      if (start > index && !TRAILING.test(word)) ends.add(start);
      start += word.length;
    }
  }
  return [...ends].sort((a, b) => a - b).map((end, index, all) => text.slice(all[index - 1], end));
}
