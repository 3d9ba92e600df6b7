import { Matrix4, Quaternion, Vector3 } from 'three';
import {
  attribute,
  boxModel,
  burst,
  CROWD_ATTRIBUTES,
  createWorld,
  crowdOf,
  defineMaterial,
  emitter,
  everyTick,
  initial,
  lifetime,
  ParticleSystem,
  parameter,
  rate,
  SkeletalMesh,
  size,
  skeletalMeshes,
  sphereModel,
  velocity,
} from 'twinloop/game';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createOddCharacter } from '../../skeletal/odd-character.js';
import { addCrowd, perParticle } from '../../skeletal/support.js';

const glb = await createOddCharacter();
const box = boxModel();
const ball = sphereModel();
const [red, green] = ['red', 'green'].map((color) => defineMaterial({ name: color, color }));
let world;
let model;

beforeEach(async () => {
  world = createWorld();
  model = await world.loadModel(glb.slice());
});

const members = (crowd) => crowd.slots().map((slot) => crowd.member(slot));
const byId = (crowd, field) => Object.fromEntries(members(crowd).map((member) => [member.id, member[field]]));
const close = (values, digits = 3) => [...values].map((value) => expect.closeTo(value, digits));
const spread = [perParticle([0, 10, 20]), 0, 0];

describe('the mistakes of other pools', () => {
  test('one negative number as the scale goes in the shape, where it mirrors, and not in the size', () => {
    const { crowd } = addCrowd(world, 1, { meshes: [box], scale: -2 });
    world.step();
    expect(crowd.batch.records.layout.shape).toBeGreaterThan(0);
    expect(crowd.getMatrix(0).determinant()).toBeCloseTo(-8);
  });

  test('scale reads its own binding, and position and orientation theirs', () => {
    const rotation = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 1);
    const GROWTH = attribute('growth', [1, 1, 1]);
    const options = { meshes: [box], position: [7, 8, 9], orientation: rotation.toArray(), scale: GROWTH };
    const { crowd } = addCrowd(world, 1, options, { init: [initial(GROWTH, [1, 2, 3]), size(0.5)] });
    world.step();
    const expected = new Matrix4().compose(new Vector3(7, 8, 9), rotation, new Vector3(0.5, 1, 1.5));
    expect(crowd.getMatrix(0).elements).toEqual(close(expected.elements));
  });

  test('skips only the particle with a bad mesh index, and frees the slot that it held', () => {
    const update = [everyTick(CROWD_ATTRIBUTES.meshIndex, perParticle([0, parameter('mesh', 0), 0]))];
    const { system, crowd } = addCrowd(world, 3, { meshes: [box] }, { update });
    world.step();
    expect(byId(crowd, 'slot')).toEqual({ 0: 0, 1: 1, 2: 2 });
    system.setParameter('mesh', 5);
    world.step();
    expect(byId(crowd, 'slot')).toEqual({ 0: 0, 2: 2 });
  });

  test('checks each index against its own list, at both ends', () => {
    const { crowd } = addCrowd(world, 7, {
      meshes: [model, model, model],
      animations: ['Clip2', 'Clip1'],
      meshIndex: perParticle([-0.5, 0, 2, 2.9, 3, 1e9, (p) => p.age.mul(0).div(0)]),
      animationIndex: perParticle([0, -4, 1, 1e9]),
    });
    world.step();
    expect(byId(crowd, 'meshIndex')).toEqual({ 1: 0, 2: 2, 3: 2 });
    expect(byId(crowd, 'clip')).toEqual({ 1: 'Clip2', 2: 'Clip1', 3: 'Clip1' });
  });

  test('shows the rest pose with no animations', () => {
    const { crowd } = addCrowd(world, 1, { meshes: [model], animations: [] });
    world.step(20);
    expect(crowd.member(0).clip).toBeUndefined();
    expect([...crowd.getSocketPosition(0, 'Neck')]).toEqual(close([0, 0.7, 0]));
  });

  test("a reused slot shows its new holder's mesh, clip and materials, which follow it through its life", () => {
    const meshes = [
      { model, materials: red },
      { model, materials: green },
    ];
    const choice = (p) => p.id.toFloat().add(p.age.gt(0.1).select(1, 0)).mul(0.5).fract().mul(2);
    const options = { meshes, meshIndex: choice, animationIndex: choice };
    const { crowd } = addCrowd(world, 1, options, { spawn: [rate(600)], init: [lifetime(0.2)] });
    const seen = new Set();
    for (let tick = 0; tick < 30; tick++) {
      world.step();
      const { id, generation, meshIndex, clip, materials } = crowd.member(0);
      expect(clip).toBe(`Clip${meshIndex}`);
      expect(materials[0]).toBe([red, green][meshIndex]);
      seen.add(`generation ${generation}, ${meshIndex === id % 2 ? 'young' : 'old'}`);
    }
    expect([...seen].slice(0, 4)).toEqual([1, 2].flatMap((n) => [`generation ${n}, young`, `generation ${n}, old`]));
  });

  test('keeps the visibility tag apart from the mesh index', () => {
    const init = [
      initial(CROWD_ATTRIBUTES.visibilityTag, perParticle([1, 1, 0, 1])),
      initial(CROWD_ATTRIBUTES.meshIndex, perParticle([0, 1, 1, 0])),
    ];
    init.push(initial(CROWD_ATTRIBUTES.enabled, perParticle([1, 1, 1, 0])));
    const { crowd } = addCrowd(world, 4, { meshes: [box, ball], visibilityTag: 1 }, { init });
    world.step();
    expect(byId(crowd, 'meshIndex')).toEqual({ 0: 0, 1: 1 });
  });

  test.each([
    ['disabling the renderer', (crowd) => Object.assign(crowd, { enabled: false }), 0],
    ['lowering the limit', (crowd) => Object.assign(crowd, { limit: 1 }), 1],
    ['removing the meshes', (crowd) => crowd.setMeshes([]), 0],
  ])('%s frees slots, and undoing it fills them again', (_, change, left) => {
    const { crowd } = addCrowd(world, 3, { meshes: [box], position: spread });
    const hitsThird = () => world.raycast({ origin: [20, 0, 5], direction: [0, 0, -1] }) !== undefined;
    world.step();
    change(crowd);
    world.step();
    expect([crowd.count, hitsThird()]).toEqual([left, false]);
    Object.assign(crowd, { enabled: true, limit: 3 }).setMeshes([box]);
    world.step();
    expect([crowd.count, hitsThird()]).toEqual([3, true]);
  });

  test('gives each idle slot back after its own timeout of 5 s', () => {
    const { crowd } = addCrowd(world, 3, { meshes: [box] }, { init: [lifetime(perParticle([1, 2, 100]))] });
    const sizes = [5.5, 1, 1].map((seconds) => {
      world.step(seconds * 60);
      return crowd.poolSize;
    });
    expect(sizes).toEqual([3, 2, 1]);
  });

  test("the limit defaults to the emitter's capacity", () => {
    const { crowd } = addCrowd(world, 50, { meshes: [box] });
    world.step();
    expect([crowd.limit, crowd.count]).toEqual([50, 50]);
  });

  test("a bound mesh wins, and a material is the binding's, then the override, then the mesh's own", () => {
    const mesh = { model, parameter: 'hero', materials: { Body: red, 1: red }, materialBindings: { Body: 'skin' } };
    const { system, crowd } = addCrowd(world, 1, { meshes: [mesh] });
    const after = (name, value) => {
      system.setParameter(name, value);
      world.step();
      return crowd.member(0);
    };
    const names = ({ materials }) =>
      Object.fromEntries(materials.map(({ name }, slot) => [model.materials[slot].name, name]));
    expect(names(after('skin', undefined))).toMatchObject({ Body: 'red', [model.materials[1].name]: 'red' });
    expect(names(after('skin', green))).toMatchObject({
      Body: 'green',
      [model.materials[2].name]: model.materials[2].name,
    });
    expect(after('hero', box).model).toBe(box);
    expect(after('hero', undefined).model).toBe(model);
    expect(after('hero', 'a string')).toBeUndefined();
    expect(world.problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/parameter "hero" must be a model/),
    ]);
  });

  test('slots keep their index, and count their holders', () => {
    const init = [lifetime(perParticle([0.1, 9, 9, 9]))];
    const { crowd } = addCrowd(world, 4, { meshes: [box], limit: 3 }, { init });
    world.step();
    expect(byId(crowd, 'slot')).toEqual({ 0: 0, 1: 1, 2: 2 });
    world.step(10);
    expect(byId(crowd, 'slot')).toEqual({ 3: 0, 1: 1, 2: 2 });
    expect(byId(crowd, 'generation')).toEqual({ 3: 2, 1: 1, 2: 1 });
    expect([crowd.slotOf(2), crowd.slotOf(0)]).toEqual([2, undefined]);
  });

  test('resolves its bindings once, and takes no memory as characters come and go', () => {
    const binding = vi.fn(() => 1);
    const churn = { spawn: [rate(600)], init: [lifetime(0.5)] };
    const { system, crowd } = addCrowd(world, 400, { meshes: [model], animationIndex: binding }, churn);
    world.step(40);
    const before = [binding.mock.calls.length, world.stats().heapUsedBytes];
    const readParameter = vi.spyOn(system, 'getParameter');
    world.step(100);
    expect(crowd.count).toBeGreaterThan(280);
    expect([binding.mock.calls.length, world.stats().heapUsedBytes]).toEqual(before);
    expect(readParameter).not.toHaveBeenCalled();
  });
});

describe('a crowd', () => {
  test("plays the model's own clips by age, looping, from the first", () => {
    const { crowd } = addCrowd(
      world,
      2,
      { meshes: [model] },
      { init: [initial(CROWD_ATTRIBUTES.animationIndex, perParticle([0, 1]))] },
    );
    world.step(90);
    expect(members(crowd).map(({ clip, time }) => [clip, time])).toEqual([
      ['Clip0', expect.closeTo(0.25, 3)],
      ['Clip1', expect.closeTo(0.5, 3)],
    ]);
  });

  test('restarts a clip that asks for it, and holds the end of one that does not loop', () => {
    const animations = ['Clip0', { clip: 'Clip1', loop: false, restart: true }];
    const { system, crowd } = addCrowd(world, 1, {
      meshes: [model],
      animations,
      animationIndex: parameter('state', 0),
    });
    world.step(200);
    system.setParameter('state', 1);
    world.step(31);
    expect(crowd.member(0).time).toBeCloseTo(0.5, 3);
    world.step(100);
    expect(crowd.member(0).time).toBe(1);
  });

  test('fades from the old clip, which plays on, to the new one', () => {
    const options = { meshes: [model], crossFade: 0.5, animationIndex: parameter('state', 0) };
    const { system, crowd } = addCrowd(world, 1, options);
    const earIn = (clip) => new SkeletalMesh(model).play(clip, { time: world.time }).socket('Ear1').getWorldPosition();
    world.step(9);
    system.setParameter('state', 1);
    for (const [ticks, share] of [
      [1, 0],
      [6, 0.2],
      [9, 0.5],
      [20, 1],
    ]) {
      world.step(ticks);
      expect([...crowd.getSocketPosition(0, 'Ear1')]).toEqual(close(earIn(0).lerp(earIn(1), share)));
    }
  });

  test('without byId, gives the first slots to the first particles', () => {
    const options = {
      meshes: [box],
      byId: false,
      limit: 2,
      particleEnabled: perParticle([parameter('first', 1), 1, 1]),
    };
    const { system, crowd } = addCrowd(world, 3, { ...options, position: spread });
    world.step();
    system.setParameter('first', 0);
    world.step();
    expect(byId(crowd, 'slot')).toEqual({ 1: 0, 2: 1 });
    expect(crowd.slots().map((slot) => crowd.getMatrix(slot).elements[12])).toEqual([10, 20]);
  });

  test('with onlyNewborn, leaves a freed slot to the next birth', () => {
    const init = [lifetime(perParticle([0.1, 9]))];
    const { crowd } = addCrowd(world, 2, { meshes: [box], limit: 1, onlyNewborn: true }, { init });
    world.step();
    expect(crowd.count).toBe(1);
    world.step(10);
    expect(crowd.count).toBe(0);
  });

  test.each([
    ['local', 1e6 + 5],
    ['world', 1e6],
  ])('in %s space is at the right place after its system moves, 1,000 km out', (space, expected) => {
    const { system, crowd } = addCrowd(
      world,
      1,
      { meshes: [model], animations: [] },
      { space, init: [velocity([0.06, 0, 0])] },
    );
    system.teleport([1e6, 0, 0]);
    world.step();
    system.position.x += 5;
    world.step();
    expect(crowd.getSocketPosition(0, 'Hip').x).toBeCloseTo(expected + 0.002, 4);
  });

  test('is emptied by completion, by clearing, and by soloing another emitter', () => {
    const walkers = emitter({
      capacity: 2,
      spawn: [burst(2)],
      init: [lifetime(1)],
      render: [skeletalMeshes({ meshes: [box] })],
    });
    const other = emitter({ name: 'other', capacity: 1, spawn: [burst(1)], init: [lifetime(1)] });
    for (const end of [() => world.step(70), (system) => system.clear(), (system) => system.solo('other')]) {
      const system = world.add(new ParticleSystem([walkers, other]));
      const crowd = crowdOf(system);
      world.step();
      expect(crowd.poolSize).toBe(2);
      end(system);
      world.step();
      expect(crowd.poolSize).toBe(0);
    }
  });

  test('tells of each release before each acquisition, with the pool already final', () => {
    const { system, crowd } = addCrowd(
      world,
      2,
      { meshes: [box], limit: 1 },
      { init: [lifetime(perParticle([0.1, 9]))] },
    );
    const log = [];
    crowd.onAcquire((event) => log.push(['acquire', event, crowd.member(event.slot).id]));
    crowd.onRelease((event) => log.push(['release', event]));
    world.step(10);
    world.remove(system);
    expect(log).toEqual([
      ['acquire', { slot: 0, generation: 1, id: 0 }, 0],
      ['release', { slot: 0, generation: 1, id: 0 }],
      ['acquire', { slot: 0, generation: 2, id: 1 }, 1],
      ['release', { slot: 0, generation: 2, id: 1 }],
    ]);
  });

  test("drives a material's parameter from the system's, and leaves the shared material alone", () => {
    const { system, crowd } = addCrowd(world, 1, {
      meshes: [{ model: box, materials: red }],
      materialParameters: { roughness: 'wear' },
    });
    system.setParameter('wear', 0.25);
    world.step();
    expect([crowd.member(0).materials[0].get('roughness'), red.get('roughness')]).toEqual([0.25, 1]);
  });

  test("is hit by rays where a member's present pose is", () => {
    const { system, crowd } = addCrowd(world, 3, {
      meshes: [model],
      position: spread,
      meshIndex: perParticle([9, 0, 0]),
    });
    for (const ticks of [5, 20]) {
      world.step(ticks);
      const { x, y } = crowd.getSocketPosition(crowd.slotOf(2), 'Ear2');
      const hit = world.raycast({ origin: [x, y, 5], direction: [0, 0, -1] });
      expect([hit.component, hit.id, hit.node]).toEqual([system, 2, 'Ear2']);
    }
  });

  test('has bounds round its characters, and a ray that misses them reads no character', () => {
    const { system, crowd } = addCrowd(world, 3, { meshes: [box], position: spread, scale: 4 });
    world.step();
    const { min, max } = system.emitter().getBounds();
    expect([min.x <= -2, max.x >= 22, max.y >= 2]).toEqual([true, true, true]);
    const reads = vi.spyOn(crowd.batch.reader, 'resolvedMeshOf');
    const cast = (x, far) => world.raycast({ origin: [x, 0, 100], direction: [0, 0, -1] }, { far })?.id;
    expect([cast(21.9, 50), cast(80, 200), reads.mock.calls.length]).toEqual([undefined, undefined, 0]);
    expect(cast(21.9, 200)).toBe(2);
  });

  test('is hit on a larger mesh in the tick in which that is set', () => {
    const { crowd } = addCrowd(world, 1, { meshes: [box] });
    world.step();
    crowd.setMeshes([sphereModel({ radius: 10 })]);
    world.step();
    expect(world.raycast({ origin: [8, 0, 50], direction: [0, 0, -1] })?.id).toBe(0);
  });

  test('shares an emitter with another renderer, by tag', () => {
    const render = [box, ball].map((mesh, visibilityTag) => skeletalMeshes({ meshes: [mesh], visibilityTag }));
    const init = [initial(CROWD_ATTRIBUTES.visibilityTag, perParticle([1, 0, 1]))];
    const { system } = addCrowd(world, 3, {}, { init, render });
    world.step();
    expect([0, 1].map((index) => byId(crowdOf(system, index), 'slot'))).toEqual([{ 1: 0 }, { 0: 0, 2: 1 }]);
  });

  test('may be removed by its own callback', () => {
    const { system, crowd } = addCrowd(world, 2, { meshes: [model] });
    const released = vi.fn();
    crowd.onAcquire(() => world.remove(system));
    crowd.onRelease(released);
    world.step(2);
    expect([crowd.count, released.mock.calls.length]).toEqual([0, 2]);
  });

  test('gives back all its memory', () => {
    const cycle = () => {
      const { system } = addCrowd(world, 100, { meshes: [model], animationIndex: perParticle([0, 1, 2]) });
      world.step(2);
      world.remove(system);
      world.step();
      return [world.stats().heapUsedBytes, world.stats().components];
    };
    expect(cycle()).toEqual(cycle());
  });

  test.each([
    [() => skeletalMeshes({ meshes: [model], animations: ['Run'] }), /no clip "Run".*"Clip0", "Clip1", "Clip2"/],
    [() => skeletalMeshes({ meshes: model }), /must be an array/],
    [() => skeletalMeshes({ meshes: [world.loadModel(glb.slice())] }), /mesh 0 .* must be a model/],
    [() => skeletalMeshes({ meshes: [null] }), /mesh 0/],
    [() => skeletalMeshes({ meshes: [{ model, materials: { Hair: red } }] }), /material to replace.*"Body".*"Hair"/],
    [() => skeletalMeshes({ meshes: [model], limt: 1 }), /no option "limt"/],
    [() => skeletalMeshes({ meshes: [model], limit: -1 }), /"limit"/],
    [() => skeletalMeshes({ meshes: [model], crossFade: NaN }), /"crossFade"/],
    [() => addCrowd(world, 1, { meshes: [model] }).crowd.getSocketPosition(0, 'Hip'), /no particle holds slot 0/],
    [() => crowdOf(new ParticleSystem([emitter({ capacity: 1 })])), /that has a skeletalMeshes/],
  ])('refuses bad input: %#', (call, message) => {
    expect(call).toThrow(
      expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(message) }),
    );
  });
});
