import { MEASURE } from '../../../../shared/particles/gpu/effect.js';
import type { Births } from '../../effect/module.js';
import { AGE_MARGIN } from '../../plan/aging.js';
import type { Lifespan } from '../../plan/lifespan.js';

/** Lives of more ticks than this are left to the GPU's own count. */
const MAX_SCHEDULED_TICKS = 2 ** 14;

/** How many ticks after its birth no particle is left, or `Infinity`. */
export function ticksToOutlive({ longest }: Lifespan, dt: number): number {
  const ticks = Math.ceil(longest / dt) + 2;
  return ticks <= MAX_SCHEDULED_TICKS ? ticks : Infinity;
}

/**
 * What the game thread knows of particles that it cannot see. Births and lifetimes say how many there should be, and
 * which are surely dead. The GPU's count, which comes late, corrects both.
 */
export class Census {
  /** Births so far, and how many of the first are surely dead. */
  born = 0;
  buried = 0;
  /** By lifetimes alone: the living, and those that were born and died in this tick. */
  expected = 0;
  births = 0;
  deaths = 0;
  private correction = 0;
  private tick = 0;
  private lastDeath = 0;
  /** Rings by tick: `born` at its start, and the change in the deaths a tick. Empty if lives have no known end. */
  private readonly bornBefore: Float64Array;
  private readonly deathChanges: Float64Array;

  constructor(
    private readonly lifespan: Lifespan,
    private readonly dt: number,
  ) {
    const ticks = ticksToOutlive(lifespan, dt);
    this.bornBefore = new Float64Array(ticks < Infinity ? ticks : 0);
    this.deathChanges = new Float64Array(ticks < Infinity ? ticks + 2 : 0);
  }

  get count(): number {
    return Math.max(Math.round(this.expected + this.correction), 0);
  }

  /** The count that births are refused by. It does not depend on when the GPU answers, unless that alone can tell. */
  get foreseen(): number {
    return this.bornBefore.length > 0 ? Math.round(this.expected) : this.count;
  }

  /** Whether every life has run out. */
  get hasExpired(): boolean {
    return this.bornBefore.length > 0 && this.tick >= this.lastDeath;
  }

  advance(): void {
    const { bornBefore, deathChanges } = this;
    const tick = ++this.tick;
    this.births = 0;
    if (bornBefore.length === 0) return;
    this.buried = Math.max(this.buried, bornBefore[tick % bornBefore.length]);
    bornBefore[tick % bornBefore.length] = this.born;
    this.deaths += deathChanges[tick % deathChanges.length];
    deathChanges[tick % deathChanges.length] = 0;
    this.expected -= this.deaths;
  }

  /** Notes births that take the next ids. */
  add(births: Readonly<Births>): void {
    this.born += births.count;
    this.expect(births);
  }

  /** Notes births, which may be a fraction. */
  expect({ count, start, step }: Readonly<Births>): void {
    const { dt, lifespan } = this;
    this.expected += count;
    this.births += count;
    if (this.bornBefore.length === 0) return;
    const first = Math.max(Math.ceil((lifespan.shortest + start - AGE_MARGIN) / dt) - 1, 1);
    if (lifespan.shortest < lifespan.longest) {
      this.schedule(count, first, Math.max(Math.ceil((lifespan.longest + start - AGE_MARGIN) / dt) - 1, first));
      return;
    }
    // Those that are born late in this tick die a tick after the others.
    const slack = (first + 1) * dt + AGE_MARGIN - lifespan.longest - start;
    const early = step > 0 ? Math.min(Math.floor(slack / step) + 1, count) : count;
    this.schedule(early, first, first);
    this.schedule(count - early, first + 1, first + 1);
  }

  /** Takes the `MEASURE` at `at`. */
  correct(values: Float64Array, at: number): void {
    this.correction = values[at + MEASURE.count] - values[at + MEASURE.expected];
  }

  /** Takes the id of the oldest particle that was alive some time ago. */
  buryBefore(id: number): void {
    const since = (this.born - id) >>> 0;
    this.buried = Math.max(this.buried, this.born - since);
  }

  clear(): void {
    this.buried = this.born;
    this.expected = this.correction = this.births = this.deaths = 0;
    this.deathChanges.fill(0);
  }

  private schedule(count: number, firstTick: number, lastTick: number): void {
    const { deathChanges, tick } = this;
    if (count > 0) this.lastDeath = Math.max(this.lastDeath, tick + lastTick);
    const perTick = count / (lastTick - firstTick + 1);
    deathChanges[(tick + firstTick) % deathChanges.length] += perTick;
    deathChanges[(tick + lastTick + 1) % deathChanges.length] -= perTick;
  }
}
