import type { Widget } from './widget.js';

/** The topmost solid widget at a point, which is counted from the corner of `widget`'s parent. Popups are left out. */
export function findSolid(widget: Widget, outerX: number, outerY: number): Widget | undefined {
  const { frame, extent, layoutChildren: children } = widget;
  const x = outerX - frame.x - widget.shiftX;
  const y = outerY - frame.y - widget.shiftY;
  const inside = x >= 0 && y >= 0 && x < frame.width && y < frame.height;
  const isNear = x >= extent.left && y >= extent.top && x < extent.right && y < extent.bottom;
  if (!(widget.clips ? inside : isNear) || widget.options.visible === false) return undefined;
  if (inside && widget.coversChildrenAt?.(x, y)) return widget;
  for (let index = children.length - 1; index >= 0; index--) {
    const found = children[index].isPopup ? undefined : findSolid(children[index], x, y);
    if (found) return found;
  }
  return inside && widget.solid ? widget : undefined;
}
