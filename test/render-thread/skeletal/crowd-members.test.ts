import fc from 'fast-check';
import { Frustum, Object3D, OrthographicCamera, PerspectiveCamera, Sphere, Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { CopySelector } from '../../../src/render-thread/copies/copy-selector.js';
import { RunList } from '../../../src/render-thread/copies/run-list.js';
import { ViewVolume } from '../../../src/render-thread/copies/view-volume.js';
import { CrowdMembers } from '../../../src/render-thread/skeletal/crowd-members.js';
import { MEMBER, MEMBER_SHAPE } from '../../../src/shared/skeletal/crowd.js';
import { expand, listCopies } from '../copies/listed-copies.js';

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
  const property = fc.property(fc.array(member, { maxLength: 600, size: 'max' }), fc.boolean(), (members, shaped) => {
    const expected = [[], [], [], []];
    const indices = [...members.keys()].filter((index) => members[index].assigned);
    for (const index of indices) {
      const { position, size, mirrored } = members[index];
      const center = new Vector3(...position);
      const lod = size / center.length() < 0.1 ? 1 : 0;
      if (frustum.intersectsSphere(new Sphere(center, REACH * size)))
        expected[lod * 2 + Number(shaped && mirrored)].push(index);
    }
    const source = createMembers(members, shaped);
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

test.for([1, 0.3])("gives the selector's own levels, to a moving camera and a light, in a space of height %d", (y) => {
  const random = (index, step) => ((index * step) % 1) * 2 - 1;
  const members = Array.from({ length: 2500 }, (_, index) => ({
    position: [random(index, 0.618034) * 20, random(index, 0.754877) * 9, -110 + random(index, 0.414214) * 80],
    size: 1 + random(index, 0.56984) * 0.7,
  }));
  const errors = [0.05, 0.15, 0.3, 0.6];
  const space = new Object3D();
  space.scale.y = y;
  space.updateMatrixWorld();
  const walk = (source) => {
    const selector = new CopySelector(source, { sphere: [0, 0, 0, 1], lodRadius: 1, lods: ONE_LOD, heavy: true });
    const lists = Array.from({ length: 10 }, () => new RunList());
    const eye = new PerspectiveCamera(90, 1, 1, 300);
    const viewer = Object.assign(new ViewVolume(), { tolerance: 1 / 600 });
    const light = Object.assign(new ViewVolume(), { tolerance: 1 / 200, isShadow: true });
    light.update(new OrthographicCamera(-10, 10, 10, -10, 1, 100), space);
    selector.errors = errors;
    selector.measure();
    return [0, 2, 1, 9, 30, -5].flatMap((z) => {
      eye.position.z = z;
      eye.updateMatrixWorld();
      viewer.update(eye, space);
      return [viewer, light].map((volume) => {
        selector.select(volume, viewer, lists);
        return lists.map((list) => expand(list).join());
      });
    });
  };
  const fast = createMembers(members, false);
  const readBounds = vi.spyOn(fast, 'readBounds');
  const listed = walk(fast);
  expect(listed).toEqual(walk(Object.assign(createMembers(members, false), { select: undefined })));
  expect(listed[0].filter(Boolean).length).toBeGreaterThan(3);
  expect(readBounds.mock.calls.length > 0).toBe(y !== 1);
});
