import {
  ATTRIBUTES,
  attribute,
  burst,
  color,
  columnModule,
  cone,
  createWorld,
  curve,
  emitter,
  fromEvents,
  Group,
  gravity,
  inheritVelocity,
  initial,
  initModule,
  lifetime,
  ParticleSystem,
  parameter,
  perDistance,
  range,
  rate,
  size,
  sizeOverLife,
  sprites,
  velocity,
} from 'twinloop/game';
import { defineParticleRenderer } from 'twinloop/game/extend';
import { describe, expect, test } from 'vitest';
import { near, simulate, thrown, valuesOf } from './support.js';

/** A renderer that logs its hooks. */
const logger = (log, name = '') =>
  defineParticleRenderer(
    'logger',
    () => ({}),
    () => ({
      create: (rendered) => ({
        postSystemTick: () => log.push(`${name}post ${rendered.count}`),
        complete: () => log.push(`${name}complete`),
        dispose: () => log.push(`${name}dispose`),
      }),
    }),
  )();

test('a tick runs callbacks, simulation, renderers, post system callbacks and completion, in that order', () => {
  const log = [];
  const { world, system } = simulate({
    count: 3,
    init: [lifetime(0.02)],
    render: [logger(log)],
    system: { autoDestroy: true },
  });
  system.onComplete(() => log.push('hook'));
  world.onPostSystemTick(() => log.push(`after ${system.count}`));
  world.onTick(() => log.push(`tick ${system.count}`));
  world.step(2);
  expect(log).toEqual(['tick 0', 'post 3', 'after 3', 'tick 3', 'post 0', 'after 0', 'complete', 'hook', 'dispose']);
  expect(system.world).toBeUndefined();
});

test('an inactive system lets its particles live out their lives, a cleared one does not, and both can start again', () => {
  const { world, system } = simulate({ capacity: 100, spawn: [rate(60)], init: [lifetime(0.5)] });
  const after = (ticks) => {
    world.step(ticks);
    return [system.state, system.count];
  };
  expect(after(10)).toEqual(['active', 10]);
  system.deactivate();
  expect([after(10), after(30)]).toEqual([
    ['inactive', 10],
    ['complete', 0],
  ]);
  system.activate();
  expect(after(5)).toEqual(['active', 5]);
  system.clear();
  expect([after(0), after(1)]).toEqual([
    ['cleared', 0],
    ['complete', 0],
  ]);
});

test.each([30, 60, 240])('gives the same totals at %d ticks a second', (tickRate) => {
  const total = (options) => {
    const { world, system } = simulate({ capacity: 1e4, world: { tickRate }, ...options });
    world.onTick(() => system.position.setX(world.time * 5));
    world.step(tickRate * 4);
    return system.count;
  };
  expect(total({ spawn: [rate(333)] })).toBe(1332);
  expect(total({ spawn: [rate(100)], duration: 0.75, loops: 3, delay: 0.31 })).toBe(225);
  expect(total({ spawn: [burst(7, { time: 0.1, cycles: 3, interval: 0.2 })], duration: 1, loops: Infinity })).toBe(84);
  expect(total({ spawn: [burst(5)], system: { duration: 0.01, loops: Infinity, delay: 3 } })).toBe(500);
  expect(total({ spawn: [rate(curve([0, 200]))], duration: 2 })).toBe(200);
  // The first tick has no place to come from.
  expect(total({ spawn: [perDistance(48)] })).toBe(960 - 240 / tickRate);
});

test('a prewarmed system starts as one that has run', () => {
  const options = {
    capacity: 500,
    spawn: [rate(100)],
    init: [lifetime(range(1, 2)), cone({ speed: 3 })],
    update: [gravity()],
  };
  const [warm, plain] = [simulate({ ...options, system: { prewarm: 3 } }), simulate(options)];
  warm.world.step();
  plain.world.step(181);
  expect(warm.system.count).toBeGreaterThan(130);
  expect(warm.all()).toEqual(plain.all());
  warm.system.clear().activate();
  warm.world.step();
  expect(warm.system.count).toBeGreaterThan(130);
});

test('a fast system leaves an even trail, across a move of its origin too, and a teleport leaves none', () => {
  const { world, system, all } = simulate({ capacity: 1000, spawn: [perDistance(0.1)] });
  world.step();
  for (const x of [200, 400, 600]) {
    system.position.x = x;
    world.step();
  }
  system.teleport([5000, 0, 0]);
  world.step();
  expect(all().map(([x]) => x)).toEqual(
    near(
      Array.from({ length: 60 }, (_, index) => 10 * index + 10),
      2,
    ),
  );
});

test('moves particles by a tenth of a millimetre 1,000 km out', () => {
  const { world, system, all } = simulate({ init: [velocity([0.006, 0, 0])] });
  system.position.x = 1e6;
  world.step(10);
  expect(all()[0][0] - 1e6).toBeCloseTo(0.001, 4);
});

test("gives newborns their system's turn, scale and, if asked, velocity", () => {
  const { world, system, all } = simulate({ delay: 0.1, init: [velocity([0, 1, 0]), size(2), inheritVelocity(0.5)] });
  world.add(new Group().add(system)).rotation.z = -Math.PI / 2;
  system.scale.setScalar(3);
  world.onTick(() => system.position.setZ(world.time * 8));
  world.step(10);
  expect([all(ATTRIBUTES.velocity), all(ATTRIBUTES.size)]).toEqual([[near([3, 0, 4])], near([6])]);
});

test('a local emitter falls toward the ground of the world, however it is turned', () => {
  const { world, system, all } = simulate({ space: 'local', update: [gravity([0, -2, 0])] });
  system.rotation.z = Math.PI / 2;
  world.step(60);
  expect(all()).toEqual([near([-1, 0, 0])]);
});

test('parameters belong to each system, and change while particles live', () => {
  const world = createWorld();
  const rising = emitter({
    capacity: 9,
    spawn: [burst(parameter('count', 1))],
    update: [gravity(parameter('lift', [0, 1, 0]))],
  });
  const [first, second] = [{}, { count: 2 }].map((parameters) =>
    world.add(new ParticleSystem([rising], { parameters })),
  );
  world.step(60);
  second.setParameter('lift', { x: 0, y: -3, z: 0 });
  world.step(60);
  expect(valuesOf(first.emitter(), ATTRIBUTES.velocity)).toEqual([near([0, 2, 0])]);
  expect(valuesOf(second.emitter(), ATTRIBUTES.velocity)).toEqual([near([0, -2, 0]), near([0, -2, 0])]);
  expect(() => first.setParameter('lfit', 1)).toThrow(thrown('INVALID_ARGUMENT', 'lift'));
  expect(() => first.setParameter('lift', [0, NaN, 0])).toThrow(thrown('INVALID_ARGUMENT', 'parameter "lift"'));
});

test('spawns on demand, and reads, sets and kills particles by id', () => {
  const HEALTH = attribute('health', 100);
  const { world, system, particles } = simulate({ capacity: 200, spawn: [], attributes: [HEALTH] });
  world.step();
  expect(system.state).toBe('complete');
  particles.spawn(100, { position: [1, 2, 3] });
  particles.spawn(1);
  world.step();
  for (let id = 0; id < 100; id++) expect(id % 3 ? particles.set(id, HEALTH, id) : particles.kill(id)).toBe(true);
  world.step();
  for (let id = 0; id < 100; id++) expect(particles.get(id, HEALTH)).toBe(id % 3 ? id : undefined);
  expect([1, 100].map((id) => particles.get(id, ATTRIBUTES.position))).toEqual([
    [1, 2, 3],
    [0, 0, 0],
  ]);
  expect(particles.kill(0)).toBe(false);
  expect(() => particles.set(1, ATTRIBUTES.frame, 2)).toThrow(thrown('INVALID_ARGUMENT', 'no column for "frame"'));
});

test('soloing or hiding completes the renderers of the others, whose particles go on', () => {
  const log = [];
  const world = createWorld();
  const emitters = ['a', 'b'].map((name) =>
    emitter({ name, capacity: 9, spawn: [rate(60)], render: [logger(log, `${name} `)] }),
  );
  const system = world.add(new ParticleSystem(emitters));
  for (const change of [
    () => {},
    () => system.solo('b'),
    () => system.solo(),
    () => Object.assign(system, { visible: false }),
  ]) {
    change();
    world.step();
  }
  expect(log).toEqual([
    'a post 1',
    'b post 1',
    'a complete',
    'b post 2',
    'a post 3',
    'b post 3',
    'a complete',
    'b complete',
  ]);
});

test('the bounds hold every particle and its size', () => {
  const { world, system, particles, all } = simulate({
    count: 101,
    init: [cone({ speed: range(1, 5) }), size(0.5)],
    render: [sprites()],
  });
  system.position.set(1000, 0, 0);
  world.step(30);
  const { min, max } = particles.getBounds();
  const extreme = (choose, margin) =>
    near([0, 1, 2].map((axis) => choose(...all().map((position) => position[axis])) + margin));
  expect([min.toArray(), max.toArray()]).toEqual([extreme(Math.min, -0.5), extreme(Math.max, 0.5)]);
});

test('a thousand one-shot effects compile nothing and leave nothing behind', () => {
  const world = createWorld();
  const puff = emitter({ capacity: 20, spawn: [burst(20)], init: [lifetime(0.1)], render: [sprites()] });
  const fire = (count) => {
    for (let shot = 0; shot < count; shot++) {
      world.add(new ParticleSystem([puff], { autoDestroy: true }));
      if (shot % 10 === 0) world.step();
    }
    world.step(10);
    const { kernels, components, heapUsedBytes, particles } = world.stats();
    return { kernels, components, heapUsedBytes, particles };
  };
  const afterOne = fire(1);
  expect(fire(1000)).toEqual({ ...afterOne, particles: 0 });
});

describe('events', () => {
  const rocket = (options) =>
    emitter({
      name: 'rocket',
      capacity: 3,
      spawn: [burst(3)],
      init: [lifetime(0.49), color('#f00'), initModule('fan', (p) => p.velocity.assign([p.id.toFloat(), 2, 0]))],
      ...options,
    });

  test('a sub-emitter is born where its source dies, with what it inherits', () => {
    const world = createWorld();
    const inherit = [inheritVelocity(0.5), color((_, { source }) => source.color)];
    const stars = emitter({
      name: 'stars',
      capacity: 99,
      spawn: [fromEvents({ emitter: 'rocket', count: 5 })],
      init: inherit,
    });
    const system = world.add(new ParticleSystem([rocket(), stars]));
    world.step(30);
    const byX = (attribute) => valuesOf(system.emitter('stars'), attribute).sort((a, b) => a[0] - b[0]);
    const fiveOfEach = (make) => [0, 1, 2].flatMap((id) => Array(5).fill(near(make(id))));
    expect(byX(ATTRIBUTES.position)).toEqual(fiveOfEach((id) => [id * 0.495, 0.99, 0]));
    expect(byX(ATTRIBUTES.velocity)).toEqual(fiveOfEach((id) => [id / 2, 1, 0]));
    expect(byX(ATTRIBUTES.color)).toEqual(fiveOfEach(() => [1, 0, 0, 1]));
  });

  test("a fraction gives births at that share of the events, which carry the ends of their source's curves", () => {
    const world = createWorld();
    const source = rocket({ capacity: 100, spawn: [rate(100)], duration: 1, update: [sizeOverLife([1, 0.5])] });
    const inherit = [size((_, context) => context.source.size), initial(ATTRIBUTES.color, 0x00ff00)];
    const sparks = emitter({ capacity: 99, spawn: [fromEvents({ emitter: 'rocket', count: 0.25 })], init: inherit });
    const system = world.add(new ParticleSystem([source, sparks]));
    system.scale.setScalar(2);
    world.step(5);
    system.emitter().kill(0);
    world.step(120);
    expect(valuesOf(system.emitter(1), ATTRIBUTES.size)).toEqual(Array(25).fill(1));
    expect(system.emitter(1).get(0, ATTRIBUTES.color)).toEqual([0, 1, 0, 1]);
  });

  test('a system waits for the events of a source that comes later in its list', () => {
    const world = createWorld();
    const system = world.add(
      new ParticleSystem([emitter({ capacity: 9, spawn: [fromEvents({ emitter: 'rocket' })] }), rocket()]),
    );
    world.step(40);
    expect(system.count).toBe(3);
  });

  test('game code gets births and deaths in one batch a tick', () => {
    const world = createWorld();
    const system = world.add(new ParticleSystem([rocket({ events: ['birth', 'death'] })]));
    system.position.y = 1000;
    const heard = [];
    for (const kind of ['birth', 'death']) {
      system.emitter().on(kind, (events) => {
        heard.push([
          kind,
          world.tick,
          Array.from({ length: events.count }, (_, index) => [events.id(index), events.position(index).y]).sort(),
        ]);
      });
    }
    world.step(60);
    const each = (y) => [0, 1, 2].map((id) => near([id, y]));
    expect(heard).toEqual([
      ['birth', 1, each(1000)],
      ['death', 30, each(1000.98)],
    ]);
    expect(() => system.emitter().on('collision', () => {})).toThrow(thrown('INVALID_ARGUMENT', 'events option'));
  });

  test("a column module that throws does not hold up the system's other emitters", () => {
    const world = createWorld();
    const fail = columnModule('fail', [], () => {
      if (world.tick === 2) throw new Error('oops');
    });
    const system = world.add(
      new ParticleSystem([emitter({ capacity: 1, update: [fail] }), rocket({ events: ['birth'] })]),
    );
    let births = 0;
    system.emitter('rocket').on('birth', ({ count }) => (births += count));
    expect(() => world.step(2)).toThrow('oops');
    world.step(2);
    expect(births).toBe(3);
  });

  test('sub-emitters that feed each other stay bounded', () => {
    const world = createWorld();
    const feeding = (name, other) =>
      emitter({
        name,
        capacity: 500,
        spawn: [
          burst(1),
          fromEvents({ emitter: other, on: 'birth', count: 1000 }),
          fromEvents({ emitter: name, count: 9 }),
        ],
        init: [lifetime(range(0, 0.05))],
      });
    const system = world.add(new ParticleSystem([feeding('a', 'b'), feeding('b', 'a')]));
    world.step(5);
    const { heapUsedBytes } = world.stats();
    world.step(200);
    expect(system.count).toBeGreaterThan(500);
    expect(system.count).toBeLessThanOrEqual(1000);
    expect(world.stats().heapUsedBytes).toBe(heapUsedBytes);
    expect(system.emitter('a').dropped).toBeGreaterThan(1e6);
  });

  test('an unknown source is refused with the names that there are', () => {
    const orphan = emitter({ name: 'stars', capacity: 1, spawn: [fromEvents({ emitter: 'rokcet' })] });
    expect(() => new ParticleSystem([rocket(), orphan])).toThrow(thrown('INVALID_ARGUMENT', '"rocket", "stars"'));
  });
});

test('gives each request for births its own parameters, and then the system its own again', () => {
  const init = [velocity(parameter('aim', [0, 0, 1]))];
  const { world, particles, all } = simulate({ capacity: 4, spawn: [], init });
  particles.spawn(1, { parameters: { aim: [1, 0, 0] } });
  particles.spawn(2, { parameters: { aim: { x: 0, y: 2, z: 0 } } });
  particles.spawn(1);
  expect(() => particles.spawn(1, { parameters: { aym: 1 } })).toThrow('no option "aym"');
  expect(() => particles.spawn(1, { parameters: { aim: 'up' } })).toThrow('aim');
  world.step();
  expect(all(ATTRIBUTES.velocity).map(String)).toEqual(['1,0,0', '0,2,0', '0,2,0', '0,0,1']);
});
