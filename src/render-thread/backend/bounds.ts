/** A rectangle by its edges. It is empty unless `left < right` and `top < bottom`. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const NOWHERE: Readonly<Bounds> = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
export const EVERYWHERE: Readonly<Bounds> = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** More regions than this are merged, because each costs a walk of the draw list. */
const MAX_REGIONS = 6;

export function boundsAt(x: number, y: number, width: number, height: number): Bounds {
  return { left: x, top: y, right: x + width, bottom: y + height };
}

export function isEmpty({ left, top, right, bottom }: Bounds): boolean {
  return !(left < right && top < bottom);
}

export function overlap(first: Bounds, second: Bounds): boolean {
  return (
    first.left < second.right && second.left < first.right && first.top < second.bottom && second.top < first.bottom
  );
}

export function intersect(first: Bounds, second: Bounds): Bounds {
  const shared = {
    left: Math.max(first.left, second.left),
    top: Math.max(first.top, second.top),
    right: Math.min(first.right, second.right),
    bottom: Math.min(first.bottom, second.bottom),
  };
  return isEmpty(shared) ? NOWHERE : shared;
}

export function unite(first: Bounds, second: Bounds): Bounds {
  return {
    left: Math.min(first.left, second.left),
    top: Math.min(first.top, second.top),
    right: Math.max(first.right, second.right),
    bottom: Math.max(first.bottom, second.bottom),
  };
}

/** Moves it by `x` and `y`, and widens it by `margin` all round. */
export function shift({ left, top, right, bottom }: Bounds, x: number, y: number, margin = 0): Bounds {
  return { left: left + x - margin, top: top + y - margin, right: right + x + margin, bottom: bottom + y + margin };
}

/** Scales it, and rounds it outward. */
export function scaleOut({ left, top, right, bottom }: Bounds, scaleX: number, scaleY = scaleX): Bounds {
  return {
    left: Math.floor(left * scaleX),
    top: Math.floor(top * scaleY),
    right: Math.ceil(right * scaleX),
    bottom: Math.ceil(bottom * scaleY),
  };
}

export function areEqual(first: Bounds, second: Bounds): boolean {
  return (
    first.left === second.left &&
    first.top === second.top &&
    first.right === second.right &&
    first.bottom === second.bottom
  );
}

/** Adds to a short list of rectangles that do not overlap, and that cover all that was added. */
export function addRegion(regions: Bounds[], added: Bounds): void {
  if (isEmpty(added)) return;
  let partner = regions.findIndex((region) => overlap(region, added));
  if (partner < 0 && regions.length === MAX_REGIONS) {
    const growths = regions.map((region) => areaOf(unite(region, added)) - areaOf(region));
    partner = growths.indexOf(Math.min(...growths));
  }
  if (partner < 0) regions.push(added);
  else addRegion(regions, unite(regions.splice(partner, 1)[0], added));
}

function areaOf({ left, top, right, bottom }: Bounds): number {
  return (right - left) * (bottom - top);
}
