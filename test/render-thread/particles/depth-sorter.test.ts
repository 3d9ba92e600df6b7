import fc from 'fast-check';
import { Object3D, PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { DepthSorter } from '../../../src/render-thread/particles/depth-sorter.js';
import { POINT } from '../../../src/shared/particles/emitter-batch.js';
import { SPRITE } from '../../../src/shared/particles/sprites.js';

const WORDS = SPRITE.dynamic;
/** The second emitter's origin is 256 m down the Z axis. */
const frames = {
  version: 0,
  space: new Object3D(),
  values: Float32Array.from([0, -256].flatMap((z) => [0, 0, z, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0])),
};

function sortedIds(sprites, camera) {
  const f32 = new Float32Array(sprites.length * WORDS);
  const u32 = new Uint32Array(f32.buffer);
  for (const [index, { position, emitter, id }] of sprites.entries()) {
    f32.set(position, index * WORDS + POINT.position);
    u32[index * WORDS + POINT.sizeAndEmitter] = emitter;
    u32[index * WORDS + SPRITE.id] = id;
  }
  const order = new DepthSorter(WORDS).sort(
    { f32, u32 },
    { pointer: 0, count: sprites.length, version: 0 },
    frames,
    camera,
  );
  return [...order.subarray(0, sprites.length)].map((index) => sprites[index].id);
}

test('sorts as a comparison sort does, and settles ties the same wherever the records are (seed 9)', () => {
  const coordinate = fc.oneof(
    fc.constantFrom(0, 1),
    fc.integer({ min: -9000, max: 9000 }).map((step) => step / 64),
  );
  const sprite = fc.record({ position: fc.tuple(coordinate, coordinate, coordinate), emitter: fc.nat(1) });
  const property = fc.property(
    fc.array(sprite, { maxLength: 600, size: 'max' }),
    fc.constantFrom([0, 0, 5], [-7, 0, 0], [3, 4, -5]),
    (given, eye) => {
      const camera = new PerspectiveCamera();
      camera.position.fromArray(eye);
      camera.lookAt(0, 0, 0);
      camera.updateMatrixWorld();
      const sprites = given.map((each, id) => ({ ...each, id }));
      const depth = ({ position: [x, y, z], emitter }) =>
        Math.fround(new Vector3(x, y, z - 256 * emitter).applyMatrix4(camera.matrixWorldInverse).z);
      const expected = sprites.toSorted((a, b) => depth(a) - depth(b) || a.emitter - b.emitter).map(({ id }) => id);
      expect(sortedIds(sprites, camera)).toEqual(expected);
      expect(sortedIds(sprites.toReversed(), camera)).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 9, numRuns: 40 });
});
