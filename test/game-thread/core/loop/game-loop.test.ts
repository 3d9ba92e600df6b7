import { expect, onTestFinished, test } from 'vitest';
import { GameLoop } from '../../../../src/game-thread/core/loop/game-loop.js';
import { HandoffPair, Note, track } from '../../../fixtures/handoff-pair.js';

const until = (read) => expect.poll(read, { interval: 2, timeout: 20_000 });
/** Long enough for a loop that wrongly runs on to show it. */
const linger = () => new Promise((resolve) => setTimeout(resolve, 30));

async function startLoop(options) {
  const pair = new HandoffPair(options);
  const thrown = [];
  const loop = new GameLoop(pair.engine, (error) => thrown.push(error));
  onTestFinished(() => loop.dispose());
  const drawUntil = async (promise) => {
    const state = track(promise);
    await until(() => {
      pair.frame();
      return state.done || state.error;
    }).toBe(true);
  };
  await drawUntil(pair.connect(loop));
  return { pair, loop, thrown, drawUntil, world: pair.world, note: pair.world.add(new Note()) };
}

test('stops ticking past the budget, merges changes meanwhile, and wakes when the renderer drains', async () => {
  const { pair, loop, world, note } = await startLoop({ commandBudget: 0.001 });
  world.onTick(() => note.say(world.tick));
  loop.setTimeScale(Infinity);
  loop.setPaused(false);
  await until(() => pair.engine.heldBack).toBe(true);
  const held = [world.tick, pair.engine.publisher.publication];
  note.say('between ticks');
  await linger();
  expect([world.tick, pair.engine.publisher.publication]).toEqual(held);
  pair.frame();
  await until(() => world.tick).toBeGreaterThan(held[0]);
  pair.frame();
  expect(pair.wordsOf(note)).toEqual(note.words);
});

test('publishes the changes of a paused world without a tick, and frees their memory when they are drawn', async () => {
  const { pair, loop, world, note, drawUntil } = await startLoop();
  const heapAtStart = pair.engine.heap.usedBytes;
  note.say('x'.repeat(10_000));
  await drawUntil(loop.fence());
  expect([pair.wordsOf(note), world.tick, pair.engine.heap.usedBytes]).toEqual([note.words, 0, heapAtStart]);
});

test('runs steps in order under back-pressure, and resolves each when its last tick is drawn', async () => {
  const { pair, loop, world, note, drawUntil } = await startLoop({ commandBudget: 0.001 });
  world.onTick(() => note.say(world.tick));
  const first = track(loop.step(3));
  const second = loop.step(200);
  await until(() => pair.engine.heldBack).toBe(true);
  expect(first.done).toBe(false);
  await drawUntil(second);
  expect([first.done, pair.mirror.frame.tick]).toEqual([true, 203]);
});

test('shows no half tick after a throw, rejects the fences that would hang, and finishes it on resuming', async () => {
  const { pair, loop, thrown, world, note, drawUntil } = await startLoop();
  let worldFence;
  world.onTick(() => {
    note.say(world.tick);
    if (world.tick < 3) return;
    worldFence = track(world.fence());
    throw new Error('boom');
  });
  const waiting = track(loop.fence());
  await expect(loop.step(5)).rejects.toThrow('boom');
  await expect(loop.fence()).rejects.toThrow(/INVALID_STATE.*resume/);
  await linger();
  pair.frame();
  expect([pair.wordsOf(note), thrown.length, waiting.error.message, worldFence.done]).toEqual([
    [1, 2],
    1,
    'boom',
    false,
  ]);

  // No new tick may start, and the broken one ends all the same.
  loop.setTimeScale(0);
  loop.setPaused(false);
  await drawUntil(loop.fence());
  expect([pair.wordsOf(note), worldFence.done]).toEqual([[1, 2, 3], true]);
});

test('gives up the steps that are left when something throws between ticks', async () => {
  const { loop, thrown, world, drawUntil } = await startLoop();
  const steps = loop.step(1e9);
  await until(() => world.tick).toBeGreaterThan(0);
  loop.halt(new Error('boom'));
  const { tick } = world;
  await expect(steps).rejects.toThrow('boom');
  await drawUntil(loop.fence());
  expect([world.tick, thrown.length]).toEqual([tick, 1]);
});

test('replays a world that a throw has stopped into a new renderer', async () => {
  const { pair, loop, world, note, drawUntil } = await startLoop();
  note.say('hello');
  world.onTick(() => JSON.parse('{'));
  await expect(loop.step(1)).rejects.toThrow(SyntaxError);
  await drawUntil(pair.connect(loop));
  expect(pair.wordsOf(note)).toEqual(['hello']);
});

test('replays at once when the next tick is far away', async () => {
  const { pair, loop, world, note, drawUntil } = await startLoop();
  loop.setTimeScale(1e-12);
  loop.setPaused(false);
  await until(() => world.tick).toBe(1);
  await drawUntil(pair.connect(loop));
  expect([pair.wordsOf(note), world.tick]).toEqual([[], 1]);
});

test('goes on after a throw during a replay, once the world is resumed', async () => {
  const { pair, loop, note, drawUntil } = await startLoop();
  note.say('hello');
  note.afterPublish = () => JSON.parse('{');
  await expect(pair.connect(loop)).rejects.toThrow(SyntaxError);
  note.afterPublish = undefined;
  await drawUntil(loop.step(1));
  expect([pair.errors, pair.wordsOf(note)]).toEqual([[], ['hello']]);
});

test('runs no tick after one that pauses, however many are due, and then the steps that the game asks for', async () => {
  const { pair, world, drawUntil } = await startLoop();
  world.onTick(() => world.tick % 50 === 0 && world.pause());
  world.timeScale = Infinity;
  world.resume();
  await until(() => world.paused).toBe(true);
  await drawUntil(world.fence());
  expect(world.tick).toBe(50);
  world.step(3);
  await until(() => world.tick).toBe(53);
  await drawUntil(world.fence());
  const { publication } = pair.engine.publisher;
  world.onPausedInput(() => {});
  world.receiveInput({ type: 'key', code: 'KeyW', down: true });
  await linger();
  expect([world.tick, pair.engine.publisher.publication]).toEqual([53, publication]);
  expect(() => world.step(0)).toThrow(/INVALID_ARGUMENT: ticks/);
});

test('takes a time scale from inside a tick, and keeps input through a scale of 0', async () => {
  const { world } = await startLoop();
  let presses = 0;
  world.onTick(() => {
    presses += world.input.keys.presses('KeyW');
    world.timeScale = [0, 1e-9, 0][world.tick] ?? 1e-9;
  });
  world.resume();
  await until(() => world.tick).toBe(1);
  await linger();
  expect(world.tick).toBe(1);
  world.timeScale = 10;
  await until(() => world.tick).toBe(2);
  world.receiveInput({ type: 'key', code: 'KeyW', down: true });
  await linger();
  expect([world.tick, world.paused]).toEqual([2, false]);
  world.timeScale = 1;
  await until(() => presses).toBe(1);
});

test('tells the game of the pause that a throw makes, and reports a throw in that too', async () => {
  const { world, thrown } = await startLoop();
  world.onTick(() => JSON.parse('{'));
  world.resume();
  world.onPauseChange((paused) => {
    throw new Error(`paused: ${paused}`);
  });
  await until(() => thrown).toMatchObject([{ name: 'SyntaxError' }, { message: 'paused: true' }]);
});
