import { type App, govern } from 'twinloop';

const LEAST_LOAD = 0.02;
const SLOW_FPS = 40;
const SMOOTH_FPS = 55;
/** Of a tick's 16.7 ms. */
const BUSY_TICK_MS = 10;
const SAMPLE_MS = 400;

const clamp = (load: number) => Math.min(Math.max(load, LEAST_LOAD), 1);

/**
 * Finds the load, up to 1, that this machine runs smoothly, and tells `setLoad` of each change. It starts light, so
 * that a slow machine never stalls. The library's governor takes up small shortfalls. `?load=0.5` fixes both.
 */
export async function fitLoad<Game, Renderer>(
  app: App<Game, Renderer>,
  setLoad: (load: number) => unknown,
): Promise<void> {
  const fixed = Number.parseFloat(new URLSearchParams(location.search).get('load') ?? '');
  let load = clamp(fixed || 0);
  await setLoad(load);
  if (!Number.isNaN(fixed)) return;
  govern(app);
  let last = { time: performance.now(), ...(await app.stats()) };
  setInterval(async () => {
    const now = { time: performance.now(), ...(await app.stats()) };
    const fps = ((now.frame - last.frame) * 1000) / (now.time - last.time);
    // A thread that is paused, hidden or blocked on purpose says nothing about the load.
    const running = fps > 0 && now.tick > last.tick;
    last = now;
    if (!running) return;
    const slow = fps < SLOW_FPS || now.gameMs > BUSY_TICK_MS;
    const easy = fps > SMOOTH_FPS && now.quality === 1 && now.gameMs < BUSY_TICK_MS / 2;
    const next = clamp(load * (slow ? 0.75 : easy ? 1.4 : 1));
    if (next !== load) setLoad(next);
    load = next;
  }, SAMPLE_MS);
}
