import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { KIND, type Kind, LINE_DEPTHS, LOOP_SIZE } from '../../shared/lines/line-records.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SceneComponent } from '../scene/scene-component.js';
import { readVector, type VectorLike } from '../values/vector.js';
import { type BatchId, checkBatch } from './common-options.js';
import { Label, type LabelOptions } from './label.js';
import { Labels } from './labels.js';
import { LastingLines } from './lasting-lines.js';
import { type LineOptions, LineStyle } from './line-style.js';
import { checkFloats, type Floats } from './point-lists.js';
import { type Point, TickBatch } from './tick-batch.js';

export const NO_OPTIONS = {};

/** The half of `Lines` that sends each line, triangle and label to the batch for its kind, depth and lifetime. */
export abstract class LineBatcher extends Component {
  readonly proxy = undefined;
  /** @internal */
  readonly style = new LineStyle();
  /** @internal The points of the element that `emit` adds. */
  readonly points = new Float64Array(LOOP_SIZE + 1);
  /** The batch that took the last line, while `style` is still that line's. */
  private repeating: TickBatch | undefined;
  /** By kind and depth. */
  private tickBatches: (TickBatch | undefined)[] = [];
  private lasting!: LastingLines;
  private labels: Labels | undefined;

  line(from: VectorLike, to: VectorLike, options: LineOptions = NO_OPTIONS): void {
    if (this.style.matches(options) && this.repeating?.repeat(from as Point, to as Point)) return;
    this.firstLine(from, to, options);
  }

  /** Many lines in one call: six numbers each in `ends`, and three or four linear channels each in `colors`. */
  segments(ends: Floats, options: LineOptions = NO_OPTIONS, colors?: Floats): void {
    const { style, points } = this;
    this.begin(options);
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

  /** Text of a constant size on screen, centred on a point or on a component, which it follows. */
  label(text: string, at: VectorLike | SceneComponent, options: LabelOptions = NO_OPTIONS): void {
    if (!this.labels) {
      const link = this.checkLink();
      // A first label that is refused must not bring the code and the atlas of labels.
      new Label().read(link, text, at, options);
      this.labels = link.use(Labels, () => new Labels());
    }
    this.labels.add(text, at, options);
  }

  /** Removes what was drawn with one batch id, or everything. */
  clear(batch?: BatchId): void {
    this.lasting.clear(checkBatch(batch));
    this.labels?.clear(batch);
    if (batch === undefined) for (const tickBatch of this.tickBatches) tickBatch?.clear();
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    this.lasting = new LastingLines(link);
    link.on('endOfTick', () => {
      this.lasting.expire(link.world.tick);
      for (const tickBatch of this.tickBatches) tickBatch?.expire();
    });
  }

  /** @internal */
  override onRemove(): void {
    this.lasting.clear(undefined);
    this.tickBatches = [];
    this.repeating = this.labels = undefined;
  }

  /** @internal */
  override publish({ world }: ComponentLink): void {
    this.lasting.schedule(world.tick);
  }

  /** @internal Adds `points` as one element, in `style`. Returns its batch if it is for one tick. */
  emit(kind: Kind): TickBatch | undefined {
    const batch = this.lasts ? undefined : this.tickBatch(kind);
    if (batch) batch.add(this.points, this.style);
    else this.lasting.add(kind, this.points, this.style);
    return batch;
  }

  /** @internal Takes the options of a call. */
  protected begin(options: LineOptions): void {
    this.checkLink();
    this.repeating = undefined;
    this.style.read(options);
  }

  /** What is drawn between ticks joins what is on screen, which a snapshot could only replace, so it is kept too. */
  private get lasts(): boolean {
    return this.style.lifetime !== undefined || this.style.batch !== undefined || !this.link?.midTick;
  }

  private firstLine(from: VectorLike, to: VectorLike, options: LineOptions): void {
    this.begin(options);
    readVector('from', from, this.points, 0);
    readVector('to', to, this.points, 3);
    this.repeating = this.emit(KIND.line);
  }

  private tickBatch(kind: Kind): TickBatch {
    const key = kind * LINE_DEPTHS.length + this.style.depth;
    this.tickBatches[key] ??= this.addTickBatch(kind);
    return this.tickBatches[key];
  }

  private addTickBatch(kind: Kind): TickBatch {
    const batch = new TickBatch(kind, LINE_DEPTHS[this.style.depth]);
    return this.checkLink().use(batch, () => batch);
  }

  private checkLink(): ComponentLink {
    if (!this.link) throw new TwinloopError('INVALID_STATE', 'these lines were removed. Read world.lines again.');
    return this.link;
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
