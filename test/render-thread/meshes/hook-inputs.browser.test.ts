import { boxModel, defineMaterial, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { TwinScene } from './twin-scene.js';

const paintedWith = (color) => defineMaterial({ shading: 'unlit', surface: `surface.color = ${color};` });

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
