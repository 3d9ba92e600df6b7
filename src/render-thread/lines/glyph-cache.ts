import type { WebGLRenderer } from 'three';
import { CanvasAtlas, type CanvasPen, inkOf, MAX_CELL } from '../backend/canvas-atlas.js';
import { packPair } from './label-factory.js';

export const LABEL_ATLAS = { firstSide: 1024, maxSide: 8192 };
const MAX_GLYPHS = 2 ** 15;
export const NOT_STORED = -1;

/** A character, or a tile of a whole line that has to be shaped. In device pixels. */
export interface Glyph {
  readonly text: string;
  readonly fontPixels: number;
  readonly advance: number;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** Where it is in the atlas, as a packed pair, or `NOT_STORED`. */
  spot: number;
}

/** Whether a UTF-16 unit looks the same whatever its neighbours: Latin, Greek, Cyrillic, signs, CJK and Hangul. */
export function standsAlone(unit: number): boolean {
  if (unit < 0x2000) return unit < 0x300 || (unit >= 0x370 && unit < 0x483) || (unit >= 0x1e00 && unit < 0x2000);
  if (unit < 0x3000) return (unit >= 0x2010 && unit < 0x2028) || (unit >= 0x2100 && unit < 0x2c00);
  return (unit < 0xd7a4 && unit !== 0x3099 && unit !== 0x309a) || (unit >= 0xff00 && unit < 0xffef);
}

/**
 * Measures each character once for each size, so that text that changes costs only look-ups. It is rasterised when it
 * is first seen.
 */
export class GlyphCache {
  readonly atlas: CanvasAtlas;
  readonly maxSide: number;
  private readonly glyphs = new Map<number | string, Glyph[]>();

  constructor(renderer: WebGLRenderer) {
    this.atlas = new CanvasAtlas(renderer, LABEL_ATLAS.firstSide);
    this.maxSide = Math.min(LABEL_ATLAS.maxSide, renderer.capabilities.maxTextureSize);
  }

  ofUnit(unit: number, fontPixels: number): Glyph {
    const key = (fontPixels << 16) | unit;
    return (this.glyphs.get(key) ?? this.measure(key, String.fromCharCode(unit), fontPixels))[0];
  }

  /** From left to right. Only the last has an advance. */
  ofLine(text: string, fontPixels: number): readonly Glyph[] {
    const key = `${fontPixels} ${text}`;
    return this.glyphs.get(key) ?? this.measure(key, text, fontPixels);
  }

  /** Returns whether the atlas had room for it. */
  store(glyph: Glyph): boolean {
    const { text, fontPixels, left, top, width, height } = glyph;
    const cell = this.atlas.add(width, height, (pen) =>
      withFont(pen, fontPixels).fillText(text, -left, baselineOf(fontPixels) - top),
    );
    if (cell) glyph.spot = packPair(cell.x, cell.y);
    return cell !== undefined;
  }

  /** Starts afresh, which spoils every glyph given out before. */
  clear(side: number): void {
    this.glyphs.clear();
    this.atlas.clear(side);
  }

  private measure(key: number | string, text: string, fontPixels: number): Glyph[] {
    if (this.glyphs.size === MAX_GLYPHS) this.glyphs.clear();
    const metrics = withFont(this.atlas.penFor(1, 1), fontPixels).measureText(text);
    const ink = inkOf(metrics, 1);
    const height = Math.min(ink.bottom - ink.top, MAX_CELL);
    const top = ink.top + baselineOf(fontPixels);
    const tiles: Glyph[] = [];
    for (let { left } = ink; tiles.length === 0 || left < ink.right; left += MAX_CELL) {
      const width = Math.min(ink.right - left, MAX_CELL);
      const advance = typeof key === 'number' || left + width === ink.right ? metrics.width : 0;
      tiles.push({ text, fontPixels, advance, left, top, width, height, spot: NOT_STORED });
    }
    this.glyphs.set(key, tiles);
    return tiles;
  }
}

/** From the middle of a line. Browsers differ on where their own `'middle'` baseline is. */
function baselineOf(fontPixels: number): number {
  return Math.round(0.28 * fontPixels);
}

function withFont(pen: CanvasPen, fontPixels: number): CanvasPen {
  return Object.assign(pen, { font: `${fontPixels}px sans-serif`, fillStyle: 'white' });
}
