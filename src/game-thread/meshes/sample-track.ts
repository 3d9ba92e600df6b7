import {
  countPages,
  MIXED,
  PAGE_BITS,
  PAGE_SIZE,
  SAMPLE_COUNT,
  SCHEDULE,
  TRACK,
} from '../../shared/meshes/instance-records.js';
import type { PagedColumn } from './paged-column.js';

/** In ticks from the batch's epoch. */
export interface Timing {
  /** When the sample is to be shown, rounded to a float. */
  readonly due: number;
  /** No frame from here on shows an earlier time. */
  readonly shown: number;
  readonly teleport: boolean;
}

/** The due time of a sample that any other replaces. */
export const LONG_AGO = -1e9;

/** Longer ago than any move to a sample takes, and near enough for a float to tell one tick from the next. */
const OLDEST_DUE = -(2 ** 17);

/** The last three samples of one field of every instance, and when each is due. */
export class SampleTrack {
  private readonly samples: readonly PagedColumn[];
  private readonly schedules: PagedColumn;
  /** For each page, when its last sample is due. */
  readonly lastDues: Float64Array;

  constructor(
    columns: readonly PagedColumn[],
    private readonly capacity: number,
    private readonly width: number,
  ) {
    this.samples = columns.slice(TRACK.samples, TRACK.samples + SAMPLE_COUNT);
    this.schedules = columns[TRACK.schedules];
    this.lastDues = new Float64Array(countPages(capacity)).fill(LONG_AGO);
    // The pages' schedules are read before they are written, so they must count as written.
    this.schedules.edit(capacity, capacity + this.lastDues.length);
  }

  /** Gives instance `id` the `index`-th of `values`. A sample that is older than its newest is dropped. */
  writeOne(id: number, values: ArrayLike<number>, index: number, { due, shown, teleport }: Timing): void {
    const { width } = this;
    const page = id >> PAGE_BITS;
    if (this.newestOf(page) !== MIXED) this.splitSchedule(page);
    const at = id * SCHEDULE.stride;
    const schedules = this.schedules.edit(id);
    const newest = schedules[at + SCHEDULE.newest];
    const newestDue = schedules[at + SCHEDULE.dues + newest];
    const previousDue = schedules[at + SCHEDULE.dues + ((newest + SAMPLE_COUNT - 1) % SAMPLE_COUNT)];
    if (due < newestDue && !teleport) return;
    // While the oldest sample is still in use, the newest is replaced: the path is coarser, but it does not jump.
    const target = due === newestDue || previousDue > shown ? newest : (newest + 1) % SAMPLE_COUNT;
    // Samples that are due together mark a teleport, and another write in its tick is part of it.
    const jumps = teleport || due === previousDue;
    for (let sample = jumps ? 0 : target; sample < (jumps ? SAMPLE_COUNT : target + 1); sample++) {
      const floats = this.samples[sample].edit(id);
      for (let part = 0; part < width; part++) floats[id * width + part] = values[index * width + part];
      schedules[at + SCHEDULE.dues + sample] = due;
    }
    schedules[at + SCHEDULE.newest] = target;
    this.lastDues[page] = Math.max(this.lastDues[page], due);
  }

  /**
   * Gives `values` to the instances from `first` on, of which none is alive from `extent` on. Whole pages that have
   * reached their last sample take one schedule each and one copy together, with no work per instance.
   */
  writeRange(first: number, values: ArrayLike<number>, extent: number, timing: Timing): void {
    const end = Math.min(first + values.length / this.width, extent);
    let runStart = first;
    let runTarget = MIXED;
    for (let start = first; start < end; ) {
      const page = start >> PAGE_BITS;
      const pageEnd = Math.min((page + 1) * PAGE_SIZE, extent);
      const isWhole = start === page * PAGE_SIZE && pageEnd <= end;
      const isFree = isWhole && !timing.teleport && this.lastDues[page] <= Math.min(timing.shown, timing.due - 1);
      const target = isFree ? this.schedulePage(page, timing) : MIXED;
      if (target !== runTarget) {
        this.copyRun(runTarget, runStart, start, values, first);
        runStart = start;
        runTarget = target;
      }
      if (!isFree)
        for (let id = start; id < Math.min(pageEnd, end); id++) this.writeOne(id, values, id - first, timing);
      start = pageEnd;
    }
    this.copyRun(runTarget, runStart, end, values, first);
  }

  /** Counts from an epoch that is `ticks` later. Old samples keep only their order, which floats would soon lose. */
  shiftTimes(ticks: number): void {
    const schedules = this.schedules.edit(0, this.capacity + this.lastDues.length);
    for (let at = 0; at < schedules.length; at += SCHEDULE.stride) {
      for (let age = 0; age < SAMPLE_COUNT; age++) {
        const due = at + SCHEDULE.dues + ((schedules[at + SCHEDULE.newest] + SAMPLE_COUNT - age) % SAMPLE_COUNT);
        schedules[due] = Math.max(schedules[due] - ticks, OLDEST_DUE - age);
      }
    }
    for (let page = 0; page < this.lastDues.length; page++) this.lastDues[page] -= ticks;
  }

  private newestOf(page: number): number {
    return this.schedules.floats[(this.capacity + page) * SCHEDULE.stride + SCHEDULE.newest];
  }

  /** Starts a resting page toward a new sample, and returns the column for that. */
  private schedulePage(page: number, { due, shown }: Timing): number {
    const newest = this.newestOf(page) === MIXED ? this.gatherNewest(page) : this.newestOf(page);
    const target = (newest + 1) % SAMPLE_COUNT;
    const at = (this.capacity + page) * SCHEDULE.stride;
    const schedules = this.schedules.edit(this.capacity + page);
    schedules[at + SCHEDULE.dues + newest] = Math.min(shown, due - 1);
    schedules[at + SCHEDULE.dues + target] = due;
    schedules[at + SCHEDULE.dues + ((target + 1) % SAMPLE_COUNT)] = LONG_AGO;
    schedules[at + SCHEDULE.newest] = target;
    this.lastDues[page] = due;
    return target;
  }

  private copyRun(target: number, start: number, end: number, values: ArrayLike<number>, first: number): void {
    if (target === MIXED) return;
    const from = (start - first) * this.width;
    const to = (end - first) * this.width;
    const run = Array.isArray(values) ? values.slice(from, to) : (values as Float32Array).subarray(from, to);
    this.samples[target].edit(start, end, true).set(run, start * this.width);
  }

  /** Brings the newest sample of each of a page's instances into one column, and returns which. */
  private gatherNewest(page: number): number {
    const { samples, width } = this;
    const end = Math.min((page + 1) * PAGE_SIZE, this.capacity);
    const gathered = samples[0].edit(page * PAGE_SIZE, end);
    for (let id = page * PAGE_SIZE; id < end; id++) {
      const { floats } = samples[this.schedules.floats[id * SCHEDULE.stride + SCHEDULE.newest]];
      for (let at = id * width; at < (id + 1) * width; at++) gathered[at] = floats[at];
    }
    return 0;
  }

  /** Gives each of a page's instances a copy of the page's schedule. */
  private splitSchedule(page: number): void {
    const shared = (this.capacity + page) * SCHEDULE.stride;
    const end = Math.min((page + 1) * PAGE_SIZE, this.capacity);
    this.schedules.edit(this.capacity + page);
    const schedules = this.schedules.edit(page * PAGE_SIZE, end);
    for (let at = page * PAGE_SIZE * SCHEDULE.stride; at < end * SCHEDULE.stride; at++) {
      schedules[at] = schedules[shared + (at % SCHEDULE.stride)];
    }
    schedules[shared + SCHEDULE.newest] = MIXED;
  }
}
