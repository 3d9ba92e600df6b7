import { Component, createWorld, defineGame } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { Note } from '../../fixtures/handoff-pair.js';

const STAGES = ['tick', 'simulate', 'renderers', 'postSystemTick', 'complete', 'endOfTick'];
const small = (options) => createWorld({ heapLimit: 4, ...options });

test('latches input, runs the stages in order, publishes, and then sends events', () => {
  const world = small();
  const log = [];
  const note = world.add(new Note());
  note.afterPublish = () => log.push('publish');
  for (const stage of STAGES.toReversed()) note.link.on(stage, () => log.push(stage));
  world.onTick(() => world.emit('held', world.input.keys.held('KeyW')));
  world.on('held', (held) => log.push(held));
  world.sendInput({ type: 'key', code: 'KeyW', down: true });
  world.step();
  expect(log).toEqual([...STAGES, 'publish', true]);
});

test('gives the same ticks for the same seed, with a fixed step', () => {
  const game = defineGame((world) => {
    const draws = [];
    world.onTick((dt) => draws.push([world.tick, world.time, dt, world.random()]));
    return draws;
  });
  const [first, second, other] = [5, 5, 6].map((seed) => {
    const world = small({ seed, tickRate: 4 });
    const draws = game.setUp(world);
    world.step(3);
    return draws;
  });
  expect(first.at(-1).slice(0, 3)).toEqual([3, 0.75, 0.25]);
  expect(second).toEqual(first);
  expect(other).not.toEqual(first);
});

test('starts a callback that is added during its stage with the next tick, and stops a removed one at once', () => {
  const world = small();
  const log = [];
  const stopFirst = world.onTick(() => {
    stopFirst();
    stopSecond();
    world.onTick(() => log.push(world.tick));
  });
  const stopSecond = world.onTick(() => log.push('removed'));
  world.step(3);
  expect(log).toEqual([2, 3]);
});

test('finishes a tick that a throw cut short, and runs each callback once in it', () => {
  const world = small();
  const log = [];
  world.onTick(() => log.push(`before ${world.tick}`));
  world.onTick(() => world.tick === 2 && JSON.parse('{'));
  world.onPostSystemTick(() => log.push(`after ${world.tick}`));
  expect(() => world.step(3)).toThrow(SyntaxError);
  expect(world.stats().tick).toBe(1);
  world.step();
  expect(log).toEqual(['before 1', 'after 1', 'before 2', 'after 2']);
  expect(world.stats().tick).toBe(2);
});

test.each([
  ['a callback', (world, step) => world.onTick(step)],
  ['publish', (world, step) => Object.assign(world.add(new Note()), { afterPublish: step })],
  ['a listener', (world, step) => [world.on('event', step), world.emit('event')]],
])('refuses a step from inside %s', (_where, arrange) => {
  const world = small();
  arrange(world, () => world.step());
  expect(() => world.step()).toThrow(/INVALID_STATE.*inside its own tick/);
  expect(world.tick).toBe(1);
});

test('settles a fence without a tick, and one that a listener asks for', async () => {
  const world = small();
  const note = Object.assign(world.add(new Note()), { afterPublish: vi.fn() });
  await world.fence();
  expect([note.afterPublish.mock.calls.length, world.tick]).toEqual([1, 0]);
  const fenced = new Promise((resolve) => world.on('event', () => resolve(world.fence())));
  world.emit('event');
  world.step();
  await fenced;
});

test('gives back what a component took when its onAdd throws', () => {
  const world = small();
  world.step();
  const before = world.stats();
  const onTick = vi.fn();
  class Greedy extends Component {
    onAdd(link) {
      link.on('tick', onTick);
      link.use('key', () => new Note()).count(1);
      link.allocate(1000, 'a little');
      link.allocate(2 ** 30, 'too much');
    }
  }
  expect(() => world.add(new Greedy())).toThrow(/HEAP_FULL: too much/);
  world.step();
  expect(world.stats()).toMatchObject({ components: before.components, heapUsedBytes: before.heapUsedBytes });
  expect(onTick).not.toHaveBeenCalled();
});

test('ends what a component owns and defers with it, once each, whatever one of them throws', () => {
  const world = small();
  const owner = world.add(new Note());
  const owned = owner.link.own(new Note());
  const log = [];
  owner.link.defer(() => log.push('early'))();
  owner.link.defer(() => JSON.parse('{'));
  const runLast = owner.link.defer(() => log.push('last'));
  expect([owned.world, log]).toEqual([world, ['early']]);
  world.remove(owner);
  runLast();
  expect([owned.world, log]).toEqual([undefined, ['early', 'last']]);
  expect(world.problems).toMatchObject([{ code: 'GAME_ERROR' }]);
});

test('refuses to take anything for a removed component, and commands outside publish', () => {
  const world = small();
  const note = world.add(new Note());
  const { link, channel } = note;
  expect(() => link.send('now')).toThrow(/INVALID_STATE.*markChanged/);
  expect(() => link.on('render', () => {})).toThrow(/INVALID_ARGUMENT: the stage/);
  expect(() => world.add(note)).toThrow(/INVALID_STATE/);
  world.remove(note);
  const uses = [
    () => link.allocate(8, 'late'),
    () => link.on('tick', () => {}),
    () => link.use('key', () => new Note()),
    () => link.defer(() => {}),
    () => link.openChannel('late'),
    () => channel.begin(8),
    () => channel.commit(0),
  ];
  for (const use of uses) expect(use).toThrow(/INVALID_STATE.*removed/);
});

test.each([{ tickRate: NaN }, { tickRate: 1001 }, { seed: -1 }, { heapLimit: 0 }, { tickrate: 60 }])(
  'refuses the setting %o by name',
  (options) => expect(() => createWorld(options)).toThrow(Object.keys(options)[0]),
);
