import {
  ATTRIBUTES,
  burst,
  collideHeightField,
  collidePlane,
  colorOverLife,
  createWorld,
  curve,
  emitter,
  fromEvents,
  Group,
  gravity,
  inheritVelocity,
  initial,
  killPlane,
  lifetime,
  ParticleSystem,
  perDistance,
  rate,
  size,
  spin,
  velocity,
} from 'twinloop/game';
import { describe, expect, test } from 'vitest';
import { near, recorder, simulate, valuesOf } from './support.js';

describe.each([10, 60, 144])('at %d ticks a second', (tickRate) => {
  const world = { tickRate };
  const shot = [initial(ATTRIBUTES.position, [0, 2.3, 0]), velocity([100, -10, 0])];
  const ground = { heights: [0, 0, 0, 0], width: 200 };

  test.each([
    ['its birth', 'birth', { delay: 0.23 }, [0, 2.3, 0], 0],
    ['the end of its life', 'death', { init: [...shot, lifetime(0.23)] }, [23, 0, 0], 0.23],
    ['a kill plane', 'death', { update: [killPlane()] }, [23, 0, 0], 0.23],
    ['a plane', 'collision', { update: [collidePlane()] }, [23, 0, 0], 0.23],
    ['a height field', 'collision', { update: [collideHeightField(ground)] }, [23, 0, 0], 0.23],
    [
      'a height field just before it would die',
      'collision',
      { init: [...shot, lifetime(0.231)], update: [collideHeightField(ground)] },
      [23, 0, 0],
      0.23,
    ],
  ])('a shell gives birth at the place and the moment of %s', (_, on, options, [x, y, z], age) => {
    const shell = emitter({ name: 'shell', capacity: 1, spawn: [burst(1)], init: shot, events: [on], ...options });
    const smoke = emitter({
      name: 'smoke',
      capacity: 1,
      spawn: [fromEvents({ emitter: 'shell', on })],
      init: [velocity([0, 0, 10])],
    });
    for (const emitters of [
      [shell, smoke],
      [smoke, shell],
    ]) {
      const stepped = createWorld(world);
      const system = stepped.add(new ParticleSystem(emitters));
      const ages = [];
      system.emitter('shell').on(on, (events) => ages.push(events.age(0)));
      stepped.step(tickRate);
      expect(valuesOf(system.emitter('smoke'))).toEqual([near([x, y, z + 7.7], 2)]);
      expect(ages).toEqual(near([age]));
    }
  });

  test('a shell that dies just short of a wall does not hit it', () => {
    const { world: stepped, particles } = simulate({
      world,
      init: [...shot, lifetime(0.229)],
      update: [collidePlane()],
      events: ['collision', 'death'],
    });
    const heard = [];
    for (const kind of ['collision', 'death']) particles.on(kind, () => heard.push(kind));
    stepped.step(tickRate);
    expect(heard).toEqual(['death']);
  });

  test('a ball loses no time in its bounces, and turns no further for them', () => {
    const elastic = { bounce: 1, friction: 0 };
    const walls = [
      collidePlane({ normal: [1, 0, 0], ...elastic }),
      collidePlane({ center: [1, 0, 0], normal: [-1, 0, 0], ...elastic }),
    ];
    const { world: stepped, all } = simulate({
      world,
      init: [velocity([2.25, 0, 0])],
      update: [gravity([0, -2, 0]), spin(1), ...walls],
    });
    stepped.step(2 * tickRate);
    expect(all()).toEqual([near([0.5, -4, 0], 1.3)]);
    expect(all(ATTRIBUTES.rotation)).toEqual(near([2]));
  });

  test('a nozzle that turns and grows gives each birth its pose of that moment', () => {
    const {
      world: stepped,
      system,
      all,
    } = simulate({ world, capacity: 720, spawn: [rate(720)], init: [velocity([1, 0, 0]), size(1)], delay: 0.5 });
    stepped.onTick(() => {
      system.rotation.y = 12 * stepped.time;
      system.scale.setScalar(stepped.time);
    });
    stepped.step(tickRate);
    const times = Array.from({ length: 360 }, (_, index) => 0.5 + (index + 1) / 720);
    expect(all(ATTRIBUTES.velocity)).toEqual(
      times.map((time) => near([time * Math.cos(12 * time), 0, -time * Math.sin(12 * time)])),
    );
    expect(all(ATTRIBUTES.size)).toEqual(near(times));
  });

  test.each([0.001, 1 / tickRate])('a flash of %d seconds is drawn once, at the middle of its life', (seconds) => {
    const ticks = [];
    const render = [recorder((p) => [p.currentColor.w.mul(100).round().toInt()], ticks)];
    simulate({ world, init: [lifetime(seconds)], update: [colorOverLife(['#fff', '#fff0'])], render }).world.step(3);
    expect(ticks.flatMap((words) => [...words])).toEqual([50]);
  });
});

describe('a pooled system that is moved and activated', () => {
  test.each([
    ['while its particles live', () => {}],
    ['after clear()', (system) => system.clear()],
  ])('fires from its new pose, at rest and with no trail, %s', (_, before) => {
    const { world, system, all } = simulate({
      capacity: 99,
      spawn: [burst(1), perDistance(1)],
      init: [velocity([0, 0, 6]), inheritVelocity()],
    });
    world.step(5);
    before(system);
    const older = system.count;
    system.position.x = 50;
    system.rotation.y = Math.PI;
    system.activate();
    world.step();
    expect(all().slice(older)).toEqual([near([50, 0, -0.1])]);
  });

  test('lays its trail if it is activated in every tick on its way, and fires each single shot where it is', () => {
    const bornAt = (spawn) => {
      const { world, system, all } = simulate({ capacity: 99, spawn: [spawn] });
      world.onTick(() => system.activate().position.setX(system.position.x + 1));
      world.step(6);
      return all().map(([x]) => x);
    };
    expect(bornAt(perDistance(2)).slice(-4)).toEqual(near([4.5, 5, 5.5, 6]));
    expect(bornAt(burst(1))).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('keeps the velocity that it was travelling at', () => {
    const { world, system, all } = simulate({ capacity: 2, init: [inheritVelocity()] });
    world.onTick(() => system.position.setX(world.time * 8));
    world.step(5);
    system.activate();
    world.step();
    expect(all(ATTRIBUTES.velocity)[1]).toEqual(near([8, 0, 0]));
  });
});

test('a system pays for turning within a tick only once it does', () => {
  const { world, system } = simulate({ capacity: 99, spawn: [rate(60)] });
  world.onTick(() => system.position.x++);
  world.step(3);
  expect(world.stats().kernels).toBe(2);
  system.rotation.y = 1;
  world.step();
  expect(world.stats().kernels).toBe(3);
});

test('a request is born with the turn that its system has by then', () => {
  const { world, system, particles, all } = simulate({ capacity: 2, init: [velocity([0, 0, 1])] });
  world.step();
  system.rotation.y = Math.PI / 2;
  particles.spawn(1);
  world.step();
  expect(all(ATTRIBUTES.velocity)[1]).toEqual(near([1, 0, 0]));
});

test('a flattened system keeps the size of its particles, and gravity along its other axes', () => {
  const [inWorld, local] = ['world', 'local'].map((space) => {
    const { world, system, all } = simulate({ space, init: [size(0.5)], update: [gravity([0, -4, 0])] });
    system.scale.set(2, 2, 0);
    world.step(60);
    return [all(ATTRIBUTES.size)[0], all()[0][1]];
  });
  expect([inWorld, local]).toEqual([near([1, -2]), near([0.5, -1])]);
});

describe.each([10, 30, 60, 240])('at %i ticks a second', (tickRate) => {
  test('a rate gives all the births of a peak that is shorter than a tick', () => {
    const peak = curve([
      [0, 20_000],
      [0.2, 0],
    ]);
    const { world, system } = simulate({ world: { tickRate }, capacity: 99, duration: 0.04, spawn: [rate(peak)] });
    world.step(tickRate);
    expect(Math.abs(system.count - 80)).toBeLessThanOrEqual(1);
  });

  test('a burst takes its count from its own moment of a curve', () => {
    const spawn = [burst(curve([90, 10]), { time: 0.01 })];
    const { world, system } = simulate({ world: { tickRate }, capacity: 99, duration: 0.04, spawn });
    world.step(tickRate);
    expect(system.count).toBe(70);
  });

  test('sub-emitters make up the time that a flash was held to be drawn', () => {
    const link = (name, spawn, life) =>
      emitter({ name, capacity: 1, spawn: [spawn], init: [lifetime(life), velocity([100, 0, 0])] });
    const world = createWorld({ tickRate });
    const chain = [
      link('a', burst(1), 0.004),
      link('b', fromEvents({ emitter: 'a' }), 0.004),
      link('c', fromEvents({ emitter: 'b' }), 9),
    ];
    const system = world.add(new ParticleSystem(chain));
    world.step(tickRate);
    expect(valuesOf(system.emitter('c'))).toEqual([near([100, 0, 0], 1)]);
  });
});

test('births follow the arc that a turning parent carries their system along', () => {
  const { world, system, all } = simulate({ capacity: 999, spawn: [rate(1000)] });
  const rotor = world.add(new Group());
  rotor.add(system);
  system.position.x = 5;
  world.onTick((dt) => (rotor.rotation.y += 30 * dt));
  world.step(20);
  const radii = all()
    .slice(100)
    .map(([x, , z]) => Math.hypot(x, z));
  expect([Math.min(...radii), Math.max(...radii)]).toEqual(near([5, 5], 2));
});
