import { createWorld, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createBoxFile } from '../../render-thread/copies/box-file.js';
import { addCrowd } from './support.js';

const MAP_POINT = [4_000_000, 100, 5_000_000];

test.for(['mesh', 'crowd'])('a ray hits a %s whose node lies at map coordinates', async (kind) => {
  const world = createWorld();
  const model = await world.loadModel(await createBoxFile({ parts: [{ position: MAP_POINT }] }));
  const added = kind === 'mesh' ? world.add(new SkeletalMesh(model)) : addCrowd(world, 1, { meshes: [model] }).system;
  world.step(2);
  const [x, y, z] = MAP_POINT;
  expect(world.raycast({ origin: [x, y, z + 5], direction: [0, 0, -1] })?.component).toBe(added);
});
