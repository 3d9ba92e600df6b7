import { TwinloopError } from '../../../shared/errors.js';
import { ID_INDEX_MASK } from '../../../shared/handoff/transport.js';

/** Hands out ids at once. A reused index gets a new generation, so a stale id never names a new component. */
export class IdPool {
  private nextIndex = 1;
  private readonly freed: number[] = [];

  take(): number {
    const freed = this.freed.pop();
    if (freed !== undefined) return (freed + ID_INDEX_MASK + 1) >>> 0;
    if (this.nextIndex > ID_INDEX_MASK) {
      throw new TwinloopError('LIMIT_REACHED', `a world holds at most ${ID_INDEX_MASK} components. Remove some first.`);
    }
    return this.nextIndex++;
  }

  free(id: number): void {
    this.freed.push(id);
  }
}
