import { InstanceReader } from '../../shared/meshes/instance-reader.js';
import { INSTANCE_STATE } from '../../shared/meshes/instance-records.js';
import type { ComponentLink } from '../core/component-link.js';
import type { InstanceStore } from './instance-store.js';
import { SampleClock } from './sample-clock.js';
import type { Timing } from './sample-track.js';

/** Due times are floats, so the epoch moves on before they are coarser than 1/256 of a tick. */
export const EPOCH_TICKS = 2 ** 15;
/** A sample that is this many seconds later than the delay allows starts a new clock. */
const RESET_SECONDS = 1;

/** Says when a batch's samples are due, and what its instances show now. Its times are ticks from an epoch. */
export class InstanceTimeline {
  private epoch = 0;
  private delayTicks = 0;
  private floor = 0;
  private clock = new SampleClock(0);
  private readonly reader: InstanceReader;

  constructor(
    private readonly store: InstanceStore,
    readonly delay: number,
  ) {
    this.reader = new InstanceReader(store.columns, store.capacity);
  }

  /** Enters a world, with every instance at its newest sample. */
  start({ world }: ComponentLink): void {
    this.delayTicks = this.delay / world.dt;
    this.clock = new SampleClock(this.delayTicks + RESET_SECONDS / world.dt);
    this.reader.span = this.delayTicks + 1;
    if (this.store.lastDue > 0) this.store.shiftTimes(this.store.lastDue);
    this.epoch = world.tick;
    this.floor = 0;
  }

  /** Times a sample that is written now, and stamped `sent` if by its sender. */
  time(link: ComponentLink | undefined, sent: number | undefined, teleport: boolean): Timing {
    if (!link) return { due: 0, shown: 0, teleport: true };
    const arrival = link.comingTick;
    if (arrival - this.epoch > EPOCH_TICKS) {
      const ticks = arrival - 1 - this.epoch;
      this.store.shiftTimes(ticks);
      this.epoch += ticks;
      this.floor = 0;
    }
    const tick = sent === undefined ? arrival : this.clock.place(sent / link.world.dt, arrival);
    return { due: Math.fround(tick + this.delayTicks - this.epoch), shown: arrival - 1 - this.epoch, teleport };
  }

  /** Reads the instances as they are in the game's present. With no delay, that is as they were last written. */
  present(link: ComponentLink | undefined): InstanceReader {
    this.reader.now = link && this.delay > 0 ? link.world.tick - this.epoch : Infinity;
    return this.reader;
  }

  writeState({ heap: { f64 }, world }: ComponentLink, state: number): void {
    const { lastDue } = this.store;
    if (this.delay === 0 && lastDue > world.tick - this.epoch) this.floor = lastDue;
    f64[state + INSTANCE_STATE.epoch] = this.epoch;
    f64[state + INSTANCE_STATE.span] = this.reader.span;
    f64[state + INSTANCE_STATE.lastDue] = lastDue;
    f64[state + INSTANCE_STATE.floor] = this.floor;
  }
}
