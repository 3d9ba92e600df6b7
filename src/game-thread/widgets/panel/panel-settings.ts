import { checkBoolean, checkNumber, invalid, type NumberRule, POSITIVE } from '../../../shared/check.js';
import { FACINGS, type Facing, type Pair } from '../../../shared/widgets/placement.js';
import type { Material } from '../../materials/index.js';
import { checkMaterial } from '../../materials/use.js';
import type { ColorLike } from '../../values/color.js';
import { type Checks, checkColor, checkFraction, numberIn, oneOf } from '../../values/schema.js';

const BLENDS = ['opaque', 'masked', 'transparent'] as const;
const SPACES = ['world', 'screen'] as const;
/** No GPU in common use allows more. The render thread reports a size that its own does not. */
export const MAX_TARGET_SIZE = 16_384;
const SIZE_RULE = { integer: true, min: 0, max: MAX_TARGET_SIZE };

type Extent = number | 'content';

export interface PanelSettings {
  /** The size that the widgets are laid out in, in panel pixels. While either side is 0 the panel is not drawn. */
  drawSize: readonly [Extent, Extent] | 'content' | 'canvas';
  /** In metres along the surface, or by `pixelsPerMeter`. The height follows from the draw size. */
  width: number | 'auto';
  pixelsPerMeter: number;
  /** The angle that the panel spans, up to a full turn. Positive is concave, negative is convex, and 0 is flat. */
  arc: number;
  /** The point that lies at the panel's position, from [0, 0] at the top left. `'auto'` is `anchor`, or the middle. */
  pivot: Pair | 'auto';
  /** Turns the panel as the camera is turned. `'upright'` turns it about Y alone. */
  faceCamera: Facing;
  /** In screen space the panel is flat, lies over everything, and its pixels are CSS pixels. */
  space: (typeof SPACES)[number];
  /** In screen space: a point of the canvas, from [0, 0] to [1, 1]. With null, the panel follows its position. */
  anchor: Pair | null;
  /** In screen space: a shift in CSS pixels. */
  offset: Pair;
  /** In screen space: a panel covers those of a lower order. */
  order: number;
  /** Texels for each panel pixel. `'auto'` follows the size at which the panel is seen. */
  resolution: number | 'auto';
  /** Behind all widgets. */
  background: ColorLike;
  /** Multiplies the picture. */
  tint: ColorLike;
  opacity: number;
  /** Whether the picture's alpha counts. If not, the picture is shown over black. */
  opacityFromTexture: boolean;
  blend: (typeof BLENDS)[number];
  /** Shades a panel in world space, and blends it in place of `blend`. The picture multiplies its colour and opacity. */
  material: Material | null;
  twoSided: boolean;
  /** The least time between redraws, in seconds of real time. */
  redrawInterval: number;
  /** Whether changes wait for `redraw()`. */
  manualRedraw: boolean;
  /** Whether changes are painted while no camera sees the panel. */
  redrawOffscreen: boolean;
  /** If false, pointers pass through the panel and screen readers are not told of it. */
  interactive: boolean;
}

export const PANEL_DEFAULTS: Readonly<PanelSettings> = {
  drawSize: [512, 256],
  width: 'auto',
  pixelsPerMeter: 512,
  arc: 0,
  pivot: 'auto',
  faceCamera: false,
  space: 'world',
  anchor: null,
  offset: [0, 0],
  order: 0,
  resolution: 'auto',
  background: 'transparent',
  tint: '#ffffff',
  opacity: 1,
  opacityFromTexture: true,
  blend: 'transparent',
  material: null,
  twoSided: false,
  redrawInterval: 0,
  manualRedraw: false,
  redrawOffscreen: false,
  interactive: true,
};

export const PANEL_CHECKS: Checks<PanelSettings> = {
  drawSize: checkDrawSize,
  width: (name, value) => (value === 'auto' ? value : checkNumber(name, value, POSITIVE)),
  pixelsPerMeter: numberIn(POSITIVE),
  arc: (_name, value) => checkNumber('arc, in radians,', value, { min: -2 * Math.PI, max: 2 * Math.PI }),
  pivot: (name, value) => (value === 'auto' ? value : checkPair(name, value)),
  faceCamera: oneOf(FACINGS),
  space: oneOf(SPACES),
  anchor: (name, value) => (value === null ? value : checkPair(name, value)),
  offset: checkPair,
  order: checkNumber,
  resolution: (name, value) => (value === 'auto' ? value : checkNumber(name, value, { min: 0.125, max: 8 })),
  background: checkColor,
  tint: checkColor,
  opacity: checkFraction,
  opacityFromTexture: checkBoolean,
  blend: oneOf(BLENDS),
  material: (name, value) => (value === null ? value : checkMaterial(name, value, 'panel')),
  twoSided: checkBoolean,
  redrawInterval: numberIn({ min: 0 }),
  manualRedraw: checkBoolean,
  redrawOffscreen: checkBoolean,
  interactive: checkBoolean,
};

export function checkPair(name: string, pair: Pair, rule?: NumberRule): Pair {
  if (!Array.isArray(pair) || pair.length !== 2) throw invalid(name, 'an array of two numbers', pair);
  return [checkNumber(`${name}[0]`, pair[0], rule), checkNumber(`${name}[1]`, pair[1], rule)];
}

function checkDrawSize(name: string, size: PanelSettings['drawSize']): unknown {
  if (size === 'content' || size === 'canvas') return size;
  if (!Array.isArray(size) || size.length !== 2) throw invalid(name, '[width, height], "content" or "canvas"', size);
  return size.map((side, axis) => (side === 'content' ? side : checkNumber(`${name}[${axis}]`, side, SIZE_RULE)));
}
