import type { Node } from 'yoga-layout/load';
import { checkBoolean, checkNumber, invalid } from '../../../shared/check.js';
import { type Checks, numberIn, oneOf } from '../../values/schema.js';
import { checkPixels, MAX_PIXELS } from '../limits.js';

/** Pixels, or a share of the parent. */
export type Length = number | `${number}%`;
/** As in CSS: all sides; vertical and horizontal; or top, right, bottom and left. */
export type Sides = number | readonly [number, number] | readonly [number, number, number, number];

// The values are Yoga's enums. Importing those would bring the whole engine with them.
const ALIGNS = { start: 1, center: 2, end: 3, stretch: 4 } as const;
const JUSTIFIES = { start: 0, center: 1, end: 2, 'space-between': 3, 'space-around': 4, 'space-evenly': 5 } as const;
const FLOWS = { column: 0, 'column-reverse': 1, row: 2, 'row-reverse': 3 } as const;
const POSITIONS = { relative: 1, absolute: 2 } as const;
const READINGS = { ltr: 1, rtl: 2 } as const;
/** Left and right are Yoga's start and end, which change places from right to left. */
const EDGE = { left: 4, top: 1, right: 5, bottom: 3 } as const;
const EDGES = [EDGE.top, EDGE.right, EDGE.bottom, EDGE.left];
const GUTTER = { column: 0, row: 1 } as const;
const OVERFLOW = { visible: 0, scroll: 2 } as const;

export type Align = keyof typeof ALIGNS;
export type Justify = keyof typeof JUSTIFIES;

/** A widget's size and place, by the rules of flexbox. Sizes include padding. */
export interface LayoutOptions {
  width?: Length | 'auto';
  height?: Length | 'auto';
  minWidth?: Length;
  minHeight?: Length;
  maxWidth?: Length;
  maxHeight?: Length;
  /** Width over height. */
  aspectRatio?: number;
  /** Its share of the room that is left in its row or column. */
  grow?: number;
  /** Its share of the room that is lacking. */
  shrink?: number;
  /** Its size along its row or column before it grows or shrinks. */
  basis?: Length | 'auto';
  alignSelf?: Align;
  margin?: Sides;
  padding?: Sides;
  /** An absolute widget takes no room, and is placed from its parent's edges. */
  position?: keyof typeof POSITIONS;
  left?: Length;
  top?: Length;
  right?: Length;
  bottom?: Length;
  /** A widget that is not visible takes no room. */
  visible?: boolean;
}

export interface FlowOptions {
  /** Between children, or between rows and between columns. */
  gap?: number | readonly [number, number];
  /** Where children lie across the row or column. */
  align?: Align;
  /** Where children lie along it. */
  justify?: Justify;
  wrap?: boolean;
}

export interface LayoutStyle extends LayoutOptions, FlowOptions {
  flow?: keyof typeof FLOWS;
  scrolls?: boolean;
  /** By default, its parent's. */
  reading?: keyof typeof READINGS;
}

const lengthFrom = (min: number) => (name: string, value: unknown) => {
  if (typeof value !== 'string') return checkNumber(name, value, { min, max: MAX_PIXELS });
  if (/^-?\d{1,4}(\.\d+)?(e-\d+)?%$/.test(value) && Number.parseFloat(value) >= min) return value;
  throw invalid(name, 'a number of pixels, or a percentage such as "50%"', value);
};
const checkLength = lengthFrom(0);
const checkOffset = lengthFrom(-MAX_PIXELS);
const checkSize = (name: string, value: unknown) => (value === 'auto' ? value : checkLength(name, value));

const listFrom = (min: number, lengths: number[]) => (name: string, value: unknown) => {
  const check = (part: unknown) => checkNumber(name, part, { min, max: MAX_PIXELS });
  if (!Array.isArray(value)) return check(value);
  if (lengths.includes(value.length)) return Array.from(value, check);
  throw invalid(name, `a number, or an array of ${lengths.join(' or ')}`, value);
};

export const checkCorners = listFrom(0, [4]);

export const LAYOUT_CHECKS: Checks<LayoutOptions> = {
  width: checkSize,
  height: checkSize,
  minWidth: checkLength,
  minHeight: checkLength,
  maxWidth: checkLength,
  maxHeight: checkLength,
  aspectRatio: numberIn({ min: 0.001, max: 1000 }),
  grow: checkPixels,
  shrink: checkPixels,
  basis: checkSize,
  alignSelf: oneOf(Object.keys(ALIGNS)),
  margin: listFrom(-MAX_PIXELS, [2, 4]),
  padding: listFrom(0, [2, 4]),
  position: oneOf(Object.keys(POSITIONS)),
  left: checkOffset,
  top: checkOffset,
  right: checkOffset,
  bottom: checkOffset,
  visible: checkBoolean,
};

export const FLOW_CHECKS: Checks<FlowOptions> = {
  gap: listFrom(0, [2]),
  align: oneOf(Object.keys(ALIGNS)),
  justify: oneOf(Object.keys(JUSTIFIES)),
  wrap: checkBoolean,
};

/** Side 0 is the top, and the others follow clockwise. */
export function sideOf(sides: Sides | undefined, side: number): number {
  return typeof sides === 'object' ? sides[side % sides.length] : (sides ?? 0);
}

const SETTERS: { [Name in keyof Required<LayoutStyle>]: (node: Node, value: LayoutStyle[Name]) => unknown } = {
  width: (node, value) => node.setWidth(value ?? 'auto'),
  height: (node, value) => node.setHeight(value ?? 'auto'),
  minWidth: (node, value) => node.setMinWidth(value),
  minHeight: (node, value) => node.setMinHeight(value),
  maxWidth: (node, value) => node.setMaxWidth(value),
  maxHeight: (node, value) => node.setMaxHeight(value),
  aspectRatio: (node, value) => node.setAspectRatio(value ?? Number.NaN),
  grow: (node, value) => node.setFlexGrow(value ?? 0),
  shrink: (node, value) => node.setFlexShrink(value ?? 0),
  basis: (node, value) => node.setFlexBasis(value ?? 'auto'),
  alignSelf: (node, value) => node.setAlignSelf(value ? ALIGNS[value] : 0),
  margin: (node, value) => EDGES.map((edge, side) => node.setMargin(edge, sideOf(value, side))),
  padding: (node, value) => EDGES.map((edge, side) => node.setPadding(edge, sideOf(value, side))),
  position: (node, value) => node.setPositionType(POSITIONS[value ?? 'relative']),
  left: (node, value) => node.setPosition(EDGE.left, value),
  top: (node, value) => node.setPosition(EDGE.top, value),
  right: (node, value) => node.setPosition(EDGE.right, value),
  bottom: (node, value) => node.setPosition(EDGE.bottom, value),
  visible: (node, value) => node.setDisplay(value === false ? 1 : 0),
  gap: (node, value) => [GUTTER.row, GUTTER.column].map((gutter, side) => node.setGap(gutter, sideOf(value, side))),
  align: (node, value) => node.setAlignItems(ALIGNS[value ?? 'stretch']),
  justify: (node, value) => node.setJustifyContent(JUSTIFIES[value ?? 'start']),
  wrap: (node, value) => node.setFlexWrap(value ? 1 : 0),
  flow: (node, value) => node.setFlexDirection(FLOWS[value ?? 'column']),
  reading: (node, value) => node.setDirection(value ? READINGS[value] : 0),
  scrolls: (node, value) => node.setOverflow(value ? OVERFLOW.scroll : OVERFLOW.visible),
};

/** Tells Yoga what differs between two styles, and returns whether anything does. Other fields are ignored. */
export function applyStyle(node: Node, style: LayoutStyle, before: LayoutStyle): boolean {
  let differs = false;
  for (const key in { ...before, ...style }) {
    const name = key as keyof LayoutStyle;
    if (!(name in SETTERS) || style[name] === before[name] || `${style[name]}` === `${before[name]}`) continue;
    SETTERS[name](node, style[name] as never);
    differs = true;
  }
  return differs;
}
