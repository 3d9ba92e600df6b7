import { type ColorLike, type Rgba, toRgba } from '../../values/color.js';
import { checkColor, checkFraction, checkOptions, oneOf } from '../../values/schema.js';
import { checkPixels } from '../limits.js';
import { checkFontFamily, checkFontSize, checkLanguage } from '../text/font.js';
import type { Direction } from '../text/segments.js';

/** The colours, font and shapes of widgets. A widget's `theme` option changes parts of it for that widget and all inside it. */
export interface Theme {
  /** As in CSS: `'"Noto Sans", sans-serif'`. */
  fontFamily: string;
  /** In pixels. Controls are sized by it. */
  fontSize: number;
  /** `rtl` mirrors the layout and the controls. If it is given, all text starts on its side. */
  direction?: Direction;
  /** A language tag, such as `ja` or `zh-Hant`. It picks the forms of Han characters, and a screen reader's voice. */
  lang?: string;
  /** Of the corners of controls. */
  radius: number;
  text: ColorLike;
  /** Placeholders, arrows and scroll bars. */
  mutedText: ColorLike;
  accent: ColorLike;
  /** Text and marks on the accent colour. */
  onAccent: ColorLike;
  /** Buttons, dropdowns and tracks. */
  control: ColorLike;
  /** Text fields and empty checkboxes. */
  field: ColorLike;
  border: ColorLike;
  popup: ColorLike;
  /** Laid over a control under a pointer. */
  hover: ColorLike;
  /** Laid over a control that is held down. */
  pressed: ColorLike;
  /** The ring round the control that has the keyboard. */
  focus: ColorLike;
  selection: ColorLike;
  disabledOpacity: number;
}

export const DARK_THEME: Readonly<Theme> = Object.freeze({
  fontFamily: 'system-ui, sans-serif',
  fontSize: 20,
  radius: 9,
  text: '#f1f4fb',
  mutedText: '#9aa7c2',
  accent: '#3b6ef5',
  onAccent: '#ffffff',
  control: '#2c3650',
  field: '#10162a',
  border: '#4a5778',
  popup: '#222b43',
  hover: '#ffffff1f',
  pressed: '#00000042',
  focus: '#8fb4ff',
  selection: '#3157b8',
  disabledOpacity: 0.35,
});

export const LIGHT_THEME: Readonly<Theme> = Object.freeze({
  ...DARK_THEME,
  text: '#172033',
  mutedText: '#5f6b83',
  accent: '#2a5fe8',
  control: '#d9e0ec',
  field: '#ffffff',
  border: '#aab4c8',
  popup: '#ffffff',
  hover: '#1020401f',
  pressed: '#10204042',
  focus: '#2a5fe8',
  selection: '#b9d0ff',
  disabledOpacity: 0.5,
});

const CHECKS = {
  ...Object.fromEntries(Object.keys(DARK_THEME).map((name) => [name, checkColor])),
  fontFamily: checkFontFamily,
  fontSize: checkFontSize,
  direction: oneOf(['ltr', 'rtl']),
  lang: checkLanguage,
  radius: checkPixels,
  disabledOpacity: checkFraction,
};

export function checkTheme(name: string, theme: Partial<Theme>): Partial<Theme> {
  const parts = Object.entries(checkOptions(name, CHECKS, theme));
  return Object.fromEntries(parts.filter(([, value]) => value !== undefined));
}

/** The key that means from left to right what `key` means in a theme. */
export function keyFacing({ direction }: Theme, key: string): string {
  if (direction !== 'rtl') return key;
  return key === 'ArrowLeft' ? 'ArrowRight' : key === 'ArrowRight' ? 'ArrowLeft' : key;
}

/** A colour that was checked before. */
export function ink(color: ColorLike): Rgba {
  return toRgba('color', color);
}

/** One colour laid over another. They mix as the eye sees them, so that a faint wash is faint on any colour. */
export function wash(base: ColorLike, over: ColorLike): Rgba {
  const [under, top] = [ink(base), ink(over)];
  const alpha = top[3] + under[3] * (1 - top[3]);
  const share = alpha && top[3] / alpha;
  const mix = (channel: number) => (Math.sqrt(under[channel]) * (1 - share) + Math.sqrt(top[channel]) * share) ** 2;
  return [mix(0), mix(1), mix(2), alpha];
}
