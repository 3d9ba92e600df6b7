import { defineLayout } from '../../shared/layout.js';
import { LABEL, labelWords } from '../../shared/lines/label-records.js';
import { withRoom } from '../backend/with-room.js';
import { type Glyph, type GlyphCache, standsAlone } from './glyph-cache.js';
import { packPair } from './label-factory.js';

const NEWLINE = 10;
const LINE_HEIGHT = 1.2;
/** No character is wider than this many font sizes. */
const WIDEST = 16;
/** Places are packed in 16 bits. Text that is further than this from its anchor is off any screen. */
const MAX_REACH = 2 ** 14;

/** Where a label's record is, half the size of its text, and its run of glyphs. Until it is laid out, the size is a bound. */
export const EXTENT = defineLayout({ record: 1, state: 1, halfWidth: 1, halfHeight: 1, first: 1, end: 1 });
export const STATE = { listed: 0, laidOut: 1, stored: 2 };

/** The glyphs of a list of labels. Each label is laid out only once it may be in view. */
export class LabelLayout {
  count = 0;
  extents = new Int32Array();
  readonly glyphs: Glyph[] = [];
  /** For each glyph, a packed pair: its corner from the anchor, to the right and down. */
  readonly offsets: number[] = [];
  glyphCount = 0;
  private pixelRatio = 1;
  private readonly line: Glyph[] = [];

  constructor(private readonly cache: GlyphCache) {}

  /** Takes the records from the word `first` up to `end`. */
  list(words: Int32Array, first: number, end: number, pixelRatio: number): void {
    const extents = withRoom(this.extents, Math.ceil((end - first) / LABEL.stride) * EXTENT.stride);
    // A label has fewer glyphs than words, so this room is left from a much longer list.
    if (this.glyphs.length > 8 * (end - first)) this.glyphs.length = this.offsets.length = 0;
    this.extents = extents;
    this.pixelRatio = pixelRatio;
    this.count = this.glyphCount = 0;
    for (let record = first; record < end; record += labelWords(words[record + LABEL.length])) {
      const extent = EXTENT.stride * this.count++;
      const bound = words[record + LABEL.length] * words[record + LABEL.size] * pixelRatio;
      extents[extent + EXTENT.record] = record;
      extents[extent + EXTENT.state] = STATE.listed;
      extents[extent + EXTENT.halfWidth] = Math.min((bound * WIDEST) / 2, MAX_REACH);
      extents[extent + EXTENT.halfHeight] = Math.min(bound * LINE_HEIGHT, MAX_REACH);
    }
  }

  layOut(words: Int32Array, extent: number): void {
    const { extents } = this;
    const record = extents[extent + EXTENT.record];
    const fontPixels = Math.max(Math.round(words[record + LABEL.size] * this.pixelRatio), 1);
    const first = record + LABEL.stride;
    const end = first + words[record + LABEL.length];
    const lineHeight = Math.round(fontPixels * LINE_HEIGHT);
    let height = lineHeight;
    for (let at = first; at < end; at++) if (words[at] === NEWLINE) height += lineHeight;
    let width = 0;
    extents[extent + EXTENT.first] = this.glyphCount;
    for (let start = first, y = (lineHeight - height) >> 1; start < end; y += lineHeight) {
      let stop = start;
      while (stop < end && words[stop] !== NEWLINE) stop++;
      if (Math.abs(y) < MAX_REACH) width = Math.max(width, this.layOutLine(words, start, stop, fontPixels, y));
      start = stop + 1;
    }
    extents[extent + EXTENT.end] = this.glyphCount;
    extents[extent + EXTENT.state] = STATE.laidOut;
    extents[extent + EXTENT.halfWidth] = Math.min(Math.ceil(width / 2), MAX_REACH);
    extents[extent + EXTENT.halfHeight] = Math.min(height >> 1, MAX_REACH);
  }

  /** Centres one line at height `y`, and returns its width. */
  private layOutLine(words: Int32Array, start: number, stop: number, fontPixels: number, y: number): number {
    const { cache, glyphs, offsets } = this;
    let isPlain = true;
    for (let at = start; at < stop; at++) isPlain &&= standsAlone(words[at]);
    if (isPlain) for (let at = start; at < stop; at++) this.line[at - start] = cache.ofUnit(words[at], fontPixels);
    const line = isPlain ? this.line : cache.ofLine(String.fromCharCode(...words.subarray(start, stop)), fontPixels);
    const count = isPlain ? stop - start : line.length;
    let width = 0;
    for (let index = 0; index < count; index++) width += line[index].advance;
    for (let index = 0, x = -width / 2; index < count; x += line[index++].advance) {
      const left = Math.round(x) + line[index].left;
      if (Math.abs(left) > MAX_REACH) continue;
      offsets[this.glyphCount] = packPair(left, y + line[index].top);
      glyphs[this.glyphCount++] = line[index];
    }
    return width;
  }
}
