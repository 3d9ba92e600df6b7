import { expect, test } from 'vitest';
import { Pacer } from '../../../../src/game-thread/core/loop/pacer.js';

function startPacer(intervalMs) {
  const pacer = new Pacer();
  pacer.restart(0, intervalMs);
  return pacer;
}

test('catches up with a tenth of a second, and drops the rest', () => {
  const pacer = startPacer(10);
  expect(pacer.dropBacklog(100)).toBe(0);
  expect(pacer.dropBacklog(1000)).toBe(90);
  let ticks = 0;
  for (; pacer.dueAt < 1000; ticks++) pacer.advance(1000, 1000);
  expect(ticks).toBe(10);
});

test('lays blends end to end, each starting as its snapshot arrives', () => {
  const pacer = startPacer(100);
  const runTick = () => pacer.advance(pacer.dueAt + 2, pacer.dueAt + 30);
  for (let tick = 0; tick < 200; tick++) runTick();
  const end = pacer.blendStart + pacer.blendDuration;
  const arrival = pacer.dueAt + 30;
  runTick();
  expect(pacer.blendStart).toBeCloseTo(end);
  expect(pacer.blendStart).toBeCloseTo(arrival);
});
