import { checkBoolean } from '../../../shared/check.js';
import type { CornerRadius } from '../../../shared/widgets/draw-list.js';
import type { ColorLike } from '../../values/color.js';
import { type Check, type Checks, checkColor, checkFraction } from '../../values/schema.js';
import { checkCorners, LAYOUT_CHECKS, type LayoutOptions } from '../layout/layout-style.js';
import { checkPixels, checkString } from '../limits.js';
import { checkTheme, type Theme } from '../theme/theme.js';

/** What every widget takes. Lengths are in the panel's pixels. */
export interface WidgetOptions extends LayoutOptions {
  background?: ColorLike;
  /** Of all corners, or of each, clockwise from the top left. */
  radius?: CornerRadius;
  /** The border lies inside the widget, and takes no room. */
  borderWidth?: number;
  borderColor?: ColorLike;
  /** How far a soft shadow reaches beyond it. */
  shadow?: number;
  opacity?: number;
  /** Dims it and all inside it, and keeps input from them. */
  disabled?: boolean;
  /** What a screen reader calls it. */
  name?: string;
  /** Changes the theme for it and all inside it. */
  theme?: Partial<Theme>;
}

export const WIDGET_CHECKS: Checks<WidgetOptions> = {
  ...LAYOUT_CHECKS,
  background: checkColor,
  radius: checkCorners,
  borderWidth: checkPixels,
  borderColor: checkColor,
  shadow: checkPixels,
  opacity: checkFraction,
  disabled: checkBoolean,
  name: checkString,
  theme: checkTheme,
};

/** What all widgets of one class share. */
export interface WidgetKind {
  /** Names it in errors. */
  name: string;
  checks: Readonly<Record<string, Check>>;
  /** Refuses options that are each right but do not go together. */
  checkTogether?(options: never): void;
}
