import type { PenCommand } from './pen-commands.js';

/** Linear red, green and blue, and alpha. Not premultiplied. */
export type DrawColor = readonly [number, number, number, number];

/** One for all corners, or one each, clockwise from the top left. */
export type CornerRadius = number | readonly [number, number, number, number];

export const IMAGE_FITS = ['fill', 'contain', 'cover'] as const;
export type ImageFit = (typeof IMAGE_FITS)[number];

/** The group that holds all other items. */
export const ROOT_KEY = 0;

/** In panel pixels from the origin of the item's group, with y down. */
export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Moves, clips and fades its children together, so that a scroll is a change to one item. */
export interface GroupItem {
  kind: 'group';
  x: number;
  y: number;
  /** Keys, from back to front. */
  children: readonly number[];
  /** From the group's own origin. */
  clip?: Rectangle & { radius?: number };
  /** Fades all that is inside as one picture. */
  opacity?: number;
  /** A higher layer is drawn over all lower ones, and escapes the clips of its ancestors. By default, the parent's. */
  layer?: number;
}

export interface BoxItem extends Rectangle {
  kind: 'box';
  color?: DrawColor;
  radius?: CornerRadius;
  /** Lies inside the rectangle. */
  border?: { width: number; color: DrawColor };
  /** As CSS's `box-shadow`. */
  shadow?: { x: number; y: number; blur: number; spread: number; color: DrawColor };
}

/** One line in one style. The browser shapes it. */
export interface TextItem {
  kind: 'text';
  /** The left edge, whatever the direction. */
  x: number;
  /** The alphabetic baseline. */
  y: number;
  text: string;
  /** The CSS shorthand. */
  font: string;
  color: DrawColor;
  direction?: 'ltr' | 'rtl';
  lang?: string;
  outline?: { width: number; color: DrawColor };
}

/** `Source` is a `Texture` on the game thread, and its proxy's id on the way to the render thread. */
export interface ImageItem<Source = number> extends Rectangle {
  kind: 'image';
  texture: Source;
  fit?: ImageFit;
  radius?: CornerRadius;
  tint?: DrawColor;
}

/** Recorded 2D canvas calls, clipped to the rectangle and counted from its corner. */
export interface DrawingItem extends Rectangle {
  kind: 'drawing';
  commands: readonly PenCommand[];
}

export type DrawItem<Source = number> = GroupItem | BoxItem | TextItem | ImageItem<Source> | DrawingItem;

/** The items that are new or differ, by key. Null deletes one. */
export type DrawListChange = [key: number, item: DrawItem | null][];
