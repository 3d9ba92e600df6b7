import { checkBoolean } from '../../../shared/check.js';
import type { Rectangle, TextItem } from '../../../shared/widgets/draw-list.js';
import type { ColorLike } from '../../values/color.js';
import { type Checks, checkColor, numberIn, oneOf } from '../../values/schema.js';
import type { Size } from '../layout/layout-node.js';
import type { PanelItem } from '../panel/draw-list.js';
import { ink, type Theme } from '../theme/theme.js';
import { checkFontFamily, checkFontSize, type Font, getFont } from './font.js';
import { breakLines, type Line } from './line-breaker.js';
import type { Direction } from './segments.js';

/** What every widget with text takes. The theme gives the defaults. */
export interface FontOptions {
  color?: ColorLike;
  fontFamily?: string;
  fontSize?: number;
  /** As in CSS: 400 is normal and 700 is bold. */
  fontWeight?: number;
  italic?: boolean;
}

export interface ParagraphOptions extends FontOptions {
  /** `start` is the left for left-to-right text, and the right for right-to-left text. */
  textAlign?: 'start' | 'end' | 'left' | 'center' | 'right';
  /** As a multiple of the font size. */
  lineHeight?: number;
  /** Text that needs more ends in an ellipsis. */
  maxLines?: number;
  /** By default, each paragraph has the direction of its first letter. */
  direction?: Direction;
  /** The width of a rim round the letters, which keeps them legible on any scene. */
  outline?: number;
  outlineColor?: ColorLike;
}

export const FONT_CHECKS: Checks<FontOptions> = {
  color: checkColor,
  fontFamily: checkFontFamily,
  fontSize: checkFontSize,
  fontWeight: numberIn({ min: 1, max: 1000 }),
  italic: checkBoolean,
};

export const PARAGRAPH_CHECKS: Checks<ParagraphOptions> = {
  ...FONT_CHECKS,
  textAlign: oneOf(['start', 'end', 'left', 'center', 'right']),
  lineHeight: numberIn({ above: 0, max: 10 }),
  maxLines: numberIn({ integer: true, min: 1 }),
  direction: oneOf(['ltr', 'rtl']),
  outline: numberIn({ min: 0, max: 32 }),
  outlineColor: checkColor,
};

export const LINE_HEIGHT = 1.3;
const SHARE_BEFORE = {
  ltr: { start: 0, end: 1, left: 0, center: 0.5, right: 1 },
  rtl: { start: 1, end: 0, left: 0, center: 0.5, right: 1 },
};

/** The text of one widget. It keeps its lines until the text, its style or the room for it changes. */
export class TextBlock {
  font!: Font;
  lineHeight = 0;
  private text = '';
  private style: ParagraphOptions = {};
  private family = '';
  private weight = 0;
  private italic = false;
  private maxLines = Infinity;
  private direction: Direction | undefined;
  /** As it lies with all the room that it wants. */
  private free: (Size & { lines: Line[] }) | undefined;
  private fitted: (Size & { lines: Line[]; maxWidth: number }) | undefined;
  private side: Direction | undefined;

  /** A `side` makes text of either direction start there, as a label must to stay by its control. */
  constructor(private readonly defaults: Readonly<ParagraphOptions & { side?: Direction }> = {}) {}

  /** Call before `measure` and `paint`. */
  use(text: string, style: ParagraphOptions, theme: Theme): this {
    const { defaults, font } = this;
    const {
      fontFamily = theme.fontFamily,
      fontSize = theme.fontSize,
      fontWeight = defaults.fontWeight ?? 400,
      italic = false,
      maxLines = defaults.maxLines ?? Infinity,
      direction,
    } = style;
    const sameFace = fontFamily === this.family && fontWeight === this.weight && italic === this.italic;
    if (!sameFace || fontSize !== font.size || theme.lang !== font.lang || font.stale) {
      this.font = getFont(fontFamily, fontSize, fontWeight, italic, theme.lang);
      [this.family, this.weight, this.italic] = [fontFamily, fontWeight, italic];
    }
    const lineHeight = Math.ceil(fontSize * (style.lineHeight ?? LINE_HEIGHT) - 0.001);
    const sameLines = maxLines === this.maxLines && direction === this.direction && lineHeight === this.lineHeight;
    if (text !== this.text || font !== this.font || !sameLines) this.free = this.fitted = undefined;
    this.text = text;
    this.style = style;
    this.maxLines = maxLines;
    this.direction = direction;
    this.side = direction ?? theme.direction ?? defaults.side;
    this.lineHeight = lineHeight;
    return this;
  }

  measure(maxWidth: number): Size & { lines: Line[] } {
    this.free ??= this.arrange(Infinity);
    if (this.free.width <= maxWidth + 0.01) return this.free;
    if (this.fitted?.maxWidth !== maxWidth) this.fitted = this.arrange(maxWidth);
    return this.fitted;
  }

  /** Lines that are less high than `area` lie in its middle. */
  paint(items: PanelItem[], area: Rectangle, color: ColorLike): void {
    const { lineHeight, style } = this;
    const { textAlign = this.defaults.textAlign ?? 'start', outline, outlineColor = '#000000' } = style;
    const { lines, height } = this.measure(area.width);
    let y = area.y + (lines.length === 1 ? area.height - height : Math.max(area.height - height, 0)) / 2;
    for (const { text, width, direction } of lines) {
      const x = area.x + (area.width - width) * SHARE_BEFORE[this.side ?? direction][textAlign];
      const item = this.lineAt(text, x, y + lineHeight / 2, style.color ?? color, direction);
      if (outline) item.outline = { width: outline, color: ink(outlineColor) };
      if (text) items.push(item);
      y += lineHeight;
    }
  }

  lineAt(text: string, x: number, middle: number, color: ColorLike, direction: Direction): TextItem {
    const { css, drop, lang } = this.font;
    const item: TextItem = { kind: 'text', x, y: Math.round(middle + drop), text, font: css, color: ink(color) };
    if (direction === 'rtl') item.direction = direction;
    if (lang) item.lang = lang;
    return item;
  }

  private arrange(maxWidth: number): Size & { lines: Line[]; maxWidth: number } {
    // Whole pixels, as in a frame, so that paint finds the lines that layout made room for.
    const lines = breakLines(this.text, this.font, Math.floor(maxWidth + 0.01), this.maxLines, this.direction);
    const widest = lines.reduce((most, line) => Math.max(most, line.width), 0);
    return { lines, maxWidth, width: Math.ceil(widest - 0.01), height: lines.length * this.lineHeight };
  }
}
