import { breakablePieces } from './break-opportunities.js';
import type { Font } from './font.js';
import { type Direction, directionOf, graphemesOf } from './segments.js';

export interface Line {
  text: string;
  width: number;
  direction: Direction;
}

const ELLIPSIS = '…';
/** Layout hands back in single precision the width that it was told. */
const SLACK = 0.01;

const NEWLINE = /\r\n|[\n-\r\u0085\u2028\u2029]/;
/** Spaces hang past the end of a line. The look behind keeps the search linear. */
const LAST_SPACES = /(?<![^\S\u00a0\u2007\u202f])[^\S\u00a0\u2007\u202f]+$/;

const trim = (text: string) => text.replace(LAST_SPACES, '');
/** Text as it is drawn if a line breaks after it. Only there does a soft hyphen show. */
const beforeBreak = (text: string) => trim(text.replace(/\u00ad$/, '-'));

/** Breaks text at each newline, and wherever it must to fit `maxWidth`. What is past `maxLines` gives an ellipsis. */
export function breakLines(text: string, font: Font, maxWidth: number, maxLines: number, fixed?: Direction): Line[] {
  const room = maxWidth + SLACK;
  const paragraphs = text.split(NEWLINE);
  const lines: Line[] = [];
  for (let index = 0; index < paragraphs.length && lines.length < maxLines; index++) {
    const paragraph = paragraphs[index];
    const direction = fixed ?? directionOf(paragraph) ?? 'ltr';
    const left = maxLines - lines.length;
    let parts = font.widthOf(paragraph) <= room ? [paragraph] : wrap(paragraph, font, room, left);
    if (parts.length > left || (parts.length === left && index < paragraphs.length - 1)) {
      parts = [...parts.slice(0, left - 1).map(beforeBreak), shorten(parts.slice(left - 1).join(''), font, room)];
    } else if (parts.length > 1 || font.widthOf(paragraph) > room) {
      parts = [...parts.slice(0, -1).map(beforeBreak), trim(parts.at(-1) as string)];
    }
    for (const part of parts) lines.push({ text: part, width: font.widthOf(part), direction });
  }
  return lines;
}

/** Fills lines greedily, and stops once there are more than `limit`. */
function wrap(paragraph: string, font: Font, room: number, limit: number): string[] {
  const lines = [''];
  let used = 0;
  const append = (piece: string) => {
    if (used > 0 && trim(piece) && used + font.widthOf(beforeBreak(piece)) > room) {
      lines.push('');
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += font.widthOf(piece);
  };
  for (const piece of breakablePieces(paragraph)) {
    if (lines.length > limit) break;
    if (font.widthOf(beforeBreak(piece)) <= room) append(piece);
    else graphemesOf(piece).forEach(append);
  }
  return lines;
}

/** The longest start of `text` that fits with an ellipsis after it. */
function shorten(text: string, font: Font, room: number): string {
  const graphemes = graphemesOf(text);
  const cut = (count: number) => trim(graphemes.slice(0, count).join('')) + ELLIPSIS;
  let [fits, tooMany] = [0, graphemes.length + 1];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (font.widthOf(cut(middle)) <= room) fits = middle;
    else tooMany = middle;
  }
  return cut(fits);
}
