import { invalid } from '../../shared/check.js';
import { KIND, type Kind, LINE_DEPTHS, LOOP_SIZE } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import type { BatchId } from './common-options.js';
import { LastingLines } from './lasting-lines.js';
import type { LineStyle } from './line-style.js';
import { checkFloats, type Floats } from './point-lists.js';
import { TickBatch } from './tick-batch.js';

/** Sends each line and triangle to the batch for its kind, depth and lifetime. */
export class LineBatcher {
  /** The points of the element that `emit` adds. */
  readonly points = new Float64Array(LOOP_SIZE + 1);
  readonly lasting: LastingLines;
  /** By kind and depth. */
  private readonly tickBatches: (TickBatch | undefined)[] = [];

  constructor(
    private readonly link: ComponentLink,
    readonly style: LineStyle,
  ) {
    this.lasting = new LastingLines(link);
    link.on('endOfTick', () => {
      for (const tickBatch of this.tickBatches) tickBatch?.expire();
    });
  }

  /** Adds `points` as one element, in `style`. Returns its batch if it is for one tick. */
  emit(kind: Kind): TickBatch | undefined {
    const batch = this.lasts ? undefined : this.tickBatch(kind);
    if (batch) batch.add(this.points, this.style);
    else this.lasting.add(kind, this.points, this.style);
    return batch;
  }

  emitSegments(ends: Floats, colors: Floats | undefined): void {
    const { style, points } = this;
    const areRecords = ends instanceof Float32Array && ends.length > 0 && ends.length % 6 === 0;
    if (areRecords && colors === undefined && !this.lasts && this.tickBatch(KIND.line).addAll(ends, style)) return;
    const count = checkFloats('ends', ends, 6);
    const channels = colors === undefined ? 0 : checkColors(colors, count);
    for (let line = 0; line < count; line++) {
      const at = line * channels;
      if (colors) style.paint(colors[at], colors[at + 1], colors[at + 2], channels > 3 ? colors[at + 3] : undefined);
      for (let word = 0; word < 6; word++) points[word] = ends[line * 6 + word];
      this.emit(KIND.line);
    }
  }

  clear(batch: BatchId | undefined): void {
    this.lasting.lifetimes.clear(batch);
    if (batch === undefined) for (const tickBatch of this.tickBatches) tickBatch?.clear();
  }

  /** What is drawn between ticks joins what is on screen, which a snapshot could only replace, so it is kept too. */
  private get lasts(): boolean {
    return this.style.lifetime !== undefined || this.style.batch !== undefined || !this.link.midTick;
  }

  private tickBatch(kind: Kind): TickBatch {
    const { depth } = this.style;
    const key = kind * LINE_DEPTHS.length + depth;
    this.tickBatches[key] ??= this.link.own(new TickBatch(kind, LINE_DEPTHS[depth]));
    return this.tickBatches[key];
  }
}

/** Returns the channels of each colour. */
function checkColors(colors: Floats, lineCount: number): number {
  const length = checkFloats('colors', colors, 1);
  const channels = length === lineCount * 4 ? 4 : 3;
  if (length !== lineCount * channels) throw invalid('the length of colors', `3 or 4 times ${lineCount}`, length);
  for (let at = 0; at < length; at++) {
    if (colors[at] < 0 || (at % channels === 3 && colors[at] > 1)) {
      throw invalid(`colors[${at}]`, 'at least 0, and for an alpha at most 1', colors[at]);
    }
  }
  return channels;
}
