let origin = performance.timeOrigin;

/** Milliseconds on the epoch that the page and its workers share. */
export function now(): number {
  return origin + performance.now();
}

/** Puts this thread's clock forward. A sleep stops the clocks of old threads, and a new one starts from the date. */
export function shiftClock(milliseconds: number): void {
  origin += milliseconds;
}
