import { invalid } from '../shared/check.js';
import { MEGABYTE } from '../shared/heap.js';
import type { Gauges, Stats } from '../shared/vitals.js';
import { App } from './app.js';

const REFRESH_MS = 500;
const STYLE =
  'position:absolute;top:0;left:0;margin:0;padding:6px 8px;font:11px/1.4 ui-monospace,monospace;' +
  'color:#fff;background:#000a;pointer-events:none';

/**
 * Shows an app's figures in the corner of its canvas, until the returned function is called or the app ends.
 *
 * @example
 * const hideStats = showStats(app);
 */
export function showStats<Game>(app: App<Game>): () => void {
  if (!(app instanceof App)) throw invalid('the argument of showStats()', 'what mount() resolved with', app);
  const panel = app.element.appendChild(document.createElement('pre'));
  panel.style.cssText = STYLE;
  let last: { stats: Stats; time: number } | undefined;
  const show = (stats: Stats) => {
    const time = performance.now();
    if (last) panel.textContent = describe(stats, last.stats, (time - last.time) / 1000);
    last = { stats, time };
  };
  const hide = () => {
    clearInterval(timer);
    panel.remove();
  };
  const refresh = () => app.stats().then(show, hide);
  const timer = setInterval(refresh, REFRESH_MS);
  refresh();
  return hide;
}

function describe(stats: Stats, earlier: Stats, seconds: number): string {
  const rate = (name: keyof Gauges) => Math.round((stats[name] - earlier[name]) / seconds);
  const isAtRest = stats.frame === earlier.frame && stats.idleFrames > earlier.idleFrames;
  return [
    `game    ${rate('tick')} ticks/s, ${stats.gameMs.toFixed(2)} ms`,
    `render  ${isAtRest ? 'at rest' : `${rate('frame')} frames/s, ${stats.renderMs.toFixed(2)} ms`}`,
    ...(stats.gpuMs > 0 ? [`gpu     ${stats.gpuMs.toFixed(2)} ms`] : []),
    ...(stats.quality < 1 ? [`quality ${Math.round(stats.quality * 100)}%`] : []),
    `draws   ${stats.drawCalls}, ${stats.triangles.toLocaleString()} triangles`,
    `world   ${stats.components.toLocaleString()} components, ${stats.particles.toLocaleString()} particles`,
    `handoff ${rate('snapshots')} taken/s, ${rate('skippedSnapshots')} skipped/s, ${stats.transport}`,
    `heap    ${(stats.heapUsedBytes / MEGABYTE).toFixed(1)} of ${(stats.heapBytes / MEGABYTE).toFixed(1)} MB`,
  ].join('\n');
}
