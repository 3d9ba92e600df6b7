// The page's measurement and the render worker's timer together, on a simulated clock and display.
import { afterEach, expect, test, vi } from 'vitest';
import { createRandom } from '../../src/game-thread/values/random.js';
import { watchDisplay } from '../../src/main-thread/display-refresh.js';
import { FrameSource } from '../../src/render-thread/core/frame-source.js';

const FIRST_REFRESH_MS = 5.3;
const WORKER_FRAME_MS = 15;

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** WebKit as it was observed: clocks give whole milliseconds, and timers and the page's frames come up to one late. */
function simulate(period, startMs = 0) {
  const random = createRandom(7);
  const tasks = new Set();
  const frames = [];
  const page = { hidden: false, blockedUntil: 0, missesShare: 0, framesRun: 0 };
  const ended = new AbortController();
  let clock = startMs;
  let inPage = false;
  const at = (time, run) => {
    const task = { time, run, inPage };
    tasks.add(task);
    return task;
  };
  const refreshAfter = (time) => Math.floor((time - FIRST_REFRESH_MS) / period) + 1;
  const pageFrame = (run) => {
    let refresh = refreshAfter(Math.max(clock, page.blockedUntil));
    while (random() < page.missesShare) refresh++;
    page.framesRun++;
    return at(FIRST_REFRESH_MS + refresh * period + random(), () => run(Math.floor(clock)));
  };
  vi.spyOn(performance, 'now').mockImplementation(() => Math.floor(clock));
  vi.stubGlobal('setTimeout', (run, delay) => at(clock + delay + random(), run));
  vi.stubGlobal('requestAnimationFrame', (run) => (inPage ? pageFrame(run) : at(clock + WORKER_FRAME_MS, run)));
  for (const cancel of ['clearTimeout', 'cancelAnimationFrame']) vi.stubGlobal(cancel, (task) => tasks.delete(task));

  const source = new FrameSource((time) => frames.push({ time, refresh: refreshAfter(clock) }));
  source.setRunning(true);
  return {
    page,
    source,
    tasks,
    ended,
    watch() {
      inPage = true;
      watchDisplay(page, (refresh) => Object.assign(source, { refresh }), ended.signal);
      inPage = false;
    },
    /** Runs on, and says how many frames missed or shared a refresh, and how uneven the steps of the others were. */
    run(seconds) {
      const end = clock + seconds * 1000;
      frames.length = 0;
      while (tasks.size > 0 && clock < end) {
        const task = [...tasks].reduce((first, other) => (other.time < first.time ? other : first));
        tasks.delete(task);
        ({ time: clock, inPage } = task);
        task.run();
      }
      inPage = false;
      const steps = frames.slice(1).map(({ time, refresh }, index) => ({
        error: Math.abs(time - frames[index].time - period),
        refreshes: refresh - frames[index].refresh,
      }));
      const slips = steps.filter(({ refreshes }) => refreshes !== 1).length;
      const uneven = steps.filter(({ error }) => error > 0.1).length;
      return { frames: frames.length, slips, uneven, worstMs: Math.max(...steps.map(({ error }) => error)) };
    },
  };
}

test("slips against the display several times a second on the worker's own frames", () => {
  expect(simulate(1000 / 60).run(10).slips).toBeGreaterThan(50);
});

test.each([
  [60, 0],
  [59.94, 30],
  [90, 0],
  [120, 0],
])('draws once in each refresh of a %s Hz display, in even steps, after %s days', (hertz, days) => {
  const { watch, run } = simulate(1000 / hertz, days * 86_400_000);
  watch();
  run(3);
  const { slips, uneven, worstMs } = run(20);
  expect(slips).toBe(0);
  // Each new measurement moves the phase a little.
  expect(uneven).toBeLessThan(20);
  expect(worstMs).toBeLessThan(2.5);
});

test('keeps to the display while the page misses frames, and while it is blocked', () => {
  const { watch, run, page } = simulate(1000 / 59.94);
  page.missesShare = 0.3;
  watch();
  run(2);
  expect(run(10).slips).toBe(0);
  page.blockedUntil = 15_000;
  expect(run(3).slips).toBe(0);
});

test('draws 60 frames a second while the page gets only 30', () => {
  const { watch, run } = simulate(1000 / 30);
  watch();
  expect(Math.abs(run(10).frames - 600)).toBeLessThan(3);
});

test('asks for no frames while hidden, and leaves no timer once the app has ended', () => {
  const { watch, run, page, source, tasks, ended } = simulate(1000 / 60);
  watch();
  run(1);
  Object.assign(page, { hidden: true, framesRun: 0 });
  source.setRunning(false);
  expect([run(5).frames, page.framesRun]).toEqual([0, 0]);
  source.setRunning(true);
  expect(run(1).frames).toBeGreaterThan(57);
  source.setRunning(false);
  ended.abort();
  run(2);
  expect(tasks.size).toBe(0);
});
