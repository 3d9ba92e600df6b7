import { boxModel, StaticMesh } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { CopySelector } from '../../../src/render-thread/copies/copy-selector.js';
import { TwinScene } from '../meshes/twin-scene.js';

test('culls for a light only what casts shadows, and for a second camera all that it draws', async () => {
  const twin = new TwinScene();
  twin.sun.castShadow = true;
  const casts = [true, false];
  const meshes = casts.map((castShadow) => twin.world.add(new StaticMesh(boxModel(), { castShadow })));
  meshes[1].position.x = 1.5;
  await twin.settle();

  const select = vi.spyOn(CopySelector.prototype, 'select');
  twin.sun.position.x += 1;
  const picture = twin.frame();
  expect(picture.at(80, 48)[0]).toBeGreaterThan(30);
  expect(select).toHaveBeenCalledTimes(1);

  twin.camera = twin.camera.clone();
  expect(twin.frame().differences(picture)).toBe(0);
});
