import { graphemesOf } from './segments.js';

/** Characters that fill a square. */
const WIDE =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Bopomofo}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]|\ufe0f/u;
const UNSEEN = /[\u00ad\u200b\u2060]/g;

/** In ems, for a thread that has no canvas: 1 for each CJK character or emoji, and 0.5 for any other. */
export function estimateWidth(text: string): number {
  return graphemesOf(text.replace(UNSEEN, '')).reduce((sum, grapheme) => sum + (WIDE.test(grapheme) ? 1 : 0.5), 0);
}
