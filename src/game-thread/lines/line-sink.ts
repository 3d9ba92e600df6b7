import type { ComponentLink } from '../core/component-link.js';
import type { BatchId } from './common-options.js';
import type { Label } from './label.js';
import type { LineStyle } from './line-style.js';
import type { Floats } from './point-lists.js';
import type { TickBatch } from './tick-batch.js';

/** Takes what `Lines` has checked and traced, in world space. It may change a `path`, and keeps no array. */
export interface LineSink {
  /** Joins the first `count` points. Returns the batch of the last line, if that is for one tick. */
  stroke(style: LineStyle, path: number[], count: number): TickBatch | undefined;
  /** Makes a triangle of each three points, or of each three that `indices` name. */
  fill(style: LineStyle, path: number[], count: number, indices?: ArrayLike<number>): void;
  /** It checks the arrays itself, since that can be part of copying them. */
  segments(style: LineStyle, ends: Floats, colors?: Floats): void;
  /** A label to fill in and give to `label`. */
  spareLabel(): Label;
  label(label: Label): void;
  clear(batch: BatchId | undefined): void;
  publish(): void;
}

/** The class that batches lines, once it is there. A worker downloads it at the first use of `world.lines`. */
export const lineCode: { LineBatcher?: new (link: ComponentLink) => LineSink } = {};
