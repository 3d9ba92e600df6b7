import { expect, test, vi } from 'vitest';
import { Vitals } from '../../src/shared/vitals.js';
import { BEAT_MS, Watchdog } from '../../src/shared/watchdog.js';

function createPair(hangSeconds) {
  const vitals = new Vitals();
  const onHang = vi.fn();
  const [game, render] = ['game', 'render'].map((side) => new Watchdog(vitals, side, () => onHang(side)));
  for (const watchdog of [game, render]) watchdog.watch(hangSeconds);
  const pass = (seconds, ...beating) => {
    for (let beat = 0; beat < (seconds * 1000) / BEAT_MS; beat++) for (const watchdog of beating) watchdog.beat();
  };
  return { game, render, onHang, pass };
}

test('reports a silent peer once, and again only after it has come back', () => {
  const { game, render, onHang, pass } = createPair(2);
  pass(1.5, game);
  pass(1, game, render);
  expect(onHang).not.toHaveBeenCalled();
  pass(10, game);
  expect(onHang.mock.calls).toEqual([['game']]);
  pass(1, game, render);
  pass(3, game);
  expect(onHang).toHaveBeenCalledTimes(2);
});

test('takes a night in which both threads sleep for no hang', ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ['performance', 'Date'] });
  onTestFinished(() => vi.useRealTimers());
  const { game, render, onHang, pass } = createPair(1);
  pass(1, game, render);
  vi.advanceTimersByTime(8 * 3600_000);
  pass(0.2, game);
  pass(1, game, render);
  expect(onHang).not.toHaveBeenCalled();
});

test('never reports when it is turned off', () => {
  const { game, onHang, pass } = createPair(Infinity);
  pass(1000, game);
  expect(onHang).not.toHaveBeenCalled();
});
