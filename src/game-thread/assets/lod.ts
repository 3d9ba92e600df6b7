/** For a level that states no size: a quarter of the view's height for the first, and half as much for each next. */
export function defaultScreenSize(level: number): number {
  return 0.25 / 2 ** level;
}

export const MAX_LODS = 16;
