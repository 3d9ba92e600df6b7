import { Euler, Quaternion, Raycaster, Vector3 } from 'three';
import {
  ATTRIBUTES,
  collideMesh,
  createWorld,
  defineMaterial,
  exportGlb,
  exportPaint,
  Group,
  importPaint,
  initial,
  SkeletalMesh,
  StaticMesh,
} from 'twinloop/game';
import { describe, expect, test, vi } from 'vitest';
import { SnapshotChannel } from '../../../src/game-thread/core/handoff/snapshot-channel.js';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { createWalker } from '../animation/walker.js';
import { parseWithThree, widestGap } from '../assets/oracle.js';
import { near, simulate } from '../particles/support.js';
import { createOddCharacter } from '../skeletal/odd-character.js';
import { expectRefusal, perParticle } from '../skeletal/support.js';

const glb = await createOddCharacter();
/** At rest the walker's hand is a triangle from 0.75, 1.6 up and to the right, and no other reaches 1.6, 1.7. */
const AT_HAND = { origin: [1.6, 1.7, 5], direction: [0, 0, -1] };

async function create(Mesh, file = glb, changes = {}) {
  const world = createWorld();
  const model = (await world.loadModel(file.slice())).with(changes);
  return { world, model, mesh: world.add(new Mesh(model)) };
}

describe.each([
  ['static', StaticMesh],
  ['skeletal', SkeletalMesh],
])('the nodes of a %s mesh', (_, Mesh) => {
  test("are where three's are, and are hit as they are, after each kind of change (seed 19)", async () => {
    const { world, mesh } = await create(Mesh);
    const { scene } = await parseWithThree(glb);
    const random = createRandom(19);
    const changes = [
      (node) => node('Neck').rotation.set(0.3, -0.2, 0.5),
      (node) => node('Ear0').position.add(new Vector3(-0.4, 0.1, 0.2)),
      (node) => node('Ear2').lookAt(3, 2, 4),
      (node) => Object.assign(node('Body').morphTargetInfluences, { 1: 0.8 }),
      (node) => Object.assign(node('Ear1'), { visible: false }),
      (node) => Object.assign(node('Tail'), { visible: false }),
    ];
    for (const each of [mesh, scene]) each.position.set(0.2, -0.3, 0);
    for (const [step, change] of changes.entries()) {
      change((name) => mesh.node(name));
      change((name) => scene.getObjectByName(name));
      scene.updateMatrixWorld(true);
      scene.traverse((object) => object.computeBoundingSphere?.());
      if (step % 2 === 0) await world.fence();
      const [ours, theirs] = [mesh.node('Ear2').getWorldMatrix(), scene.getObjectByName('Ear2').matrixWorld];
      expect(widestGap(ours.elements, theirs.elements)).toBeLessThan(1e-6);
      let hitCount = 0;
      for (let ray = 0; ray < 150; ray++) {
        const [origin, direction] = [new Vector3(random() * 2 - 1, random() * 2 - 0.5, 5), new Vector3(0, 0, -1)];
        const expected = new Raycaster(origin, direction).intersectObject(scene).find(({ object }) => object.visible);
        const hit = world.raycast({ origin, direction });
        expect([hit?.node, hit?.distance]).toEqual([
          expected?.object.name,
          expected && expect.closeTo(expected.distance, 4),
        ]);
        if (hit) hitCount++;
      }
      expect(hitCount).toBeGreaterThan(10);
    }
  });

  test('hide all that is under them and added to that, and leave other meshes alone', async () => {
    const { world, model, mesh } = await create(Mesh, createWalker());
    const other = world.add(new Mesh(model));
    const ring = new Group();
    mesh.node('LeftHand').add(ring);
    mesh.node('LeftArm').visible = false;
    expect([ring.shown, mesh.node('LeftHand').visible, mesh.node('LeftForeArm').shown]).toEqual([false, true, false]);
    expect(world.raycastAll(AT_HAND).map(({ component }) => component)).toEqual([other]);
    mesh.node('LeftArm').visible = true;
    expect([ring.shown, world.raycastAll(AT_HAND).length]).toEqual([true, 2]);
  });

  test('are hit far outside the bounds at rest, and from behind if their material is two-sided', async () => {
    const { world, mesh } = await create(Mesh, createWalker());
    const behind = { origin: [51.6, 1.7, -5], direction: [0, 0, 1] };
    const material = defineMaterial({ twoSided: true });
    expect(world.raycast(AT_HAND).node).toBe('LeftHand');
    mesh.node('LeftHand').position.x += 50;
    await world.fence();
    expect(world.raycast(behind)).toBeUndefined();
    mesh.node('LeftForeArm').material = material;
    expect([world.raycast(behind).node, mesh.node('LeftHand').material]).toEqual(['LeftHand', material]);
    mesh.node('LeftForeArm').material = undefined;
    mesh.node('LeftHand').reset();
    expect([world.raycast(AT_HAND).node, mesh.node('LeftHand').material]).toEqual(['LeftHand', mesh.material]);
  });

  test('take paint where they are now, and none while hidden', async () => {
    const { world, model, mesh } = await create(Mesh, createWalker(), { hide: ['LeftHand'] });
    const dab = (x) => mesh.paintSphere({ center: [x, 1.6, 0], radius: 0.01, color: 'red' });
    expect([mesh.node('LeftHand').visible, dab(0.75), dab(0.5), world.raycast(AT_HAND)]).toEqual([
      false,
      0,
      1,
      undefined,
    ]);
    const exported = await world.loadModel(await exportGlb(mesh));
    expect(exported.lods[0].parts.length).toBe(4);
    mesh.node('LeftHand').visible = true;
    expect(world.raycast(AT_HAND).node).toBe('LeftHand');
    mesh.node('LeftHand').position.x += 5;
    expect([dab(0.75), dab(5.75)]).toEqual([0, 1]);
    const whole = new Mesh(model.whole);
    importPaint(whole, exportPaint(mesh));
    expect(whole.getVertexColors()).toEqual(mesh.getVertexColors());
  });

  test('stop particles where they are now, push them, and let them through while hidden', async () => {
    const { mesh } = await create(Mesh, createWalker());
    const starts = [perParticle([1.6, 11.6, 0.1]), perParticle([1.7, 1.7, 1.1]), 1];
    const fall = (ticks = 30) => {
      const init = [initial(ATTRIBUTES.position, starts), initial(ATTRIBUTES.velocity, [0, 0, -4])];
      const run = simulate({ count: 3, init, update: [collider] });
      run.world.step(ticks);
      return { ...run, depths: () => run.all().map(([, , z]) => Math.max(z, -0.5)) };
    };
    const collider = collideMesh({ mesh, bounce: 0 });
    expect(fall().depths()).toEqual(near([0, -0.5, 0], 2));
    mesh.node('LeftHand').position.x += 10;
    const { world, depths } = fall();
    expect(depths()).toEqual(near([-0.5, 0, 0], 2));
    world.onTick((dt) => mesh.node('LeftHand').position.setZ(mesh.node('LeftHand').position.z + dt));
    world.step(30);
    expect(depths()).toEqual(near([-0.5, 0.5, 0], 2));
    mesh.node('Spine').visible = false;
    expect(fall().depths()).toEqual(near([-0.5, -0.5, 0], 2));
  });

  test('cost nothing once they stand still, and give back all that they took', async () => {
    const { world, mesh } = await create(Mesh);
    const cycle = async () => {
      world.add(mesh);
      mesh.node('Ear0').rotation.y += 1;
      mesh.node('Ear1').material = defineMaterial();
      await world.fence();
      world.step(10);
      const commit = vi.spyOn(SnapshotChannel.prototype, 'commit');
      world.step(30);
      expect(commit).not.toHaveBeenCalled();
      commit.mockRestore();
      world.remove(mesh);
      world.step();
      return [world.stats().heapUsedBytes, world.stats().components];
    };
    world.remove(mesh);
    expect(await cycle()).toEqual(await cycle());
    expect(world.problems).toEqual([]);
  });

  test.each([
    [(mesh) => mesh.node('ear'), /no node "ear". The nearest are "Ear0", "Ear1", "Ear2"/],
    [(mesh) => Object.assign(mesh.morphTargetInfluences, { Smile: 1 }), /no morph target "Smile"/],
    [(mesh) => Object.assign(mesh.node('Ear0').morphTargetInfluences, { 0: 1 }), /"Ear0" has no morph target/],
    [(mesh) => Object.assign(mesh.node('Body').morphTargetInfluences, { 0: NaN }), /weight of a morph/],
    [(mesh) => mesh.node('Hip').position.set(NaN, 0, 0), /position/],
    [(mesh) => Object.assign(mesh.node('Hip').rotation, { x: NaN }), /rotation/],
    [(mesh) => Object.assign(mesh.node('Hip'), { visible: 0 }), /visible/],
    [(mesh) => Object.assign(mesh.node('Hip'), { material: 'red' }), /material/],
    [(mesh) => new Group().attach(mesh.node('Hip')), /cannot leave its mesh/, 'INVALID_STATE'],
    [(mesh) => mesh.node('Hip').detach(), /cannot leave its mesh/, 'INVALID_STATE'],
  ])('refuse bad input, and change nothing: %#', async (call, message, code) => {
    const { mesh } = await create(Mesh);
    expectRefusal(() => call(mesh), message, code);
    expect(mesh.changedNodes).toBeUndefined();
  });
});

test('a static mesh stays in its batch while its nodes are only read, added to, or set to what they are', async () => {
  const { world, mesh } = await create(StaticMesh);
  const ear = mesh.node('Ear0').add(new Group());
  ear.position.copy(ear.position);
  ear.visible = true;
  expect([ear.rotation.x, ear.getWorldPosition().y]).toEqual(near([0.3, 1.4]));
  await world.fence();
  expect(mesh.changedNodes).toBeUndefined();
});

test('a static mesh keeps a model that was released while its nodes change', async () => {
  const { world, model, mesh } = await create(StaticMesh);
  model.release();
  mesh.node('Ear0').visible = false;
  await world.fence();
  expect([model.primitives.length, world.problems]).toEqual([3, []]);
});

test('a bone and a morph weight read as the clip has them, hold once they are set, and go back', async () => {
  const { world, model, mesh } = await create(SkeletalMesh);
  const plain = world.add(new SkeletalMesh(model)).play('Clip0');
  const { position } = mesh.node('Hip');
  // Set to what it is at rest, before any clip.
  mesh.socket('Neck').quaternion.identity();
  mesh.play('Clip0').morphTargetInfluences[Object.keys(mesh.morphTargetInfluences)[1]] = 0.75;
  world.step(20);
  expect(position.y).toBe(plain.node('Hip').position.y);
  expect([position.y === 0.2, plain.node('Neck').rotation.z === 0]).toEqual([false, false]);
  expect(mesh.node('Neck').getWorldQuaternion().angleTo(new Quaternion())).toBeCloseTo(0);
  expect(Object.values(mesh.node('Body').morphTargetInfluences).slice(0, 2)).toEqual(near([1 / 3, 0.75]));
  mesh.socket('Neck').rotation.y = 1;
  expect(
    mesh
      .node('Neck')
      .getWorldQuaternion()
      .angleTo(new Quaternion().setFromEuler(new Euler(0, 1, 0))),
  ).toBeCloseTo(0);
  mesh.node('Neck').reset();
  delete mesh.node('Body').morphTargetInfluences[1];
  expect(mesh.pose.values).toEqual(plain.pose.values);
});
