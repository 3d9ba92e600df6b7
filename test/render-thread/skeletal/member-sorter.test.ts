import fc from 'fast-check';
import { Frustum, Group, Matrix4, PerspectiveCamera, Sphere, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { ViewVolume } from '../../../src/render-thread/copies/view-volume.js';
import { MemberSorter } from '../../../src/render-thread/skeletal/member-sorter.js';
import { CLIP_CODE, MEMBER } from '../../../src/shared/skeletal/crowd.js';

const SEED = 7;
const MESHES = [
  { lods: [{ screenSize: 0.1 }, { screenSize: 0 }], radius: 1, reach: 2, margin: 0, firstLevel: 0 },
  undefined,
  { lods: [{ screenSize: 0 }], radius: 1, reach: 1, margin: 3, firstLevel: 2 },
];
const coordinate = fc.integer({ min: -40, max: 40 }).map((value) => value + 0.37);
const member = fc.record({
  position: fc.tuple(coordinate, coordinate, coordinate),
  size: fc.integer({ min: 1, max: 5 }),
  mesh: fc.nat(2),
});

test(`groups members by mesh, level and visibility as three's frustum would (seed ${SEED})`, () => {
  const camera = new PerspectiveCamera(90, 1, 1, 30);
  const frustum = new Frustum().setFromProjectionMatrix(new Matrix4().copy(camera.projectionMatrix));
  const view = new ViewVolume();
  view.look(camera, new Group());
  const sorter = new MemberSorter();
  const property = fc.property(fc.array(member, { maxLength: 60, size: 'max' }), (members) => {
    const f32 = new Float32Array(members.length * MEMBER.stride);
    const u32 = new Uint32Array(f32.buffer);
    const expected = Array.from({ length: 6 }, () => []);
    for (const [index, { position, size, mesh }] of members.entries()) {
      f32.set(position, index * MEMBER.stride + MEMBER.position);
      f32[index * MEMBER.stride + MEMBER.size] = size;
      u32[index * MEMBER.stride + MEMBER.clipCode] = (mesh << CLIP_CODE.meshShift) | (index << CLIP_CODE.randomShift);
      if (!MESHES[mesh]) continue;
      const { reach, margin, firstLevel } = MESHES[mesh];
      const center = new Vector3(...position);
      const lod = mesh === 0 && size / center.length() < 0.1 ? 1 : 0;
      const seen = frustum.intersectsSphere(new Sphere(center, reach * size + margin));
      expected[(firstLevel + lod) * 2 + (seen ? 0 : 1)].push(index);
    }
    sorter.sort(
      { f32, u32 },
      { first: 0, count: members.length, stride: MEMBER.stride, shape: 0 },
      MESHES,
      3,
      view,
      true,
    );
    const { order, starts } = sorter;
    expect(expected.map((_, group) => [...order.subarray(starts[group], starts[group + 1])])).toEqual(expected);
  });
  fc.assert(property, { seed: SEED, numRuns: 50 });
});

test('judges by a sample that a large crowd is all in view, but not once a fiftieth of it, anywhere, is out', () => {
  const view = new ViewVolume();
  view.look(new PerspectiveCamera(90, 1, 1, 30), new Group());
  const count = 10_000;
  const seemsAllInView = (isBehind) => {
    const f32 = new Float32Array(count * MEMBER.stride);
    for (let index = 0; index < count; index++) {
      f32[index * MEMBER.stride + MEMBER.position + 2] = isBehind(index) ? 10 : -10;
    }
    const range = { first: 0, count, stride: MEMBER.stride, shape: 0 };
    const meshes = [{ ...MESHES[2], firstLevel: 0 }];
    return new MemberSorter().seemsAllInView({ f32, u32: new Uint32Array(f32.buffer) }, range, meshes, view);
  };
  expect(seemsAllInView(() => false)).toBe(true);
  for (let part = 0; part < 50; part++) expect(seemsAllInView((index) => Math.floor(index / 200) === part)).toBe(false);
});
