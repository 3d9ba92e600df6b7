import { MAX_CELL } from '../backend/canvas-atlas.js';
import { type Rasters, type Tiles, tilesOf } from '../text/rasters.js';
import { packPair } from './label-factory.js';

const WHITE = [1, 1, 1, 1] as const;
/** In font sizes below the middle of a line. Browsers differ on where their own `'middle'` baseline is. */
const BASELINE = 0.28;
const MAX_GLYPHS = 2 ** 15;
export const NOT_STORED = -1;

/** A character, or a tile of a whole line that has to be shaped. In device pixels. */
export interface Glyph {
  readonly tiles: Tiles;
  readonly column: number;
  readonly advance: number;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** Where it is in the atlas, as a packed pair, or `NOT_STORED`. */
  spot: number;
}

/** Whether a UTF-16 unit has one shape whatever its neighbours: Latin, Greek, Cyrillic, signs, CJK and Hangul. */
export function standsAlone(unit: number): boolean {
  if (unit < 0x2000) return unit < 0x300 || (unit >= 0x370 && unit < 0x483) || (unit >= 0x1e00 && unit < 0x2000);
  if (unit < 0x3000) return (unit >= 0x2010 && unit < 0x2028) || (unit >= 0x2100 && unit < 0x2c00);
  return (unit < 0xd7a4 && unit !== 0x3099 && unit !== 0x309a) || (unit >= 0xff00 && unit < 0xffef);
}

/** Finds the raster of a character by a number, so that text that changes builds no strings. */
export class GlyphCache {
  private readonly glyphs = new Map<number | string, Glyph[]>();

  constructor(private readonly rasters: Rasters) {}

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
    const cell = this.rasters.cellOf(glyph.tiles, glyph.column, 0);
    if (cell) glyph.spot = packPair(cell.x, cell.y);
    return cell !== undefined;
  }

  /** Call it when the atlas has been cleared. Every glyph given out before is invalid. */
  clear(): void {
    this.glyphs.clear();
  }

  private measure(key: number | string, text: string, fontPixels: number): Glyph[] {
    if (this.glyphs.size === MAX_GLYPHS) this.glyphs.clear();
    const raster = this.rasters.ofText({ text, font: `${fontPixels}px sans-serif`, color: WHITE });
    const tiles = tilesOf(raster, 1);
    const { ink } = tiles;
    const height = Math.min(ink.bottom - ink.top, MAX_CELL);
    const top = ink.top + Math.round(BASELINE * fontPixels);
    const glyphs: Glyph[] = [];
    for (let { left } = ink; glyphs.length === 0 || left < ink.right; left += MAX_CELL) {
      const width = Math.min(ink.right - left, MAX_CELL);
      const advance = typeof key === 'number' || left + width === ink.right ? (raster.advance as number) : 0;
      glyphs.push({ tiles, column: glyphs.length, advance, left, top, width, height, spot: NOT_STORED });
    }
    this.glyphs.set(key, glyphs);
    return glyphs;
  }
}
