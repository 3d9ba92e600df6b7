const origin = performance.timeOrigin;

/** Milliseconds on the epoch that the page and its workers share. */
export function now(): number {
  return origin + performance.now();
}
