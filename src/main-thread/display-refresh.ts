import type { DisplayRefresh } from '../shared/display.js';

/** Timestamps may be whole milliseconds. This many give a period that holds its phase until the next measurement. */
const FRAMES = 40;
const REST_MS = 1000;
const USUAL_PERIOD_MS = 1000 / 60;
/** Slower frames are those of a busy or throttled page, which must not slow the renderer. */
const MAX_PERIOD_MS = 17.5;
/** Frames that stray from their refreshes by more than this share of the period do not show where those are. */
const MAX_JITTER = 1 / 8;
/** Two periods that differ by less than this are of one display. */
const SAME_PERIOD_MS = 0.03;
/** Drawing starts this long after a refresh, so that a small error does not put a frame before it. */
const MARGIN_MS = 2;

/**
 * Measures the display by the page's own frames, now and then, for a render worker whose frames are a plain timer.
 * While the page is blocked the last measurement stands, so no frame waits for the page.
 */
export function watchDisplay(
  view: { readonly hidden: boolean },
  report: (refresh: DisplayRefresh) => void,
  signal: AbortSignal,
): void {
  const assumed = { time: performance.timeOrigin, period: USUAL_PERIOD_MS };
  let measured: DisplayRefresh | undefined;
  const times: number[] = [];

  const onFrame = (timestamp: number) => {
    if (signal.aborted) return;
    times.push(performance.timeOrigin + timestamp + MARGIN_MS);
    if (times.length < FRAMES) requestAnimationFrame(onFrame);
    else rest();
  };
  const rest = () => {
    const fitted = fitRefresh(times.splice(0));
    if (fitted) measured = measured ? refine(fitted, measured) : fitted;
    report(measured ?? assumed);
    setTimeout(measure, REST_MS);
  };
  const measure = () => {
    if (signal.aborted) return;
    if (view.hidden) setTimeout(measure, REST_MS);
    else requestAnimationFrame(onFrame);
  };
  report(assumed);
  measure();
}

/** The time since an earlier measurement is a whole number of periods, and is longer than either took. */
function refine(fitted: DisplayRefresh, earlier: DisplayRefresh): DisplayRefresh {
  const span = fitted.time - earlier.time;
  const period = span / Math.round(span / fitted.period);
  return Math.abs(period - fitted.period) < SAME_PERIOD_MS ? { time: fitted.time, period } : fitted;
}

/** The line through the frames' times by least squares, allowing for frames that were missed. */
function fitRefresh(times: number[]): DisplayRefresh | undefined {
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  const usualGap = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const counts = [0];
  for (const [index, gap] of gaps.entries()) counts.push(counts[index] + Math.round(gap / usualGap));

  const mean = (valueAt: (index: number) => number) =>
    times.reduce((sum, _time, index) => sum + valueAt(index), 0) / times.length;
  const meanCount = mean((index) => counts[index]);
  const meanTime = times[0] + mean((index) => times[index] - times[0]);
  const count = (index: number) => counts[index] - meanCount;
  const period = mean((index) => count(index) * (times[index] - meanTime)) / mean((index) => count(index) ** 2);
  const jitter = Math.sqrt(mean((index) => (times[index] - meanTime - count(index) * period) ** 2));
  if (!(period <= MAX_PERIOD_MS && jitter <= period * MAX_JITTER)) return undefined;
  return { time: meanTime + count(times.length - 1) * period, period };
}
