import { checkBoolean, checkChoice, checkNames, checkNumber, checkText, invalid } from '../../shared/check.js';
import { LINE_DEPTHS } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import { SceneComponent } from '../scene/scene-component.js';
import { readVector, type VectorLike } from '../values/vector.js';
import {
  type BatchId,
  type CommonOptions,
  checkBatch,
  checkLifetime,
  isLasting,
  PackedColor,
} from './common-options.js';
import type { Lasting } from './lifetimes.js';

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

/** One call's arguments, checked. Those of one-tick labels are used again and again. */
export class Label implements Lasting {
  text = '';
  target: SceneComponent | undefined;
  lifetime: number | undefined;
  batch: BatchId | undefined;
  readonly count = 1;
  expiry: number | undefined;
  /** From the target, or from the world's origin. */
  readonly position = [0, 0, 0];
  readonly color = new PackedColor();
  size = 0;
  isForeground = false;
  hideOverlap = false;
  /** Whether it outlives its snapshot. */
  lasts = false;

  read({ world, midTick }: ComponentLink, text: string, at: VectorLike | SceneComponent, options: LabelOptions): void {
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
    this.lasts = isLasting(this, midTick);
  }
}
