import { listNames, show } from './check.js';
import { TwinloopError } from './errors.js';

/** Calls, or reads, the member at `path` of what a worker's set-up returned. `whose` names that worker in errors. */
export function callMember(whose: string, api: unknown, path: string[], args: unknown[]): unknown {
  let owner: unknown;
  let member = api;
  for (const name of path) {
    owner = member;
    if (!(name in Object(owner))) {
      const known = listNames(Object.keys(Object(owner)), String);
      throw new TwinloopError(
        'INVALID_ARGUMENT',
        `the ${whose}'s API has no ${show(path.join('.'))}. It offers ${known}.`,
      );
    }
    member = Object(owner)[name];
  }
  return typeof member === 'function' ? member.apply(owner, args) : member;
}
