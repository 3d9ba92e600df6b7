import { checkChoice, checkNames, checkNumber, NOT_NEGATIVE, POSITIVE } from '../../shared/check.js';
import { BYTE_MAX, LINE_DEPTHS, PHASE_STEPS, STROKE } from '../../shared/lines/line-records.js';
import { type BatchId, type CommonOptions, checkBatch, checkLifetime, PackedColor } from './common-options.js';

export interface LineOptions extends CommonOptions {
  thickness?: number;
  /** Of `thickness`: CSS pixels at any distance, or world units. */
  units?: 'pixels' | 'world';
  /** The length of a dash, in world units. */
  dash?: number;
  /** The length between dashes. By default that of a dash. */
  gap?: number;
}

export const LINE_DEFAULTS = { color: '#ffffff', thickness: 2, units: 'pixels', depth: 'world' } as const;

const NAMES = ['color', 'thickness', 'units', 'dash', 'gap', 'depth', 'lifetime', 'batch'];
const UNITS = ['pixels', 'world'];
const PIXELS_RULE = { above: 0, max: 1024 };

/** The options of the latest call, checked and packed. Most calls repeat the last one's, and then only compare. */
export class LineStyle {
  readonly color = new PackedColor();
  thickness = 0;
  period = 0;
  /** How far along its path the next line starts, so that dashes run on through joints. */
  travelled = 0;
  /** An index into `LINE_DEPTHS`. */
  depth = 0;
  lifetime: number | undefined;
  batch: BatchId | undefined;
  /** Whether its lines outlive their snapshot. */
  lasts = false;
  private strokeBits = 0;
  private options: LineOptions | undefined;
  /** As they were given, with no defaults. A colour object is not kept, because it may be changed in place. */
  private givenColor: unknown;
  private givenThickness: unknown;
  private givenUnits: unknown;
  private givenDash: unknown;
  private givenGap: unknown;
  private givenDepth: unknown;

  get stroke(): number {
    const phase = this.period > 0 ? ((this.travelled / this.period) % 1) * PHASE_STEPS : 0;
    return this.color.alpha | this.strokeBits | (phase << STROKE.phase);
  }

  matches(options: LineOptions): boolean {
    return (
      options === this.options &&
      options.color === this.givenColor &&
      options.thickness === this.givenThickness &&
      options.units === this.givenUnits &&
      options.dash === this.givenDash &&
      options.gap === this.givenGap &&
      options.depth === this.givenDepth &&
      options.lifetime === this.lifetime &&
      options.batch === this.batch
    );
  }

  read(options: LineOptions): void {
    this.travelled = 0;
    if (this.matches(options)) return;
    if (options !== this.options) checkNames('a line', options, NAMES);
    // Until all is read, so that a throw leaves nothing that the next call could match.
    this.options = undefined;
    const { color = LINE_DEFAULTS.color, thickness = LINE_DEFAULTS.thickness, depth = LINE_DEFAULTS.depth } = options;
    const { units = LINE_DEFAULTS.units, dash, gap = dash } = options;
    const inWorld = checkChoice('units', units, UNITS) === 'world';
    this.color.read(color);
    this.thickness = checkNumber('thickness', thickness, inWorld ? POSITIVE : PIXELS_RULE);
    this.strokeBits = Number(inWorld) << STROKE.worldUnits;
    this.period = 0;
    if (gap !== undefined) {
      const length = checkNumber('dash', dash, POSITIVE);
      this.period = length + checkNumber('gap', gap, NOT_NEGATIVE);
      this.strokeBits |= Math.ceil((length / this.period) * BYTE_MAX) << STROKE.duty;
    }
    this.depth = LINE_DEPTHS.indexOf(checkChoice('depth', depth, LINE_DEPTHS));
    this.lifetime = checkLifetime(options.lifetime);
    this.batch = checkBatch(options.batch);
    this.givenColor = typeof color === 'object' ? NaN : options.color;
    this.givenThickness = options.thickness;
    this.givenUnits = options.units;
    this.givenDash = dash;
    this.givenGap = options.gap;
    this.givenDepth = options.depth;
    this.options = options;
  }

  /** For drawing with later. */
  clone(): LineStyle {
    const copy = Object.assign(new LineStyle(), this, { color: Object.assign(new PackedColor(), this.color) });
    // The build makes private members ones that `Object.assign` cannot see.
    copy.strokeBits = this.strokeBits;
    return copy;
  }

  /** Gives the lines that follow another colour than their options'. */
  paint(red: number, green: number, blue: number, alpha = this.color.alpha / BYTE_MAX): void {
    this.color.set(red, green, blue, alpha);
    this.givenColor = NaN;
  }
}
