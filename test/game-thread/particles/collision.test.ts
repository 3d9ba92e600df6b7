import fc from 'fast-check';
import { DoubleSide, Mesh, MeshBasicMaterial, PlaneGeometry, Raycaster, TorusKnotGeometry, Vector3 } from 'three';
import {
  ATTRIBUTES,
  box,
  boxModel,
  circle,
  collideBox,
  collideHeightField,
  collideMesh,
  collidePlane,
  collideSphere,
  createModel,
  everyTick,
  gravity,
  initial,
  killBox,
  killPlane,
  killSphere,
  parameter,
  planeModel,
  point,
  range,
  rate,
  StaticMesh,
  updateModule,
  vec3,
  velocity,
} from 'twinloop/game';
import { describe, expect, test } from 'vitest';
import { near, simulate, thrown } from './support.js';

const at = (position) => initial(ATTRIBUTES.position, position);
const flat = new PlaneGeometry(200, 200).rotateX(-Math.PI / 2);

/** Each is a floor whose top is at y = 0 round the origin. */
const FLOORS = [
  ['plane', (options) => collidePlane(options)],
  ['box with no thickness', (options) => collideBox({ size: [200, 0, 200], ...options })],
  ['hollow box', (options) => collideBox({ size: 400, center: [0, 200, 0], hollow: true, ...options })],
  ['height field', (options) => collideHeightField({ heights: Array(9).fill(0), width: 200, ...options })],
  ['mesh', (options) => collideMesh({ model: createModel(flat), ...options })],
];

describe.each(FLOORS)('on a %s', (_, floor) => {
  test.each([30, 240])('a ball bounces to the square of its bounce, once, at %d ticks a second', (tickRate) => {
    const { world, all, particles } = simulate({
      init: [at([1, 5, 2])],
      update: [gravity([0, -10, 0]), floor({ bounce: 0.6 })],
      events: ['collision'],
      world: { tickRate },
    });
    const hits = [];
    particles.on('collision', (events) => hits.push([events.position(0).toArray(), events.normal(0).toArray()]));
    let peak = 0;
    world.step(1.1 * tickRate);
    world.onPostSystemTick(() => (peak = Math.max(peak, all()[0][1])));
    world.step(tickRate);
    expect(peak).toBeCloseTo(5 * 0.36, 1);
    expect(hits).toEqual([[near([1, 0, 2]), near([0, 1, 0])]]);
  });

  test.each([10, 30, 240])(
    'a puck slides as far as friction lets it, with no event, at %d ticks a second',
    (tickRate) => {
      const { world, all, particles } = simulate({
        init: [at([0, 1e-3, 0]), velocity([4, 0, 0])],
        update: [gravity([0, -10, 0]), floor({ friction: 0.4, bounce: 0 })],
        events: ['collision'],
        world: { tickRate },
      });
      let hits = 0;
      world.step(tickRate / 10);
      particles.on('collision', () => hits++);
      world.step(2 * tickRate);
      expect([all()[0], hits]).toEqual([
        [expect.closeTo(4 ** 2 / (2 * 0.4 * 10), 1.5), expect.closeTo(0, 2), expect.closeTo(0, 3)],
        0,
      ]);
    },
  );

  test('nothing tunnels at 3 km a second, and a collider that kills reports each hit', () => {
    const options = {
      count: 501,
      init: [box({ size: [9, 1, 9], center: [0, 20, 0] }), velocity(range([-300, -3000, -300], [300, -1000, 300]))],
    };
    const bouncing = simulate({ ...options, update: [floor({ bounce: 0.1 })] });
    bouncing.world.step(4);
    expect(bouncing.all().filter(([, y]) => y >= 0).length).toBe(501);

    const { world, particles } = simulate({ ...options, update: [floor({ kill: true })], events: ['collision'] });
    let hits = 0;
    particles.on('collision', ({ count }) => (hits += count));
    world.step(4);
    expect([hits, particles.count]).toEqual([501, 0]);
  });
});

test.each([
  ['a hollow sphere', collideSphere({ radius: 2, hollow: true, bounce: 0.9 }), (position) => Math.hypot(...position)],
  [
    'a hollow box',
    collideBox({ size: 4, hollow: true, bounce: 0.9 }),
    (position) => Math.max(...position.map(Math.abs)),
  ],
  [
    'a closed mesh',
    collideMesh({ model: boxModel({ size: [4, 4, 4] }), bounce: 0.9 }),
    (position) => Math.max(...position.map(Math.abs)),
  ],
])('%s keeps fast and slow particles in', (_, container, distance) => {
  const { world, all } = simulate({
    count: 400,
    init: [point({ speed: range(0, 500) })],
    update: [gravity([3, -10, 0]), container],
  });
  world.step(900);
  expect(Math.max(...all().map(distance))).toBeCloseTo(2, 2);
});

describe('walkers that press into the creases of a rough valley (seed 8)', () => {
  const valley = new PlaneGeometry(20, 20, 10, 10).rotateX(-Math.PI / 2);
  const points = valley.attributes.position;
  const heights = fc
    .sample(fc.nat(60), { seed: 8, numRuns: points.count })
    .map((bump, vertex) => bump / 100 + Math.hypot(points.getX(vertex), points.getZ(vertex)) / 2);
  for (const [vertex, height] of heights.entries()) points.setY(vertex, height);
  const chase = updateModule('chase', (p) => {
    const way = vec3(p.position.x, 0, p.position.z).normalize().mul(-2);
    p.velocity.assign([way.x, p.velocity.y, way.z]);
  });
  const response = { bounce: 0, friction: 0 };

  test.each([
    ['mesh', 60, collideMesh({ model: createModel(valley), ...response })],
    ['height field', 60, collideHeightField({ heights, width: 20, ...response })],
    ['height field', 15, collideHeightField({ heights, width: 20, ...response })],
  ])('get to the bottom of a %s and stay on it, at %d ticks a second', (_, tickRate, ground) => {
    const init = [circle({ radius: 8, thickness: 0, center: [0, 6, 0] })];
    const { world, all } = simulate({ count: 200, init, update: [chase, gravity(), ground], world: { tickRate } });
    world.step(8 * tickRate);
    expect(all().filter(([x, y, z]) => y > 0 && Math.hypot(x, z) < 0.5).length).toBe(200);
  });
});

test.each([
  ['plane', collidePlane({ normal: [1, 0, 0], friction: 0, bounce: 0 })],
  ['mesh', collideMesh({ model: createModel(flat.clone().rotateZ(Math.PI / 2)), friction: 0, bounce: 0 })],
])('a runner that keeps heading into a %s slides along it', (_, wall) => {
  const { world, all } = simulate({
    init: [at([0.1, 0, 0])],
    update: [everyTick(ATTRIBUTES.velocity, [-6, 0, 2]), wall],
  });
  world.step(60);
  expect(all()).toEqual([near([0, 0, 2], 1)]);
});

test('a slide along one mesh stops at another', () => {
  const wall = collideMesh({ model: createModel(new PlaneGeometry(9, 9).translate(0, 0, 1)), bounce: 0 });
  const floor = collideMesh({ model: createModel(flat), friction: 0 });
  for (const colliders of [
    [wall, floor],
    [floor, wall],
  ]) {
    const { world, all } = simulate({
      init: [at([0, 1e-3, 0]), velocity([0, 0, 2.3])],
      update: [gravity(), ...colliders],
    });
    world.step(60);
    expect(all()).toEqual([near([0, 0, 1], 2)]);
  }
});

test('a mesh that rises lifts what lies on it, and one that teleports does not', () => {
  const mesh = new StaticMesh(createModel(flat));
  const { world, all } = simulate({ init: [at([1, 0.01, 2])], update: [gravity(), collideMesh({ mesh, bounce: 0 })] });
  world.step(30);
  const stop = world.onTick((dt) => mesh.position.setY(mesh.position.y + 3 * dt));
  world.step(60);
  stop();
  mesh.teleport([0, 9, 0]);
  world.step();
  expect(all()).toEqual([near([1, 3, 2], 2)]);
});

test('a floor saves a fast particle from what kills beneath it, whatever their order', () => {
  for (const lethal of [killPlane({ center: [0, -1, 0] }), collidePlane({ center: [0, -1, 0], kill: true })]) {
    for (const [, floor] of FLOORS) {
      for (const update of [
        [lethal, floor()],
        [floor(), lethal],
      ]) {
        const { world, particles } = simulate({ init: [at([0, 1, 0]), velocity([0, -600, 0])], update });
        world.step();
        expect(particles.indexOf(0)).toBe(0);
      }
    }
  }
});

test('a plane lies where it is told to, 1,000 km out', () => {
  const update = [collidePlane({ center: [1e6 + 0.53, 0, 0], normal: [-1, 0, 0], bounce: 0 })];
  const { world, system, all } = simulate({ init: [velocity([9, 0, 0])], update });
  system.position.x = 1e6;
  world.step(10);
  expect(all()[0][0] - 1e6).toBeCloseTo(0.53, 3);
});

test('a fast particle bounces off a small sphere and a turned box as a ray would', () => {
  const shoot = (collider) => {
    const { world, all } = simulate({ init: [at([-40, 0.03, 0]), velocity([6000, 0, 0])], update: [collider] });
    world.step();
    return [all()[0], all(ATTRIBUTES.velocity)[0].map((speed) => speed / 6000)];
  };
  const elastic = { bounce: 1, friction: 0 };
  expect(shoot(collideSphere({ radius: 0.05, ...elastic }))).toEqual([
    near([-0.04, 0.03, 0], 2),
    near([-0.28, 0.96, 0], 2),
  ]);
  const quaternion = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
  expect(shoot(collideBox({ size: [0.01, 1, 1], quaternion, ...elastic }))).toEqual([
    near([-0.037, 0.03, 0], 2),
    near([0, -1, 0], 2),
  ]);
});

test('the nearest surface wins, whatever the order of the colliders', () => {
  const far = collidePlane({ center: [0, -1, 0], bounce: 1 });
  for (const [, floor] of FLOORS) {
    for (const update of [
      [far, floor({ bounce: 0.5 })],
      [floor({ bounce: 0.5 }), far],
    ]) {
      const { world, all } = simulate({ init: [at([0, 1, 0]), velocity([0, -600, 0])], update });
      world.step();
      expect([all()[0][1], all(ATTRIBUTES.velocity)[0][1]]).toEqual(near([0, 300], 2));
    }
  }
});

test('a mesh and a height field are hit where a raycast hits them (seed 3)', () => {
  const terrain = new PlaneGeometry(6, 4, 11, 6).rotateX(-Math.PI / 2);
  const heights = fc
    .sample(fc.integer({ min: -100, max: 100 }), { seed: 3, numRuns: 84 })
    .map((height) => height / 100);
  for (const [vertex, height] of heights.entries()) terrain.attributes.position.setY(vertex, height);
  const [knot, field] = [new TorusKnotGeometry(), terrain].map(
    (geometry) => new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide })),
  );
  const mesh = new StaticMesh(createModel(knot.geometry));
  for (const object of [knot, mesh]) {
    object.scale.set(-1.5, 1, 0.7);
    object.rotation.set(0.3, 1, 0);
  }
  for (const object of [knot, mesh, field]) object.position.set(1000, 0.5, 0);

  for (const [oracle, collider] of [
    [knot, collideMesh({ mesh, kill: true })],
    [field, collideHeightField({ heights, columns: 12, width: 6, depth: 4, center: [1000, 0.5, 0], kill: true })],
  ]) {
    oracle.updateMatrixWorld();
    const options = {
      count: 600,
      init: [box({ size: 4, center: [0, 0.5, 0] }), point({ speed: range(1, 300) })],
      events: ['collision'],
    };
    const [free, colliding] = [simulate(options), simulate({ ...options, update: [collider] })];
    const hits = new Map();
    colliding.particles.on('collision', (events) => {
      for (let index = 0; index < events.count; index++) hits.set(events.id(index), events.position(index).toArray());
    });
    for (const { system, world } of [free, colliding]) {
      system.position.x = 1000;
      world.step();
    }
    const velocities = free.all(ATTRIBUTES.velocity);
    for (const [id, end] of free.all().entries()) {
      const motion = new Vector3(...velocities[id]).divideScalar(60);
      const [hit] = new Raycaster(
        new Vector3(...end).sub(motion),
        motion.clone().normalize(),
        0,
        motion.length(),
      ).intersectObject(oracle);
      expect(hits.get(id)).toEqual(hit && near(hit.point.toArray(), 2));
    }
    expect(hits.size).toBeGreaterThan(50);
  }
});

test.each([
  ['plane', killPlane({ center: [0, 0, 0], normal: [-1, 0, 0] }), 0],
  ['sphere', killSphere({ radius: 0.5 }), 1],
  ['box', killBox({ size: [0, 1, 1] }), 1],
  ['hollow box', killBox({ size: [200, 1, 1], hollow: true }), 1],
])('a kill %s takes those that reach it, however fast', (_, volume, left) => {
  const { world, particles } = simulate({
    count: 2,
    init: [at((p) => [-10, p.id.toFloat(), 0]), velocity([3000, 0, 0])],
    update: [volume],
  });
  world.step();
  expect(particles.count).toBe(left);
});

test('refuses a model whose copies of a part add up to too many triangles', () => {
  const model = createModel(new PlaneGeometry(1, 1, 100, 100));
  const { parts } = model.lods[0];
  parts.push(...Array(500).fill(parts[0]));
  expect(() => collideMesh({ model })).toThrow(thrown('LIMIT_REACHED', 'has 10020000'));
});

test('refuses heights that make no grid, and a collider with no surface', () => {
  expect(() => collideHeightField({ heights: Array(10).fill(0), width: 1 })).toThrow(
    thrown('INVALID_ARGUMENT', 'splits 10 heights'),
  );
  expect(() => collideHeightField({ heights: [0, 0, NaN, 0], width: 1 })).toThrow(
    thrown('INVALID_ARGUMENT', 'finite numbers'),
  );
  expect(() => collideMesh({})).toThrow(thrown('INVALID_ARGUMENT', '"model" of collideMesh()'));
  expect(() => collideMesh({ model: planeModel(), bonce: 1 })).toThrow(thrown('INVALID_ARGUMENT', 'no option "bonce"'));
});

test.each([20, 60, 240])('a rising mesh lifts particles from the moment of their birth, at %i Hz', (tickRate) => {
  const lid = new StaticMesh(boxModel({ size: [10, 0.001, 10] }));
  const { world, system, all } = simulate({
    world: { tickRate },
    capacity: 500,
    spawn: [rate(2000)],
    init: [box({ size: [2, 0.2, 2], center: [0, 0.11, 0] })],
    update: [collideMesh({ mesh: lid })],
  });
  world.add(lid);
  world.onTick((dt) => system.position.copy(lid.position.setY(lid.position.y + 10 * dt)));
  world.step(tickRate / 5);
  expect(all().length).toBeGreaterThan(390);
  expect(all().filter(([, y]) => y < lid.position.y)).toEqual([]);
});

test("refuses to set a plane's normal to zero", () => {
  const { system } = simulate({ update: [collidePlane({ normal: parameter('up', [0, 1, 0]) })] });
  expect(() => system.setParameter('up', [0, 0, 0])).toThrow(thrown('INVALID_ARGUMENT', 'parameter "up"'));
  expect(system.setParameter('up', [1, 0, 0]).getParameter('up')).toEqual([1, 0, 0]);
});
