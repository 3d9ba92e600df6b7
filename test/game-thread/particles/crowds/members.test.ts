import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import * as t from 'twinloop/game';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createOddCharacter } from '../../skeletal/odd-character.js';
import { addCrowd, expectRefusal, perParticle } from '../../skeletal/support.js';
import { near } from '../support.js';

const glb = await createOddCharacter();
const { animationIndex, enabled, meshIndex } = t.CROWD_ATTRIBUTES;
let world;
let model;

beforeEach(async () => {
  world = t.createWorld();
  model = await world.loadModel(glb.slice());
});

/** A crowd whose members game code spawns and steers. */
function addEnemies(options = {}, emitterOptions = {}) {
  const own = { spawn: [], attributes: [animationIndex, enabled, meshIndex], ...emitterOptions };
  const { system, crowd } = addCrowd(world, 20, { meshes: [model], ...options }, own);
  return { system, crowd, particles: system.emitter() };
}

const placeOf = (component) => [...component.getWorldPosition()];

describe('an attached component', () => {
  test.each(['world', 'local'])('is on its bone through births, deaths, fades and a limit, in %s space', (space) => {
    const init = [t.lifetime(t.range(0.1, 0.6)), t.point({ speed: 2 }), t.size(t.range(0.5, 2))];
    const options = { limit: 6, animationIndex: (p) => p.age.mul(8), rotation: [0, t.ATTRIBUTES.age, 0.3] };
    const { system, crowd, particles } = addEnemies(options, { space, init });
    system.position.x = 1000;
    const attached = new Map();
    let compared = 0;
    for (let tick = 0; tick < 90; tick++) {
      for (const id of particles.spawn(tick % 3 ? 0 : 1)) {
        attached.set(id, [crowd.attach(id, new t.Group()), crowd.attach(id, new t.Group(), { bone: 'Neck' })]);
      }
      system.position.x += 5;
      system.rotation.y += 0.1;
      world.step();
      for (const [id, [body, neck]] of attached) {
        const [lives, slot] = [particles.indexOf(id) >= 0, crowd.slotOf(id)];
        expect([neck.world, neck.parent].map(Boolean)).toEqual([lives, lives]);
        if (lives) expect([body.shown, neck.shown]).toEqual([slot !== undefined, slot !== undefined]);
        if (slot === undefined) continue;
        expect(body.getWorldMatrix().elements).toEqual(near(crowd.getMatrix(slot).elements));
        expect(placeOf(neck)).toEqual(near([...crowd.getSocketPosition(slot, 'Neck')]));
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(300);
  });

  test("keeps its own pose as an offset, and can do without the member's turn and scale", () => {
    const { crowd, particles } = addEnemies({ rotation: [0, 0, Math.PI / 2] }, { init: [t.size(0.5)] });
    const [id] = particles.spawn(1, { position: [3, 0, 0] });
    world.step();
    const places = [{}, { inheritRotation: false }, { inheritRotation: false, inheritScale: false }].map((options) =>
      placeOf(crowd.attach(id, new t.Group().teleport([0, 2, 0]), options)),
    );
    expect(places).toEqual([near([2, 0, 0]), near([3, 1, 0]), near([3, 2, 0])]);
  });

  test('travels with its member, jumps with it, and is told nothing while that stands still', () => {
    const { system, crowd, particles } = addEnemies({}, { init: [t.velocity([3, 0, 0])] });
    const [id] = particles.spawn(1);
    const bar = crowd.attach(id, new t.Group(), { bone: 'Neck' });
    world.step();
    const { teleports } = bar;
    world.step(10);
    particles.set(id, t.ATTRIBUTES.position, [0.56, 0, 0]);
    world.step();
    expect(bar.teleports).toBe(teleports);
    particles.set(id, t.ATTRIBUTES.position, [9, 0, 0]);
    world.step();
    expect(bar.teleports).toBe(teleports + 1);
    system.speed = 0;
    world.step();
    const { version } = bar.transformNode;
    world.step(5);
    expect(bar.transformNode.version).toBe(version);
  });

  test('that is a particle system gives births where its member is, from the first tick and with no lag', () => {
    const { crowd, particles } = addEnemies({}, { init: [t.velocity([60, 0, 0])] });
    const [id] = particles.spawn(1, { position: [100, 0, 0] });
    const trail = crowd.attach(id, new t.ParticleSystem([t.emitter({ capacity: 99, spawn: [t.rate(240)] })]));
    world.step(5);
    const { min, max } = trail.emitter().getBounds();
    expect([min.x, max.x]).toEqual(near([101, 105]));
  });

  test('hides with its system, its member or its bone, and comes back', () => {
    const meshes = [model, model.with({ hide: ['Ear1'] }), t.boxModel()];
    const { system, crowd, particles } = addEnemies({ meshes });
    const [id] = particles.spawn(1);
    const parts = [crowd.attach(id, new t.Group()), crowd.attach(id, new t.Group(), { bone: 'Ear1' })];
    const after = (change) => {
      change();
      world.step();
      return parts.map(({ shown }) => Number(shown)).join('');
    };
    const sets = [
      [meshIndex, 1],
      [meshIndex, 2],
      [meshIndex, 0],
      [enabled, 0],
      [enabled, 1],
    ];
    const seen = [
      () => {},
      ...sets.map((set) => () => particles.set(id, ...set)),
      () => (system.visible = false),
      () => (system.visible = true),
    ];
    expect(seen.map(after)).toEqual(['11', '10', '10', '11', '00', '11', '00', '11']);
  });

  test.each([
    ['a death', ({ particles }) => particles.kill(0)],
    ['a death out of sight', ({ particles, system }) => [particles.kill(0), Object.assign(system, { visible: false })]],
    ['clear()', ({ system }) => system.clear()],
    ["its system's removal", ({ system }) => world.remove(system)],
  ])('leaves on %s, with no trace, and can be used again', (_, end) => {
    const bar = new t.StaticMesh(t.boxModel()).teleport([0, 2, 0]);
    const counts = [];
    for (const space of ['world', 'local', 'world']) {
      const enemies = addEnemies({}, { space });
      enemies.crowd.attach(enemies.particles.spawn(2)[0], bar);
      world.step();
      expect(placeOf(bar)).toEqual([0, 2, 0]);
      end(enemies);
      world.step();
      expect([bar.world, bar.parent, bar.shown, enemies.system.children]).toEqual([undefined, undefined, true, []]);
      world.remove(enemies.system);
      world.step();
      counts.push(world.stats().components);
    }
    expect(counts[2]).toBe(counts[0]);
  });

  test('leaves if its birth is dropped, and stays behind if a release listener detaches it', () => {
    const { crowd, particles } = addEnemies();
    for (let call = 0; call < 19; call++) particles.spawn(1);
    const [torch, dropped] = [7, 8].map((x) =>
      crowd.attach(particles.spawn(1, { position: [x, 0, 0] })[0], new t.Group()),
    );
    crowd.onRelease(() => torch.detach());
    world.step();
    const { components } = world.stats();
    particles.kill(19);
    world.step();
    expect([dropped.world, torch.world, torch.shown, placeOf(torch)]).toEqual([undefined, world, true, [7, 0, 0]]);
    expect(world.stats().components).toBe(components - 1);
  });

  test('is refused with the cause, and nothing is added', () => {
    const { system, crowd, particles } = addEnemies();
    const [id] = particles.spawn(1);
    world.step();
    const { components } = world.stats();
    expectRefusal(() => crowd.attach(id, new t.Group(), { bone: 'neck' }), /no node "neck". The nearest are "Neck"/);
    expectRefusal(() => crowd.attach(id + 1, new t.Group()), /a live particle/);
    expectRefusal(() => crowd.attach([id], new t.Group()), /the id of attach/);
    expectRefusal(() => crowd.attach(id, model), /a SceneComponent/);
    expectRefusal(() => crowd.attach(id, new t.Group(), { socket: 'Neck' }), /no option "socket"/);
    world.step();
    expect(world.stats().components).toBe(components);
    world.remove(system);
    expectRefusal(() => crowd.attach(id, new t.Group()), /in a world/, 'INVALID_STATE');
  });
});

describe('clip events', () => {
  test('are those of a skeletal mesh that plays alike', () => {
    const speeds = fc.constantFrom(0.371, 1.013, 2.713, 7.309, -0.831, -3.107);
    const times = fc.uniqueArray(fc.constantFrom(0.013, 0.31, 0.507, 0.811, 1.25), { minLength: 1 });
    const property = fc.property(speeds, times, fc.boolean(), (speed, marks, loop) => {
      const time = speed < 0 ? 0.9 : 0;
      const mesh = world.add(new t.SkeletalMesh(model)).play('Clip0', { speed, loop, time });
      const animationTime = (p) => p.age.mul(speed).add(time);
      const { system, crowd } = addCrowd(world, 1, {
        meshes: [model],
        animations: [{ clip: 'Clip0', loop }],
        animationTime,
      });
      const [expected, heard] = [mesh, crowd].map((source) => {
        const log = [];
        source.onTime('Clip0', marks, (event) => log.push(`${event.clip} ${event.time} in tick ${world.tick}`));
        source.onFinish(() => log.push(`end in tick ${world.tick}`));
        return log;
      });
      world.step(230);
      world.remove(mesh);
      world.remove(system);
      expect(expected.length).toBeGreaterThan(0);
      expect(heard).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 16 });
  });

  test('name the member, start with a clip that restarts, and let a listener end a life', () => {
    const { crowd, particles } = addEnemies({ animations: ['Clip0', { clip: 'Clip1', loop: false, restart: true }] });
    const [, id] = particles.spawn(3);
    const heard = vi.fn();
    crowd.onTime('Clip1', [0, 0.1], heard);
    crowd.onFinish((event) => particles.kill(event.id));
    world.step(100);
    particles.set(id, animationIndex, 1);
    world.step(59);
    const member = { id, slot: 1, generation: 1, clip: 'Clip1' };
    expect(heard.mock.calls.flat()).toEqual([
      { ...member, time: 0, weight: 0 },
      { ...member, time: 0.1, weight: expect.closeTo(0.54, 1) },
    ]);
    expect(particles.count).toBe(3);
    world.step(4);
    expect([particles.count, particles.indexOf(id)]).toEqual([2, -1]);
  });

  test.each([
    ['past the time at which whole loops are taken out', (p) => p.age.add(250.25)],
    ['where the binding wraps it', (p) => p.age.add(0.25).fract()],
  ])('come once a lap %s', (_, animationTime) => {
    const { crowd } = addCrowd(world, 1, { meshes: [model], animations: ['Clip1'], animationTime });
    const heard = [];
    crowd.onTime('Clip1', [0, 0.999], ({ time }) => heard.push(time));
    world.step(600);
    expect(heard).toEqual(Array(10).fill([0.999, 0]).flat());
  });

  test('tell nothing of a jump, of the past, or of a stop, and end when asked', () => {
    const options = { animations: [{ clip: 'Clip1', loop: false }], animationTime: t.parameter('time', 1) };
    const { system, crowd } = addCrowd(world, 1, { meshes: [model], ...options });
    world.step();
    const heard = [];
    const stop = crowd.onTime('Clip1', 0.5, () => heard.push(system.getParameter('time')));
    crowd.onFinish(() => heard.push('end'));
    for (const time of [1, 0.1, 0.9, 0.45, 0.5, 0.5, 0.55, 0.48, 2]) {
      system.setParameter('time', time);
      world.step();
    }
    stop();
    for (const time of [0.45, 0.55]) system.setParameter('time', time) && world.step();
    expect(heard).toEqual([0.5, 0.48, 'end']);
  });

  test('reach every listener though one throws, follow new meshes, and refuse an unknown clip or time', async () => {
    const { crowd } = addCrowd(world, 2, { meshes: [model], animations: ['Clip1'] });
    const heard = vi.fn();
    crowd.onTime('Clip1', 0.09, () => {
      throw new Error('mine');
    });
    crowd.onTime('Clip1', 0.09, heard);
    world.step();
    crowd.setMeshes([await world.loadModel(glb.slice())]);
    expect(() => world.step(10)).toThrow('mine');
    expect(heard).toHaveBeenCalledTimes(2);
    expectRefusal(() => crowd.onTime('Clap1', 0, heard), /no clip "Clap1"/);
    expectRefusal(() => crowd.onTime('Clip1', 1.1, heard), /a time in clip "Clip1"/);
    expectRefusal(() => crowd.onFinish(), /callback/);
  });
});

test('between its kernel and the assignment of its pool, a crowd reads as the last tick left it', () => {
  const init = [t.lifetime(t.range(0.05, 0.3)), t.point({ speed: 60 })];
  const { system, crowd } = addEnemies({ meshes: [t.boxModel()], limit: 6 }, { spawn: [t.rate(60)], init });
  const read = () =>
    crowd.slots().map((slot) => {
      const place = crowd.getSocketPosition(slot, 0);
      const hit = world.raycast({ origin: [place.x, place.y, place.z + 500], direction: [0, 0, -1] });
      return [crowd.member(slot).time, crowd.getMatrix(slot), place, hit?.id];
    });
  const [before, between] = [[], []];
  world.onTick(() => {
    // Far enough for the origin of its particles to move.
    system.position.x += 100;
    before.push(read());
  });
  const mesh = world.add(new t.SkeletalMesh(model)).play(0, { speed: model.clips[0].duration / world.dt });
  mesh.onTime(0, model.clips[0].duration / 2, () => between.push(read()));
  world.step(30);
  expect(before.flat().filter((entry) => entry[3] !== undefined).length).toBeGreaterThan(100);
  expect(between).toEqual(before);
});

test('members show the parts of their own mesh, and a change of it keeps the clip and its fade', () => {
  const meshes = [model, model.with({ hide: ['Ear2'] })];
  const animations = ['Clip0', { clip: 'Clip1', restart: true }];
  const { crowd, particles } = addEnemies({ meshes, animations, position: [perParticle([0, 10]), 0, 0] });
  const ids = particles.spawn(2);
  world.step(20);
  for (const id of ids) particles.set(id, animationIndex, 1);
  world.step(4);
  particles.set(1, meshIndex, 1);
  world.step(2);
  const [whole, earless] = ids.map((id) => crowd.getSocketPosition(crowd.slotOf(id), 'Ear2'));
  expect([...earless]).toEqual(near([whole.x + 10, whole.y, whole.z]));
  const hits = [whole, earless].map(({ x, y }) => world.raycast({ origin: [x, y, 5], direction: [0, 0, -1] })?.node);
  expect(hits).toEqual(['Ear2', undefined]);
});

test('a fade that begins with a change of mesh has both its clips baked for the new one', () => {
  const { crowd, particles } = addEnemies({ meshes: [model, model.with({ hide: ['Ear2'] })] });
  const [id] = particles.spawn(1);
  for (const [clip, mesh] of [
    [0, 0],
    [1, 0],
    [2, 1],
  ]) {
    particles.set(id, animationIndex, clip);
    particles.set(id, meshIndex, mesh);
    world.step(20);
  }
  expect(crowd.batch.meshTable.entries[1].clips.ready.map(({ clip }) => clip).sort()).toEqual([0, 1, 2, 3]);
});

test.each(['XYZ', 'YXZ', 'ZXY', 'ZYX', 'YZX', 'XZY'])('rotation takes Euler angles in the order %s', (order) => {
  const euler = new Euler(0.3, -1.1, 2.5, order);
  const outer = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 0.7);
  const ANGLES = t.attribute('angles', [0, 0, 0]);
  const ways = [
    [{ rotation: euler }, new Quaternion()],
    [{ rotation: ANGLES, rotationOrder: order, orientation: outer.toArray() }, outer],
    [{ orientation: (p) => t.fromEuler(p.get(ANGLES), order) }, new Quaternion()],
  ];
  for (const [options, first] of ways) {
    const { crowd } = addCrowd(
      world,
      1,
      { meshes: [model], ...options },
      { init: [t.initial(ANGLES, [0.3, -1.1, 2.5])] },
    );
    world.step();
    const expected = new Matrix4().makeRotationFromQuaternion(
      first.clone().multiply(new Quaternion().setFromEuler(euler)),
    );
    expect(crowd.getMatrix(0).elements).toEqual(near(expected.elements));
  }
});

test('rotation refuses one angle and an unknown order', () => {
  for (const rotation of [1, t.range(0, 6), t.ATTRIBUTES.rotation]) {
    expectRefusal(() => t.skeletalMeshes({ rotation }), /"rotation" .* three/);
  }
  expectRefusal(() => t.skeletalMeshes({ rotationOrder: 'xyz' }), /"rotationOrder"/);
});

test('a crowd keeps its listeners and settings while its system is in no world, and can get them before it enters one', () => {
  const render = [0, 1].map(() => t.skeletalMeshes({ meshes: [model] }));
  const system = new t.ParticleSystem([t.emitter({ capacity: 3, spawn: [t.burst(3)], events: ['birth'], render })]);
  const crowd = t.crowdOf(system, 1);
  const heard = [];
  crowd.limit = 1;
  crowd.onAcquire(({ generation }) => heard.push(`acquire ${generation}`));
  crowd.onRelease(({ generation }) => heard.push(`release ${generation}`));
  crowd.onTime('Clip0', 0, () => heard.push('start'));
  system.emitter().on('birth', () => heard.push('birth'));
  for (let stay = 0; stay < 2; stay++) {
    expect([crowd.count, crowd.slots(), crowd.member(0), crowd.slotOf(0)]).toEqual([0, [], undefined, undefined]);
    world.add(system);
    world.step();
    expect([t.crowdOf(system).count, crowd.count, t.crowdOf(system, 1) === crowd]).toEqual([3, 1, true]);
    world.remove(system);
  }
  expect(heard).toEqual([1, 2].flatMap((n) => [`acquire ${n}`, 'start', 'birth', `release ${n}`]));
});
