import { invalid } from '../../../shared/check.js';
import { canvasFont } from '../../../shared/widgets/font.js';
import { numberIn } from '../../values/schema.js';
import { checkString } from '../limits.js';
import { estimateWidth } from './estimate.js';

const MAX_FONTS = 256;
/** Of all fonts together. */
const MAX_WIDTHS = 16_384;
/** Longer strings are not remembered, or a growing log would keep every version of itself. */
const MAX_REMEMBERED_LENGTH = 256;
const FAMILY = String.raw`(?:"[^"\\\n]+"|'[^'\\\n]+'|[\p{L}_-][\p{L}\d_-]*(?: +[\p{L}_-][\p{L}\d_-]*)*)`;
const FAMILIES = new RegExp(`^${FAMILY}(?: *, *${FAMILY})*$`, 'u');

const fonts = new Map<string, Font>();
const widths = new Map<Font, Map<string, number>>();
let widthCount = 0;
const listeners = new WeakMap<object, Set<() => void>>();
let pen: OffscreenCanvasRenderingContext2D | undefined;
let penFont: Font | undefined;

export const checkFontSize = numberIn({ min: 1, max: 512 });

/** A canvas passes over a font that it cannot parse in silence. */
export function checkFontFamily(name: string, family: unknown): string {
  if (FAMILIES.test(checkString(name, family))) return family as string;
  throw invalid(name, `a list of CSS font families, such as '"Exo 2", sans-serif'`, family);
}

export function checkLanguage(name: string, tag: unknown): string {
  if (/^[a-z]{2,3}(-[a-z\d]{1,8}){0,8}$/i.test(checkString(name, tag))) return tag as string;
  throw invalid(name, 'a language tag, such as "ja" or "zh-Hant"', tag);
}

/** Measures text as the render thread will draw it. Without a canvas, as in Node, it estimates. */
export class Font {
  /** From the middle of a line down to its baseline. */
  readonly drop: number;
  /** Set when a web font has come or gone, which may change any measure. */
  stale = false;

  constructor(
    /** The CSS shorthand. */
    readonly css: string,
    readonly size: number,
    readonly lang: string | undefined,
  ) {
    const metrics = this.ask('x');
    this.drop = metrics ? (metrics.fontBoundingBoxAscent - metrics.fontBoundingBoxDescent) / 2 : 0.35 * size;
  }

  widthOf(text: string): number {
    let width = widths.get(this)?.get(text);
    if (width === undefined) {
      width = this.ask(text)?.width ?? estimateWidth(text) * this.size;
      if (text.length <= MAX_REMEMBERED_LENGTH) remember(this, text, width);
    }
    return width;
  }

  private ask(text: string): TextMetrics | undefined {
    if (typeof OffscreenCanvas === 'undefined') return undefined;
    pen ??= new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
    if (penFont !== this) Object.assign(pen, { lang: this.lang ?? 'inherit', font: canvasFont(this.css) });
    penFont = this;
    return pen.measureText(text);
  }
}

function remember(font: Font, text: string, width: number): void {
  if (widthCount === MAX_WIDTHS) forgetWidths();
  widthCount++;
  // The key is a copy, because a slice would keep alive the whole text that it was cut from.
  widths.set(font, (widths.get(font) ?? new Map()).set(` ${text}`.slice(1), width));
}

function forgetWidths(): void {
  widths.clear();
  widthCount = 0;
}

export function getFont(family: string, size: number, weight: number, italic: boolean, lang?: string): Font {
  const css = `${italic ? 'italic ' : ''}${weight} ${size}px ${family}`;
  const key = `${lang} ${css}`;
  let font = fonts.get(key);
  if (!font) {
    if (fonts.size === MAX_FONTS) forgetFonts();
    font = new Font(css, size, lang);
    fonts.set(key, font);
  }
  return font;
}

export function forgetFonts(): void {
  for (const font of fonts.values()) font.stale = true;
  fonts.clear();
  forgetWidths();
}

/** What must be told when a web font comes to a world or leaves it. */
export function fontListenersOf(world: object): Set<() => void> {
  const found = listeners.get(world) ?? new Set();
  listeners.set(world, found);
  return found;
}
