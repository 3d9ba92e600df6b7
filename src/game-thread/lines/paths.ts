// Paths are lists of points, three numbers each.

/** The longest side of the box round a path. */
export function sizeOf(path: number[], count: number): number {
  let size = 0;
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let at = axis; at < 3 * count; at += 3) {
      least = Math.min(least, path[at]);
      most = Math.max(most, path[at]);
    }
    size = Math.max(size, most - least);
  }
  return size;
}

/**
 * A line leaves out only what the one before it covers, so a line of no length would hide a joint from the next. Returns
 * how many points are left, which is two for a dot.
 */
export function dropRepeats(path: number[], count: number, tolerance: number): number {
  let kept = 1;
  for (let index = 1; index < count; index++) {
    if (areNear(path, index, kept - 1, tolerance)) continue;
    for (let axis = 0; axis < 3; axis++) path[3 * kept + axis] = path[3 * index + axis];
    kept++;
  }
  return Math.max(kept, 2);
}

export function areNear(path: number[], first: number, second: number, tolerance: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (Math.abs(path[3 * first + axis] - path[3 * second + axis]) > tolerance) return false;
  }
  return true;
}
