import { DUE } from '../tree/due.js';
import type { Widget } from '../tree/widget.js';
import { Chunk } from './chunked-list.js';
import type { LayoutNode, Size } from './layout-node.js';

/**
 * Gives widgets the frames that Yoga found, and descends only where it has been. Edges are rounded, not sizes, so
 * that neighbours neither part nor overlap. `chunkSize` is the exact size of the chunk that holds the widget.
 */
export function readBack(widget: Widget, chunkSize?: Size): void {
  const { yoga } = widget.layoutNode as LayoutNode;
  const { frame, layoutChildren, chunk } = widget;
  if (!isVisible(widget)) return;
  // Each call into Yoga is dear, and for a leaf there is no descent to save.
  if (!chunk && layoutChildren.length > 0 && !yoga.hasNewLayout()) return;
  if (chunk || layoutChildren.length > 0) yoga.markLayoutSeen();
  const exact = yoga.getComputedLayout();
  const x = round(exact.left);
  const y = round(exact.top);
  const width = roundEnd(exact.left + exact.width, chunkSize?.width, chunk?.frame.width) - x;
  const height = roundEnd(exact.top + exact.height, chunkSize?.height, chunk?.frame.height) - y;
  const isResized = width !== frame.width || height !== frame.height;
  if (isResized) widget.invalidate(DUE.paint);
  else if (x !== frame.x || y !== frame.y) widget.invalidate(DUE.place);
  frame.x = x;
  frame.y = y;
  frame.width = Math.max(width, 0);
  frame.height = Math.max(height, 0);
  const isChunk = widget instanceof Chunk;
  // Yoga has been to all the members of a chunk, or to none.
  if (isChunk && !isResized && !layoutChildren.find(isVisible)?.layoutNode?.yoga.hasNewLayout()) return;
  for (const child of layoutChildren) readBack(child, isChunk ? exact : undefined);
  summarise(widget);
  widget.afterLayout?.();
}

/** Two sums for one edge differ in single precision, so halves, which are common, must not be the tie. */
function round(edge: number): number {
  return Math.round(edge + 1 / 64);
}

/** An edge at the end of a chunk is rounded as the chunk's was, or a seam could open before the next. */
function roundEnd(edge: number, chunkEnd = Number.NaN, roundedChunkEnd = 0): number {
  return Math.abs(edge - chunkEnd) < 0.01 ? roundedChunkEnd : round(edge);
}

/** Notes what others would have to search a widget's children for. */
function summarise(widget: Widget): void {
  const { extent, frame } = widget;
  extent.left = extent.top = 0;
  extent.right = frame.width;
  extent.bottom = frame.height;
  widget.holdsControl = false;
  for (const child of widget.layoutChildren) {
    if (!isVisible(child)) continue;
    widget.holdsControl ||= child.isControl || child.holdsControl;
    const { x, y } = child.frame;
    const inner = child.extent;
    extent.left = Math.min(extent.left, x + inner.left);
    extent.top = Math.min(extent.top, y + inner.top);
    extent.right = Math.max(extent.right, x + inner.right);
    extent.bottom = Math.max(extent.bottom, y + inner.bottom);
  }
}

function isVisible({ options }: Widget): boolean {
  return options.visible !== false;
}
