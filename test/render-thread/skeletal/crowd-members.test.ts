import fc from 'fast-check';
import { Frustum, PerspectiveCamera, Sphere, Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { CrowdMembers } from '../../../src/render-thread/skeletal/crowd-members.js';
import { MEMBER, MEMBER_SHAPE } from '../../../src/shared/skeletal/crowd.js';
import { listCopies } from '../copies/listed-copies.js';

const SEED = 7;
const REACH = 2;
const STRIDE = MEMBER.stride + MEMBER_SHAPE.stride;
const ONE_LOD = [{ screenSize: 0 }];
const camera = new PerspectiveCamera(90, 1, 1, 30);

function createMembers(members, shaped) {
  const f32 = new Float32Array(members.length * STRIDE);
  for (const [index, { position, size = 1, mirrored }] of members.entries()) {
    f32.set(position, index * STRIDE + MEMBER.position);
    f32[index * STRIDE + MEMBER.size] = size;
    f32.set([1, mirrored ? -1 : 1, 1], index * STRIDE + MEMBER.stride + MEMBER_SHAPE.scale);
  }
  const range = { first: 0, count: members.length, stride: STRIDE, shape: shaped ? MEMBER.stride : 0 };
  const clips = { reach: REACH, rig: { model: {} } };
  const source = new CrowdMembers({ f32, u32: new Uint32Array(f32.buffer) }, range, clips, 1);
  source.assign(0, members.length);
  return source;
}

test(`lists members by LOD and winding, and culls them as three's frustum would (seed ${SEED})`, () => {
  const frustum = new Frustum().setFromProjectionMatrix(camera.projectionMatrix);
  const coordinate = fc.integer({ min: -40, max: 40 }).map((value) => value + 0.37);
  const member = fc.record({
    position: fc.tuple(coordinate, coordinate, coordinate),
    size: fc.integer({ min: 1, max: 5 }),
    mirrored: fc.boolean(),
    assigned: fc.boolean(),
  });
  const property = fc.property(fc.array(member, { maxLength: 600, size: 'max' }), (members) => {
    const expected = [[], [], [], []];
    const indices = [...members.keys()].filter((index) => members[index].assigned);
    for (const index of indices) {
      const { position, size, mirrored } = members[index];
      const center = new Vector3(...position);
      const lod = size / center.length() < 0.1 ? 1 : 0;
      if (frustum.intersectsSphere(new Sphere(center, REACH * size))) expected[lod * 2 + Number(mirrored)].push(index);
    }
    const source = createMembers(members, true);
    source.assign(1, indices.length, Uint32Array.of(0, ...indices));
    expect(listCopies(source, { lods: [{ screenSize: 0.1 }, ...ONE_LOD], heavy: true }, camera)).toEqual(expected);
  });
  fc.assert(property, { seed: SEED, numRuns: 30 });
});

test('draws a large crowd whole if a sample is all in view, but not once a fiftieth of it, anywhere, is out', () => {
  const count = 10_000;
  const select = (isBehind, heavy = true) => {
    const members = Array.from({ length: count }, (_, index) => ({ position: [0, 0, isBehind(index) ? 10 : -10] }));
    const source = createMembers(members, false);
    const readBounds = vi.spyOn(source, 'readBounds');
    const [listed] = listCopies(source, { lods: ONE_LOD, heavy }, camera);
    return { listed: listed.length, read: readBounds.mock.results.reduce((sum, { value }) => sum + value, 0) };
  };
  expect(select(() => false)).toEqual({ listed: count, read: 128 });
  expect(select(() => true, false)).toEqual({ listed: count, read: 0 });
  for (let part = 0; part < 50; part++) {
    expect(select((index) => Math.floor(index / 200) === part).listed).toBe(count - 200);
  }
});
