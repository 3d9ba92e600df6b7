import * as t from 'twinloop/game';
import { expect, test } from 'vitest';
import { simulate } from './support.js';

const { position } = t.ATTRIBUTES;

test("spawn() gives the ids that its particles get, among a timeline's births and round 2^32", () => {
  const { world, particles } = simulate({ count: 500, spawn: [t.rate(200)] });
  particles.running.nextId = -20;
  const asked = new Map();
  for (let call = 1; call <= 12; call++) {
    const ids = particles.spawn(call % 4, { position: [call, 0, 0] });
    expect(ids).toHaveLength(call % 4);
    for (const id of ids) asked.set(id, [call, 0, 0]);
    if (call % 3 === 0) world.step();
  }
  expect([...asked.keys()].map((id) => particles.get(id, position))).toEqual([...asked.values()]);
  const ids = particles.columns.ids.subarray(0, particles.count);
  expect([asked.size, new Set(ids).size]).toEqual([18, 18 + 13]);
  expect(ids).toContain(2 ** 32 - 1);
});

test('the id of a birth that is dropped never names a particle, and a GPU emitter gives none', () => {
  const { world, particles } = simulate({ count: 3, spawn: [] });
  const ids = [...particles.spawn(2), ...particles.spawn(1e9)];
  world.step();
  particles.kill(0);
  const [late] = particles.spawn(1);
  world.step();
  expect([...ids, late].map((id) => particles.indexOf(id) >= 0)).toEqual([false, true, true, false, false, true]);
  expect(simulate({ simulation: 'gpu' }).particles.spawn(1)).toEqual([]);
});
