import { checkBoolean, checkChoice, checkNames, checkNumber, checkText, invalid } from '../../shared/check.js';
import { LABEL } from '../../shared/lines/label-records.js';
import { LINE_DEPTHS } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import { SceneComponent } from '../scene/scene-component.js';
import { readVector, type VectorLike } from '../values/vector.js';
import { type BatchId, type CommonOptions, checkBatch, checkLifetime, PackedColor } from './common-options.js';

export interface LabelOptions extends CommonOptions {
  /** In CSS pixels at any distance. */
  fontSize?: number;
  /** Added to its position, along the world's axes. */
  offset?: VectorLike;
  /** Hides it while it would overlap a label that is nearer, or one that does not hide. */
  hideOverlap?: boolean;
}

export const LABEL_DEFAULTS = {
  color: '#ffffff',
  fontSize: 14,
  offset: [0, 0, 0],
  depth: 'foreground',
  hideOverlap: false,
} as const;

const NAMES = ['color', 'fontSize', 'offset', 'hideOverlap', 'depth', 'lifetime', 'batch'];
const SIZE_RULE = { min: 4, max: 128 };
const LENGTH_RULE = { max: 1024 };
const scratch = [0, 0, 0];

/** Where a followed component was at the last tick and is at this one. */
export interface Trail {
  /** Six numbers. */
  readonly places: Float64Array;
  tick: number;
  teleports: number;
  shown: boolean;
  /** The last tick at which it moved, appeared or hid. */
  changed: number;
}

/** One call's arguments, checked. Those of one-tick labels are used again and again. */
export class Label {
  text = '';
  target: SceneComponent | undefined;
  lifetime: number | undefined;
  batch: BatchId | undefined;
  /** The tick that ends a lasting label. 0 until it is published. */
  expiry = 0;
  /** From the target, or from the world's origin. */
  private readonly position = [0, 0, 0];
  private readonly color = new PackedColor();
  private size = 0;
  private isForeground = false;
  private hideOverlap = false;

  read({ world }: ComponentLink, text: string, at: VectorLike | SceneComponent, options: LabelOptions): void {
    checkText('text', text);
    checkNumber('the length of text', text.length, LENGTH_RULE);
    checkNames('a label', options, NAMES);
    const { color = LABEL_DEFAULTS.color, fontSize = LABEL_DEFAULTS.fontSize } = options;
    const { offset = LABEL_DEFAULTS.offset, depth = LABEL_DEFAULTS.depth } = options;
    const { hideOverlap = LABEL_DEFAULTS.hideOverlap } = options;
    readVector('offset', offset, this.position);
    this.target = undefined;
    if (at instanceof SceneComponent) {
      if (at.world !== world) throw invalid('the component to follow', 'in this world', at);
      this.target = at;
    } else {
      readVector('at', at, scratch);
      for (let axis = 0; axis < 3; axis++) this.position[axis] += scratch[axis];
    }
    this.text = text;
    this.color.read(color);
    this.size = Math.round(checkNumber('fontSize', fontSize, SIZE_RULE));
    this.isForeground = checkChoice('depth', depth, LINE_DEPTHS) === 'foreground';
    this.hideOverlap = checkBoolean('hideOverlap', hideOverlap);
    this.lifetime = checkLifetime(options.lifetime);
    this.batch = checkBatch(options.batch);
  }

  /** Writes a `LABEL` record at a word of the heap. */
  write({ heap: { i32, f64 } }: ComponentLink, record: number, trail: Trail | undefined): void {
    const { text } = this;
    for (let index = 0; index < 6; index++) {
      f64[(record + LABEL.previous) / 2 + index] = this.position[index % 3] + (trail ? trail.places[index] : 0);
    }
    i32[record + LABEL.color] = this.color.word;
    i32[record + LABEL.alpha] = trail?.shown === false ? 0 : this.color.alpha;
    i32[record + LABEL.size] = this.size;
    i32[record + LABEL.foreground] = Number(this.isForeground);
    i32[record + LABEL.hideOverlap] = Number(this.hideOverlap);
    i32[record + LABEL.length] = text.length;
    for (let index = 0; index < text.length; index++) i32[record + LABEL.stride + index] = text.charCodeAt(index);
  }
}
