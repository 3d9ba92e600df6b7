const PLAIN = /^[ -~]*$/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const STRONG = /[\p{L}\u200e\u200f]/u;

const STRETCH = 256;

const segmenters: Partial<Record<'grapheme' | 'word', Intl.Segmenter>> = {};

export type Direction = 'ltr' | 'rtl';

export function segment(text: string, granularity: 'grapheme' | 'word'): Intl.Segments {
  segmenters[granularity] ??= new Intl.Segmenter(undefined, { granularity });
  return segmenters[granularity].segment(text);
}

/** What a reader takes for single characters: an emoji family is one, and so is a letter with its accents. */
export function graphemesOf(text: string): string[] {
  return PLAIN.test(text) ? text.split('') : split(text, 'grapheme');
}

/** A stretch at a time, because in some engines each step of a segmenter costs as much as its whole text. */
export function split(text: string, granularity: 'grapheme' | 'word'): string[] {
  const parts: string[] = [];
  for (let start = 0, length = STRETCH; start < text.length; ) {
    const found = Array.from(segment(text.slice(start, start + length), granularity), (part) => part.segment);
    // The cut may have changed the last two, so they are found again.
    const sure = start + length < text.length ? found.slice(0, -2) : found;
    length = sure.length > 0 ? STRETCH : length * 2;
    for (const part of sure) {
      parts.push(part);
      start += part.length;
    }
  }
  return parts;
}

/** That of the first letter, if there is one. */
export function directionOf(text: string): Direction | undefined {
  const letter = STRONG.exec(text)?.[0];
  return letter === undefined ? undefined : RIGHT_TO_LEFT.test(letter) ? 'rtl' : 'ltr';
}
