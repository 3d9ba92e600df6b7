import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { AnimationMixer, Mesh, Object3D, Raycaster, TorusKnotGeometry } from 'three';
import { createModel, createWorld, Group, InstanceBatch, SkeletalMesh, StaticMesh, vec3 } from 'twinloop/game';
import { describe, expect, inject, test } from 'vitest';
import { parseWithThree } from '../assets/oracle.js';
import { addCrowd, perParticle } from '../skeletal/support.js';
import { vector } from './arbitraries.js';

/** Compares rays through `sphere`. Each of three's `twins` has the component and the id that a hit on it should give. */
function expectSameHits(world, twins, { center, radius }, seed) {
  const roots = twins.map(({ object }) => object);
  for (const root of roots) {
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    root.traverse((object) => object.computeBoundingSphere?.());
  }
  let hits = 0;
  const property = fc.property(vector(-2, 2), vector(-0.3, 0.3), (from, aim) => {
    const origin = from.clone().multiplyScalar(radius).add(center);
    const raycaster = new Raycaster(origin, aim.clone().multiplyScalar(radius).add(center).sub(origin).normalize());
    const expected = twins
      .map((twin) => ({ ...twin, hit: raycaster.intersectObject(twin.object)[0] }))
      .filter(({ hit }) => hit)
      .sort((first, second) => first.hit.distance - second.hit.distance);
    const all = world.raycastAll(raycaster.ray);
    expect(all.length).toBe(expected.length);
    for (const [at, { component, id, hit }] of expected.entries()) {
      expect([all[at].component === component, all[at].id, all[at].triangle]).toEqual([true, id, hit.faceIndex]);
      expect(all[at].point.distanceTo(hit.point)).toBeLessThan(radius * 1e-3);
    }
    expect(world.raycast(raycaster.ray)?.distance).toBe(all[0]?.distance);
    hits += all.length;
  });
  fc.assert(property, { seed, numRuns: 60 });
  expect(hits).toBeGreaterThan(10);
}

test("meshes under a parent and instances of a batch are hit as three's are, and give their ids (seed 4)", () => {
  const geometry = new TorusKnotGeometry(1, 0.4, 32, 6);
  const model = createModel(geometry);
  const world = createWorld();
  const [group, batch, parent] = [world.add(new Group()), new InstanceBatch(model, { capacity: 8 }), new Object3D()];
  group.add(batch);
  for (const holder of [group, parent]) {
    holder.position.set(1e6, 0, 0);
    holder.rotation.y = 1;
    holder.scale.setScalar(2);
  }
  const twins = fc
    .sample(fc.tuple(vector(-3, 3), vector(-3, 3), vector(0.5, 1.5)), { seed: 4, numRuns: 12 })
    .map(([place, turn, size], at) => {
      const object = new Mesh(geometry);
      const mesh = new StaticMesh(model);
      for (const { position, rotation, scale } of [object, mesh]) {
        position.copy(place);
        rotation.setFromVector3(turn);
        scale.copy(size);
      }
      parent.add(object);
      if (at % 2) return { object, component: group.add(mesh) && mesh };
      const [id] = batch.addInstances({
        positions: [...place],
        quaternions: [...object.quaternion],
        scales: [...size],
      });
      return { object, component: batch, id };
    });
  batch.removeInstances([twins.shift().id]);
  twins.shift().component.visible = false;
  expectSameHits(world, twins, { center: parent.position, radius: 10 }, 4);
});

describe.skipIf(!inject('models')).each([
  ['Fox.glb', 'Run'],
  ['RobotExpressive.glb', 'Dance'],
  ['KenneyPlatformer/character.glb', 'walk'],
])('%s', (file, clip) => {
  async function load() {
    const bytes = new Uint8Array(await readFile(join(inject('models'), file)));
    const world = createWorld();
    const posedAt = async (time) => {
      const { scene, animations } = await parseWithThree(bytes);
      const mixer = new AnimationMixer(scene);
      mixer.clipAction(animations.find(({ name }) => name === clip)).play();
      mixer.setTime(time);
      return scene;
    };
    return { world, model: await world.loadModel(bytes), posedAt };
  }

  test('is hit in its pose as a SkeletalMesh (seed 5)', async () => {
    const { world, model, posedAt } = await load();
    const component = world.add(new SkeletalMesh(model)).play(clip);
    world.step(19);
    expectSameHits(world, [{ object: await posedAt(component.time), component }], model.sphere, 5);
  });

  test("is hit in each member's own pose in a crowd, and gives the particle's id (seed 6)", async () => {
    const { world, model, posedAt } = await load();
    const times = [0.1, 0.25, 0.4];
    const spacing = model.sphere.radius / 3;
    const { system } = addCrowd(world, 3, {
      meshes: [model],
      animations: [clip],
      animationTime: perParticle(times),
      position: (p) => vec3(perParticle([-spacing, 0, spacing])(p), 0, 0),
    });
    world.step();
    const twins = await Promise.all(
      times.map(async (time, id) => ({ object: await posedAt(time), component: system, id })),
    );
    for (const { object, id } of twins) object.position.x = (id - 1) * spacing;
    expectSameHits(world, twins, model.sphere, 6);
  });
});
