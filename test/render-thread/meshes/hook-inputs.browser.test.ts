import { boxModel, defineMaterial, InstanceBatch, SkeletalMesh, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { TICKS_TO_REST } from '../../../src/game-thread/meshes/mesh-batch.js';
import { TwinScene } from './twin-scene.js';

const PLACES = [-1.5, 0, 1.5];
const paintedWith = (color) => defineMaterial({ shading: 'unlit', surface: `surface.color = ${color};` });

test('gives each mesh and instance a random of its own, which stays through moves, restyling and absence', async () => {
  const twin = new TwinScene();
  const { world } = twin;
  const model = boxModel();
  const material = paintedWith('vec3(surface.random, fract(surface.random * 16.0), 1.0)');
  const addRow = (Kind, y) =>
    PLACES.map((x) => {
      const mesh = world.add(new Kind(model, { material }));
      mesh.position.set(x, y, 0);
      return mesh;
    });
  const [meshes, characters] = [addRow(StaticMesh, 1.5), addRow(SkeletalMesh, 0)];
  const batch = world.add(new InstanceBatch(model, { material }));
  batch.addInstances({ positions: PLACES.flatMap((x) => [x, -1.5, 0]) });
  const read = async () => {
    const picture = await twin.settle();
    return [14, 48, 82].flatMap((y) => [14, 48, 82].map((x) => picture.at(x, y).slice(0, 3)));
  };
  const first = await read();
  expect(first.map(([, , blue]) => blue)).toEqual(Array(9).fill(255));
  for (const row of [0, 3, 6]) expect(new Set(first.slice(row, row + 3).map(String)).size).toBe(3);

  world.remove(meshes[0]);
  world.remove(characters[0]);
  twin.tick();
  world.add(meshes[0]);
  world.add(characters[0]);
  meshes[1].position.z = 0.01;
  meshes[2].castShadow = false;
  twin.tick();
  expect(await read()).toEqual(first);
  twin.tick(TICKS_TO_REST + 1);
  twin.connect();
  expect(await read()).toEqual(first);
});

test('gives the instances of two batches different randoms', async () => {
  const twin = new TwinScene();
  const material = paintedWith('vec3(surface.random, fract(surface.random * 16.0), 1.0)');
  for (const x of PLACES)
    twin.world.add(new InstanceBatch(boxModel(), { material })).addInstances({ positions: [x, 0, 0] });
  const picture = await twin.settle();
  expect(new Set([14, 48, 82].map((x) => String(picture.at(x, 48)))).size).toBe(3);
});

test('gives a hook the same view direction 1,000 km out', async () => {
  const twin = new TwinScene();
  const mesh = twin.world.add(new StaticMesh(boxModel(), { material: paintedWith('abs(surface.viewDirection)') }));
  const seenAt = (offset) => {
    mesh.position.set(offset, offset, offset);
    twin.lookFrom([offset + 0.2, offset + 0.1, offset + 1.1], [offset, offset, offset]);
    return twin.settle();
  };
  const near = await seenAt(0);
  // Toward the camera from the middle of the front face is (0.2, 0.1, 1.1), as a unit vector and in sRGB.
  for (const [channel, value] of [117, 84, 253].entries())
    expect(Math.abs(near.at(48, 48)[channel] - value)).toBeLessThan(6);
  expect((await seenAt(1e6 + 0.03)).differences(near, 3)).toBeLessThan(20);
});
