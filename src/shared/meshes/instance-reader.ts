import { POSE } from '../pose.js';
import { blendRotation } from '../pose-blend.js';
import { COLUMN, MIXED, PAGE_BITS, SAMPLE_COUNT, SCALE_AND_COLOR, SCHEDULE, TRACK } from './instance-records.js';

/** Works out what instances show, for raycasts on one thread and culling on the other. The vertex shader does the same. */
export class InstanceReader {
  /** As in `INSTANCE_STATE`. */
  now = 0;
  span = 1;
  private from!: Float32Array;
  private to!: Float32Array;
  private blend = 0;

  constructor(
    private readonly columns: readonly { readonly floats: Float32Array }[],
    private readonly capacity: number,
  ) {}

  isShown(id: number): boolean {
    return this.columns[COLUMN.scalesAndColors].floats[id * SCALE_AND_COLOR.stride + SCALE_AND_COLOR.shown] !== 0;
  }

  readPose(id: number, pose: Float64Array): void {
    const records = this.columns[COLUMN.scalesAndColors].floats;
    this.findSamples(COLUMN.positions, id);
    for (let axis = 0; axis < 3; axis++) {
      const origin = this.from[id * 3 + axis];
      pose[POSE.position + axis] = origin + (this.to[id * 3 + axis] - origin) * this.blend;
      pose[POSE.scale + axis] = records[id * SCALE_AND_COLOR.stride + SCALE_AND_COLOR.scale + axis];
    }
    this.findSamples(COLUMN.quaternions, id);
    blendRotation(this.from, id * 4, this.to, id * 4, this.blend, pose);
  }

  /** Writes x, y and z for `count` instances of one page. Most pages have one schedule for all. */
  readPositions(first: number, count: number, positions: Float64Array): void {
    for (let index = 0, isShared = false; index < count; index++) {
      if (!isShared) isShared = this.findSamples(COLUMN.positions, first + index);
      const { from, to, blend } = this;
      for (let axis = 0, at = (first + index) * 3; axis < 3; axis++, at++) {
        positions[index * 3 + axis] = from[at] + (to[at] - from[at]) * blend;
      }
    }
  }

  /** Finds the last sample that is due and the first that is not. Says whether they are those of the whole page. */
  private findSamples(track: number, id: number): boolean {
    const { columns, now } = this;
    const schedules = columns[track + TRACK.schedules].floats;
    const ofPage = (this.capacity + (id >> PAGE_BITS)) * SCHEDULE.stride;
    const schedule = schedules[ofPage + SCHEDULE.newest] === MIXED ? id * SCHEDULE.stride : ofPage;
    let from = -1;
    let to = -1;
    let start = -Infinity;
    let end = Infinity;
    for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
      const due = schedules[schedule + SCHEDULE.dues + sample];
      if (due <= now && due > start) {
        from = sample;
        start = due;
      } else if (due > now && due < end) {
        to = sample;
        end = due;
      }
    }
    this.blend = from < 0 || to < 0 ? 0 : Math.max(1 - (end - now) / Math.min(end - start, this.span), 0);
    this.from = columns[track + TRACK.samples + (from < 0 ? to : from)].floats;
    this.to = columns[track + TRACK.samples + (to < 0 ? from : to)].floats;
    return schedule === ofPage;
  }
}
