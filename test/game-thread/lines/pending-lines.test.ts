import { expect, test, vi } from 'vitest';
import { LineBatcher } from '../../../src/game-thread/lines/line-batcher.js';
import { lineCode } from '../../../src/game-thread/lines/line-sink.js';
import { watchWorld } from './watch-world.js';

/** As in a worker, the code that batches lines is not there yet. */
function watchBeforeDownload() {
  const watched = watchWorld();
  lineCode.LineBatcher = undefined;
  return watched;
}

function drawEverything({ world, inTick }) {
  const { lines } = world;
  const ends = Float32Array.of(0, 0, 0, 1, 2, 3);
  lines.line([0, 0, 0], [9, 9, 9]);
  lines.sphere([0, 0, 0], 1, { lifetime: 0.1 });
  lines.box([0, 0, 0], [1, 1, 1], { lifetime: 0.4, color: '#ff000080' });
  lines.label('cleared', [0, 0, 0], { lifetime: Infinity, batch: 'a' });
  lines.label('kept', [1, 0, 0], { lifetime: Infinity, batch: 'b' });
  inTick(() => lines.arrow([0, 0, 0], [5, 5, 5]));
  inTick(() => {
    lines.axes([1, 1, 1], 2, { lifetime: 0.3 });
    lines.solidMesh(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), [0, 1, 2]);
    lines.segments(ends, { thickness: 5 });
    lines.label('one tick', [2, 0, 0]);
    lines.clear('a');
  });
  ends.fill(7);
}

test('shows what was drawn before its code arrived, for as long as it would have lasted', async () => {
  const oracle = watchWorld();
  drawEverything(oracle);
  const late = watchBeforeDownload();
  drawEverything(late);
  expect(late.elements()).toEqual([]);
  await late.world.fence();
  expect(late.elements()).toHaveLength(17);
  const shown = ({ elements, labels }) => [...elements(), ...labels()].map((each) => JSON.stringify(each)).sort();
  for (let tick = 0; tick < 5; tick++) {
    expect(shown(late)).toEqual(shown(oracle));
    for (const { world } of [late, oracle]) world.step();
  }
  expect(late.labels()).toMatchObject([{ text: 'kept' }]);
});

test('checks arguments at the call before its code arrives, and may be removed meanwhile', async () => {
  const { world, elements } = watchBeforeDownload();
  const { lines } = world;
  expect(() => lines.segments(Float32Array.of(0, 0, 0, 1, NaN, 1))).toThrow(/ends\[4\]/);
  expect(() => lines.label('a', [0, 0, 0], { fontSize: 1 })).toThrow(/fontSize/);
  lines.line([0, 0, 0], [1, 1, 1], { lifetime: Infinity });
  world.remove(lines);
  await world.fence();
  expect([elements(), world.problems]).toEqual([[], []]);
});

test('reports what it cannot draw when its code arrives with the cause, and draws the rest', async () => {
  const { world, elements } = watchBeforeDownload();
  world.lines.line([0, 0, 0], [1, 1, 1], { lifetime: 9 });
  world.lines.line([0, 0, 0], [2, 2, 2], { lifetime: 9 });
  vi.spyOn(LineBatcher.prototype, 'stroke').mockImplementationOnce(() => {
    throw world.engine.heap.fullError(2 ** 30, 'lines');
  });
  await world.fence();
  expect(world.problems.map(({ code }) => code)).toEqual(['HEAP_FULL']);
  expect(elements()).toHaveLength(1);
});
