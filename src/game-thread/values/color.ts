import { Color } from 'three';
import { invalid } from '../../shared/check.js';

/**
 * A string or a hex number in sRGB, as in CSS and three.js: `'#f80'`, `'#ff880080'`, `'orange'`, `'rgb(255 136 0)'`,
 * `0xff8800`. Or linear channels, which may pass 1: a three.js `Color`, `[r, g, b]` or `[r, g, b, a]`.
 */
export type ColorLike = string | number | readonly number[] | { r: number; g: number; b: number; a?: number };

/** Linear red, green and blue, and alpha. Not premultiplied. */
export type Rgba = readonly [number, number, number, number];

const HEX = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/;
const FUNCTIONAL = /^(rgb|hsl)a?\(([^)]*)\)$/;
const CACHE_SIZE = 1024;
const cache = new Map<string | number, Rgba>();
const scratch = new Color();

/** Checks a colour argument and makes it linear. Strings and numbers are parsed once. */
export function toRgba(name: string, color: ColorLike): Rgba {
  const isKey = typeof color === 'string' || typeof color === 'number';
  const cached = isKey ? cache.get(color) : undefined;
  if (cached) return cached;
  const rgba = typeof color === 'string' ? parse(color.trim().toLowerCase()) : fromChannels(color);
  if (!rgba?.every((channel) => Number.isFinite(channel) && channel >= 0) || rgba[3] > 1) {
    throw invalid(name, 'a colour such as "#ff8800", "#ff880080", "orange", 0xff8800 or [1, 0.2, 0, 1]', color);
  }
  if (isKey) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(color, rgba);
  }
  return rgba;
}

function fromChannels(color: Exclude<ColorLike, string>): Rgba | undefined {
  if (typeof color === 'number') return color === (color & 0xff_ffff) ? withAlpha(scratch.setHex(color)) : undefined;
  if (typeof color !== 'object' || color === null) return undefined;
  if ('r' in color) return [color.r, color.g, color.b, color.a ?? 1];
  return color.length > 4 ? undefined : [color[0], color[1], color[2], color[3] ?? 1];
}

// three's own parser drops alpha, and only warns of a string that it cannot read.
function parse(text: string): Rgba | undefined {
  if (text === 'transparent') return [0, 0, 0, 0];
  if (Object.hasOwn(Color.NAMES, text)) return withAlpha(scratch.setColorName(text));
  if (HEX.test(text)) {
    const digits = text.length < 6 ? text.slice(1).replace(/./g, '$&$&') : text.slice(1);
    const alpha = Number.parseInt(digits.slice(6) || 'ff', 16) / 255;
    return withAlpha(scratch.setHex(Number.parseInt(digits.slice(0, 6), 16)), alpha);
  }
  const [, space, list] = FUNCTIONAL.exec(text) ?? [];
  const parts = list?.trim().split(/[\s,/]+/) ?? [];
  if (parts.length < 3 || parts.length > 4) return undefined;
  const wholes = space === 'rgb' ? [255, 255, 255, 1] : [360, 100, 100, 1];
  const [first, second, third, alpha] = parts.map(
    (part, index) => Number(part.replace(/%$|deg$/, '')) / (part.endsWith('%') ? 100 : wholes[index]),
  );
  return withAlpha(scratch[space === 'rgb' ? 'setRGB' : 'setHSL'](first, second, third, 'srgb'), alpha);
}

function withAlpha({ r, g, b }: Color, alpha = 1): Rgba {
  return [r, g, b, alpha];
}
