// Which rows and columns are laid out in chunks: the long ones, if nesting their children would move none of them.
import type { Widget } from '../tree/widget.js';
import type { LayoutStyle } from './layout-style.js';

/** A list is chunked from this length, and stays so down to half of it. */
export const LONG_LIST = 64;

const AXES = {
  row: { size: 'width', least: 'minWidth', most: 'maxWidth', start: 'left', end: 'right' },
  column: { size: 'height', least: 'minHeight', most: 'maxHeight', start: 'top', end: 'bottom' },
} as const;

/** Whether a container may be chunked, provided that its children are rigid. */
export function isChunkable(widget: Widget): boolean {
  const isLong = widget.children.length >= (widget.list ? LONG_LIST / 2 : LONG_LIST);
  return isLong && widget.isList && !widget.layoutNode?.style.justify?.startsWith('space') && isUnbounded(widget);
}

/** Whether a child's place and size owe nothing to the length of its list. */
export function isRigid({ options, container }: Widget): boolean {
  const axis = axisOf(container?.layoutNode?.style ?? {});
  if (options.position === 'absolute' || options.grow || (options.basis ?? 'auto') !== 'auto') return false;
  if (Object.values(axis).some((name) => String(options[name]).endsWith('%'))) return false;
  // Yoga measures the parent by such a size, although the child then gets its bound.
  const [size, least, most] = [axis.size, axis.least, axis.most].map((name) => Number(options[name]));
  return !(size < least || size > most);
}

/** The axis along which a container of this style is as long as its children want, if there is one. */
export function freeAxisOf(style: LayoutStyle) {
  const axis = axisOf(style);
  const isSized = [style[axis.size], style[axis.most], style.basis, style.aspectRatio].some(
    (length) => (length ?? 'auto') !== 'auto',
  );
  return isSized || style.wrap || style.position === 'absolute' ? undefined : axis;
}

/** Whether nothing between it and a scroll view limits its length, so that no child ever shrinks. */
function isUnbounded({ layoutNode, container }: Widget): boolean {
  const outer = container?.layoutNode?.style;
  if (!layoutNode || !outer || freeAxisOf(layoutNode.style) !== axisOf(outer)) return false;
  return outer.scrolls || isUnbounded(container);
}

function axisOf({ flow }: LayoutStyle) {
  return flow?.startsWith('row') ? AXES.row : AXES.column;
}
