import { TorusKnotGeometry } from 'three';
import {
  boxModel,
  capsuleModel,
  coneModel,
  createModel,
  createWorld,
  cylinderModel,
  lodModel,
  planeModel,
  sphereModel,
  torusModel,
} from 'twinloop/game';
import { expect, test } from 'vitest';
import { TRIANGLE, triangleGltf } from './gltf-builder.js';

test.each([
  ['box', () => boxModel({ size: [2, 4, 6] }), [1, 2, 3]],
  ['plane', () => planeModel({ size: [2, 4] }), [1, 2, 0]],
  ['sphere', () => sphereModel({ radius: 3 }), [3, 3, 3]],
  ['cylinder', () => cylinderModel({ radius: 2, height: 6 }), [2, 3, 2]],
  ['cone', () => coneModel(), [0.5, 0.5, 0.5]],
  ['capsule', () => capsuleModel({ radius: 1, height: 6 }), [1, 3, 1]],
  ['torus', () => torusModel({ radius: 2, tube: 1 }), [3, 3, 1]],
])('a %s has the size that it is given', (_, create, corner) => {
  expect(create().bounds.max.toArray()).toEqual(corner.map((value) => expect.closeTo(value)));
});

test('arrays are copied, and get indices, normals and alpha', () => {
  const positions = new Float32Array(TRIANGLE);
  const [{ attributes, index }] = createModel({ positions, colors: [1, 0, 0, 0, 1, 0, 0, 0, 0.5] }).primitives;
  positions.fill(9);
  expect([attributes.position, index, attributes.normal, attributes.color].map((array) => [...array])).toEqual([
    TRIANGLE,
    [0, 1, 2],
    [0, 0, 1, 0, 0, 1, 0, 0, 1],
    [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0.5, 1],
  ]);
});

test("a geometry of three's keeps its vertices, past 65,535 too", () => {
  const geometry = new TorusKnotGeometry(1, 0.4, 1000, 70);
  const [{ attributes, index }] = createModel(geometry).primitives;
  expect(Buffer.from(attributes.uv.buffer).equals(Buffer.from(geometry.attributes.uv.array.buffer))).toBe(true);
  expect(index.at(-2)).toBe(geometry.index.array.at(-2));
});

test("a geometry of three's keeps its draw range, tangents and further UVs", () => {
  const geometry = new TorusKnotGeometry();
  geometry.setAttribute('uv1', geometry.attributes.uv).computeTangents();
  geometry.setDrawRange(6, 3);
  const [{ attributes, index }] = createModel(geometry).primitives;
  expect([...index]).toEqual([...geometry.index.array.subarray(6, 9)]);
  expect([attributes.uv1, attributes.tangent]).toEqual([
    geometry.attributes.uv.array,
    geometry.attributes.tangent.array,
  ]);
});

test('a level with more morph targets than the first has a weight for each', async () => {
  const [fine, coarse] = [triangleGltf(), triangleGltf()];
  const samplers = [{ input: fine.accessor([0], 1), output: fine.accessor([1, 1, 1], 3) }];
  fine.with({ animations: [{ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] }] });
  coarse.json.meshes[0] = { primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }] }], weights: [0.5] };
  const world = createWorld();
  const { lods, nodes } = lodModel([await world.loadModel(fine.glb()), await world.loadModel(coarse.glb())]);
  expect(nodes[lods[1].parts[0].node]).toMatchObject({ parent: 0, weights: [0.5] });
});

test('a list of levels gets falling sizes, and its clips move the nodes of every level', async () => {
  const builder = triangleGltf();
  const samplers = [{ input: builder.accessor([0], 1), output: builder.accessor([1, 1, 1], 3) }];
  builder.with({ animations: [{ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] }] });
  const world = createWorld();
  const [fine, coarse] = await Promise.all([world.loadModel(builder.glb()), world.loadModel(triangleGltf().glb())]);
  const { lods, clips, primitives, bounds } = lodModel([{ model: fine, screenSize: 0.6 }, coarse, boxModel()]);
  expect(
    lods.map(({ screenSize, parts: [part] }) => [screenSize, part.node, primitives[part.primitive].vertexCount]),
  ).toEqual([
    [0.6, 0, 3],
    [0.125, 0, 3],
    [0, 1, 24],
  ]);
  expect([clips, bounds]).toEqual([fine.clips, fine.bounds]);
});

test.each([
  [() => boxModel({ size: -1 }), /size must be/],
  [() => sphereModel({ radios: 1 }), /no option "radios"/],
  [() => sphereModel({ segments: 1e6 }), /segments must be.*at most 1024/],
  [() => capsuleModel({ height: 0.5 }), /height of a capsule/],
  [() => createModel({}), /positions must be an array/],
  [() => createModel({ positions: [0, 0, NaN] }), /positions\[2\] must be a finite/],
  [() => createModel({ positions: TRIANGLE, uvs: [0, 0] }), /uvs must be 2 for each of 3 vertices/],
  [() => createModel({ positions: TRIANGLE, indices: [0, 1, 3] }), /indices\[2\].*at most 2/],
  [() => createModel({ positions: TRIANGLE, indices: [0, 1] }), /three for each triangle/],
  [() => createModel({ positions: new Array(3e9) }), /positions\[0\] must be a finite/],
  [() => lodModel([]), /1 to 16 models/],
  [() => lodModel([{ model: Promise.resolve() }]), /level 0 must be a model/],
  [() => lodModel([0.1, 0.2, 0].map((screenSize) => ({ model: boxModel(), screenSize }))), /level 1.*at most 0.1/],
])('refuses %s', (create, pattern) => {
  expect(create).toThrow(pattern);
});
