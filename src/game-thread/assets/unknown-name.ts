import { listNames, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';

const NEAREST_COUNT = 3;
/** Names are compared by this many characters at most. */
const COMPARED_LENGTH = 48;

/** The error for a name that `owner` lacks. It gives the nearest of the `known` ones first, since a long list is cut. */
export function unknownName(owner: string, kind: string, asked: unknown, known: readonly string[]): TwinloopError {
  const names = [...new Set(known)].filter(Boolean);
  let message = `${owner} has no ${kind} ${show(asked)}. `;
  if (typeof asked === 'string' && names.length > NEAREST_COUNT) {
    const ranked = names.map((name) => ({ name, distance: distanceBetween(asked, name) }));
    ranked.sort((one, other) => one.distance - other.distance);
    message += `The nearest are ${listNames(ranked.slice(0, NEAREST_COUNT).map(({ name }) => name))}. `;
  }
  message += names.length > 0 ? `Its ${kind}s are ${listNames(names)}.` : 'It has none.';
  return new TwinloopError('INVALID_ARGUMENT', message);
}

/** An edit distance in which case is free and a character left out is cheap, so that "run" finds "Running_A". */
function distanceBetween(asked: string, known: string): number {
  const [from, to] = [asked, known].map((name) => name.toLowerCase().slice(-COMPARED_LENGTH));
  const omission = 0.2;
  let row = Array.from({ length: to.length + 1 }, (_, length) => length * omission);
  for (let index = 0; index < from.length; index++) {
    const next = [index + 1];
    for (let at = 0; at < to.length; at++) {
      next.push(Math.min(row[at] + Number(from[index] !== to[at]), row[at + 1] + 1, next[at] + omission));
    }
    row = next;
  }
  return row[to.length] - Number(to.includes(from));
}
