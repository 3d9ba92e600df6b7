// Searches of the visible widgets in reading order, in which a parent comes before its children. -1 goes backward.
import type { Widget } from './widget.js';

type Test = (widget: Widget) => boolean;

/** The first that passes among a widget and all inside it. */
export function findIn(widget: Widget, direction: 1 | -1, test: Test): Widget | undefined {
  if (widget.options.visible === false) return undefined;
  if (direction > 0) return test(widget) ? widget : findAmong(widget, 0, 1, test);
  return findAmong(widget, widget.layoutChildren.length - 1, -1, test) ?? (test(widget) ? widget : undefined);
}

/** The nearest that passes after a widget, or before it. */
export function findFrom(start: Widget, direction: 1 | -1, test: Test): Widget | undefined {
  let found = direction > 0 ? findAmong(start, 0, 1, test) : undefined;
  for (let inner = start, outer = holderOf(inner); outer && !found; inner = outer, outer = holderOf(outer)) {
    found = findAmong(outer, indexIn(outer.layoutChildren, inner) + direction, direction, test);
    if (!found && direction < 0 && test(outer)) found = outer;
  }
  return found;
}

/** Most rows are added at the end. */
export function indexIn(widgets: readonly Widget[], widget: Widget): number {
  return widgets.at(-1) === widget ? widgets.length - 1 : widgets.indexOf(widget);
}

function findAmong({ layoutChildren }: Widget, first: number, direction: 1 | -1, test: Test): Widget | undefined {
  for (let index = first; index >= 0 && index < layoutChildren.length; index += direction) {
    const found = findIn(layoutChildren[index], direction, test);
    if (found) return found;
  }
  return undefined;
}

function holderOf({ chunk, container }: Widget): Widget | undefined {
  return chunk ?? container;
}
