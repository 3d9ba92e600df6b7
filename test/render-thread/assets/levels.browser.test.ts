import { TorusKnotGeometry } from 'three';
import { createModel, defineMaterial, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { TwinScene } from '../meshes/twin-scene.js';

test('draws far copies with fewer triangles, and nearly the same pixels', async () => {
  const twin = new TwinScene();
  twin.sun.castShadow = true;
  const model = createModel(new TorusKnotGeometry(1, 0.3, 128, 24), defineMaterial({ color: 'gold' }));
  for (let i = 0; i < 5; i++) twin.world.add(new StaticMesh(model)).position.set(i * i - 1, 0, -i * i * 4);
  const full = await twin.settle();
  const before = twin.drawn;
  let ready = false;
  twin.world.detail.ready().then(() => {
    ready = true;
  });
  while (!ready) await twin.settle();
  const coarse = twin.frame();
  expect(twin.drawn.triangles).toBeLessThan(before.triangles / 2);
  expect(coarse.differences(full, 40)).toBeLessThan(full.find().count * 0.05);
});
