/** Long enough that a browser which gives whole pixels still gives a direction. */
const AXIS_LENGTH = 128;

export type Point = [x: number, y: number];

/** Where an element shows its picture, in its own CSS pixels from inside its border. A canvas leaves its padding empty. */
export function pictureBox(element: HTMLElement) {
  const style = element instanceof HTMLCanvasElement && getComputedStyle(element);
  const [left, top, right, bottom] = (['Left', 'Top', 'Right', 'Bottom'] as const).map(
    (side) => (style && Number.parseFloat(style[`padding${side}`])) || 0,
  );
  return { left, top, width: element.clientWidth - left - right, height: element.clientHeight - top - bottom };
}

/** A point of the window in the element's own CSS pixels from inside its border, under any transforms and zoom. */
export function toElementPoint(element: HTMLElement, clientX: number, clientY: number): Point {
  const [x, y] = offsetOf(element, clientX, clientY);
  const { clientLeft, clientTop, offsetWidth, offsetHeight } = element;
  if (clientLeft + clientTop === 0) return [x, y];
  // Some versions of WebKit measure from outside the border, which shows in where they put the middle.
  const [middleX, middleY] = offsetOf(element, ...middleOf(element));
  const outside = middleX + middleY > (offsetWidth + offsetHeight - clientLeft - clientTop) / 2;
  return outside ? [x - clientLeft, y - clientTop] : [x, y];
}

/** A move across the window, along the element's own axes at its middle. */
export function toElementMove(element: HTMLElement, dx: number, dy: number): Point {
  const [x, y] = middleOf(element);
  const from = offsetOf(element, x, y);
  const across = offsetOf(element, x + AXIS_LENGTH, y);
  const down = offsetOf(element, x, y + AXIS_LENGTH);
  const along = (axis: number) =>
    (Math.round(across[axis] - from[axis]) * dx + Math.round(down[axis] - from[axis]) * dy) / AXIS_LENGTH;
  return [along(0), along(1)];
}

/** The CSS `zoom` of an element and its ancestors together. Few browsers have `currentCSSZoom` yet. */
export function zoomOf(element: Element | null): number {
  if (!element) return 1;
  const { assignedSlot, parentElement, parentNode } = element;
  const parent = assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : parentElement);
  return (Number(getComputedStyle(element).zoom) || 1) * zoomOf(parent);
}

/** Only an event's offset undoes every transform, and a real event may be on another element. So one is made. */
function offsetOf(element: HTMLElement, clientX: number, clientY: number): Point {
  const zoom = zoomOf(element);
  const probe = new PointerEvent('twinloop-probe', { clientX, clientY, view: window });
  const offset: Point = [0, 0];
  // In a shadow tree, an event forgets its target once it has been dispatched.
  const read = () => Object.assign(offset, [probe.offsetX / zoom, probe.offsetY / zoom]);
  element.addEventListener(probe.type, read, { once: true });
  element.dispatchEvent(probe);
  return offset;
}

function middleOf(element: HTMLElement): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}
