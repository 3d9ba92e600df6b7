import { boxModel, createWorld, defineMaterial, InstanceBatch, SkeletalMesh, StaticMesh } from 'twinloop/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AppearanceBinding } from '../../../src/game-thread/appearance/appearance-binding.js';
import { useMaterial } from '../../../src/game-thread/materials/use.js';

test.for([StaticMesh, InstanceBatch, SkeletalMesh])(
  '%o names the material that was last published as the former one, and then lets go of it',
  (Mesh) => {
    const world = createWorld();
    const [first, skipped, last] = [1, 2, 3].map((red) => defineMaterial({ surface: `surface.color.r = ${red}.0;` }));
    const mesh = world.add(new Mesh(boxModel(), { material: first }));
    world.step();
    const resource = useMaterial(mesh.link, first);
    mesh.link.release(resource);

    const sent = [];
    const { markPublished } = AppearanceBinding.prototype;
    const spy = vi.spyOn(AppearanceBinding.prototype, 'markPublished').mockImplementation(function () {
      sent.push(this.description.former?.materials);
      markPublished.call(this);
    });
    onTestFinished(() => spy.mockRestore());
    mesh.material = skipped;
    mesh.material = last;
    expect(resource.world).toBe(world);
    world.step();
    expect(sent).toEqual([[resource.id]]);
    expect(resource.world).toBeUndefined();
  },
);
