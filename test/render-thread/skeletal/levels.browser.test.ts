import { burst, crowdOf, emitter, initModule, ParticleSystem, size, skeletalMeshes } from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { createCharacter } from '../../../demo/character/index.js';
import { expectBandsToHold, LevelScene, measure } from '../assets/level-scene.js';

const models = inject('models');
const COUNT = 160;

/** From 80 pixels tall down to 6. */
const fallIn = initModule('fall in', (p) => {
  const index = p.id.toFloat();
  const depth = index.mul(index).mul(0.003).add(index.mul(0.15)).add(7);
  const across = index.mul(0.618034).fract().sub(0.5);
  p.position.assign([across.mul(depth).mul(0.8), 0, depth.mul(-1)]);
});

async function expectPictureToHold(source, clip, scale) {
  const field = new LevelScene(320);
  const { world } = field;
  const characters = skeletalMeshes({
    meshes: [await world.loadModel(source)],
    animations: [clip],
    animationTime: (p) => p.age.add(p.id.toFloat().mul(0.414214).fract()),
  });
  const army = emitter({ capacity: COUNT, spawn: [burst(COUNT)], init: [fallIn, size(scale)], render: [characters] });
  const crowd = crowdOf(world.add(new ParticleSystem([army])));
  field.lookFrom([0, 5, 0], [0, 0, -14]);
  do field.tick(2);
  while (crowd.baking);

  const { full, fullTriangles } = await field.compare();
  // Impostors are baked over some frames.
  for (let frame = 0; frame < 10; frame++) field.frame();
  const coarse = field.frame();
  await field.keep();
  expect(full.find().count).toBeGreaterThan(5000);
  expect(field.drawn.triangles).toBeLessThan(fullTriangles * 0.75);
  expect(measure(full, coarse, 48).share).toBeLessThan(0.05);
  expectBandsToHold(full, coarse);
}

test('a crowd from near to far has fewer triangles, and nearly the same pixels', async () => {
  await expectPictureToHold(await createCharacter(), 'Walk', 1);
});

test.skipIf(!models || !import.meta.env.VITE_ALL_MODELS).for([
  ['Barbarian.glb', 'Walking_A', 0.8],
  ['CesiumMan.gltf', 0, 1.2],
  ['RobotExpressive.glb', 'Walking', 0.4],
  ['Fox.glb', 'Run', 0.02],
])('so has one of %s', { timeout: 120_000 }, async ([file, clip, scale]) => {
  await expectPictureToHold(`${location.origin}/@fs${models}/${file}`, clip, scale);
});
