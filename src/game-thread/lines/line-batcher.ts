import { fromReport, toReport } from '../../shared/errors.js';
import { BYTE_MAX, KIND, type Kind, LINE_DEPTHS, LOOP_SIZE } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import type { BatchId } from './common-options.js';
import { Label } from './label.js';
import { Labels } from './labels.js';
import { LastingLines } from './lasting-lines.js';
import type { LineSink } from './line-sink.js';
import type { LineStyle } from './line-style.js';
import { areNear, dropRepeats, sizeOf } from './paths.js';
import type { Call } from './pending-lines.js';
import { checkSegments, type Floats } from './point-lists.js';
import { TickBatch } from './tick-batch.js';

/** Points that are nearer than this share of their path's size differ only by rounding. */
const SAME_POINT = 1e-6;

/** Sends each line, triangle and label to the batch for its kind, depth and lifetime. */
export class LineBatcher implements LineSink {
  /** The points of the element that `emit` adds. */
  private readonly points = new Float64Array(LOOP_SIZE + 1);
  private readonly lasting: LastingLines;
  /** By kind and depth. */
  private readonly tickBatches: (TickBatch | undefined)[] = [];
  private labels: Labels | undefined;

  constructor(private readonly link: ComponentLink) {
    this.lasting = new LastingLines(link);
    link.on('endOfTick', () => {
      for (const tickBatch of this.tickBatches) tickBatch?.expire();
    });
  }

  /** Draws what was kept while this code was downloaded. Nobody is left to throw to, so the first failure is reported. */
  replay(calls: readonly Call[]): void {
    const { tick, dt } = this.link.world;
    const thrown: unknown[] = [];
    for (const { timing, expiry, draw } of calls) {
      if (expiry) timing.lifetime &&= (expiry - tick) * dt;
      try {
        draw(this);
      } catch (error) {
        thrown.push(error);
      }
    }
    if (thrown.length > 0) this.link.report(fromReport(toReport(thrown[0], 'GAME_ERROR', 'a line could not be drawn')));
  }

  stroke(style: LineStyle, path: number[], given: number): TickBatch | undefined {
    const { points } = this;
    style.travelled = 0;
    // An opaque joint may be drawn twice.
    const hasJoints = given > 2 && style.color.alpha < BYTE_MAX;
    const size = hasJoints ? sizeOf(path, given) : 0;
    const count = hasJoints ? dropRepeats(path, given, size * SAME_POINT) : given;
    const isClosed = hasJoints && count > 3 && areNear(path, 0, count - 1, size * SAME_POINT);
    let batch: TickBatch | undefined;
    for (let index = 0; index < count - 1; index++) {
      const before = index === 0 && isClosed ? count - 2 : index - 1;
      const isJoined = hasJoints && before >= 0;
      this.take(0, path, index);
      this.take(1, path, index + 1);
      if (isJoined) this.take(2, path, before);
      points[LOOP_SIZE] = index === 0 ? size : 0;
      batch = this.emit(isJoined ? KIND.joined : KIND.line, style);
      if (style.period === 0 || count === 2) continue;
      const square = (points[3] - points[0]) ** 2 + (points[4] - points[1]) ** 2 + (points[5] - points[2]) ** 2;
      style.travelled += Math.sqrt(square);
    }
    return batch;
  }

  fill(style: LineStyle, path: number[], count: number, indices?: ArrayLike<number>): void {
    const kind = style.depth === 0 && style.color.alpha === BYTE_MAX ? KIND.solid : KIND.blended;
    for (let index = 0; index < (indices?.length ?? count); index++) {
      this.take(index % 3, path, indices ? indices[index] : index);
      if (index % 3 === 2) this.emit(kind, style);
    }
  }

  segments(style: LineStyle, ends: Floats, colors?: Floats): void {
    const { points } = this;
    const areRecords = ends instanceof Float32Array && ends.length > 0 && ends.length % 6 === 0;
    if (areRecords && colors === undefined && !style.lasts && this.tickBatch(KIND.line, style).addAll(ends, style))
      return;
    const channels = checkSegments(ends, colors);
    for (let line = 0; line * 6 < ends.length; line++) {
      const at = line * channels;
      if (colors) style.paint(colors[at], colors[at + 1], colors[at + 2], channels > 3 ? colors[at + 3] : undefined);
      for (let word = 0; word < 6; word++) points[word] = ends[line * 6 + word];
      this.emit(KIND.line, style);
    }
  }

  /** A first label that is then refused must not bring the atlas of labels. */
  spareLabel(): Label {
    return this.labels?.spare ?? new Label();
  }

  label(label: Label): void {
    this.labels ??= this.link.own(new Labels());
    this.labels.add(label);
  }

  clear(batch: BatchId | undefined): void {
    this.lasting.lifetimes.clear(batch);
    if (batch === undefined) for (const tickBatch of this.tickBatches) tickBatch?.clear();
    this.labels?.clear(batch);
  }

  publish(): void {
    this.lasting.lifetimes.start();
  }

  private take(corner: number, path: number[], index: number): void {
    for (let axis = 0; axis < 3; axis++) this.points[corner * 3 + axis] = path[index * 3 + axis];
  }

  /** Adds `points` as one element. Returns its batch if it is for one tick. */
  private emit(kind: Kind, style: LineStyle): TickBatch | undefined {
    const batch = style.lasts ? undefined : this.tickBatch(kind, style);
    if (batch) batch.add(this.points, style);
    else this.lasting.add(kind, this.points, style);
    return batch;
  }

  private tickBatch(kind: Kind, { depth }: LineStyle): TickBatch {
    const key = kind * LINE_DEPTHS.length + depth;
    this.tickBatches[key] ??= this.link.own(new TickBatch(kind, LINE_DEPTHS[depth]));
    return this.tickBatches[key];
  }
}
