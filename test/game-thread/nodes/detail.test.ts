import { Matrix4 } from 'three';
import { createWorld, defineMaterial, lodModel, SkeletalMesh, StaticMesh } from 'twinloop/game';
import { describe, expect, test } from 'vitest';
import { matrixOf } from '../../../src/game-thread/assets/relative-transform.js';
import { GltfBuilder } from '../assets/gltf-builder.js';
import { widestGap } from '../assets/oracle.js';

const world = createWorld();
const FINE = { translation: [1, 0, 0], rotation: [0, 0.6, 0, 0.8], scale: [2, 2, 2] };
const COARSE = { translation: [1, 0.5, 0], rotation: [0.8, 0, 0, 0.6], scale: [-3, 1, 2] };
const HIDDEN = { KHR_node_visibility: { visible: false } };

function withStandIn(fine, coarse, change = () => {}) {
  const builder = new GltfBuilder();
  const ids = [builder.node({ name: 'Far door', mesh: builder.mesh(), ...coarse })];
  const extensions = { MSFT_lod: { ids }, ...fine.extensions };
  const door = builder.node({ name: 'Door', mesh: builder.mesh(), ...fine, extensions });
  builder.root({ children: [door], translation: [0, 5, 0] });
  change(builder, [door, ...ids]);
  return world.loadModel(builder.glb());
}

async function joined(fine, coarse) {
  const load = (node) => {
    const builder = new GltfBuilder();
    builder.root({ children: [builder.node({ name: 'Door', mesh: builder.mesh(), ...node })], translation: [0, 5, 0] });
    return world.loadModel(builder.glb());
  };
  return lodModel([await load(fine), await load({ ...coarse, extensions: fine.extensions })]);
}

const nodesOf = (model) => model.whole.lods.map(({ parts }) => parts[0].node);
const matrixAt = (matrices, node) => new Matrix4().fromArray(matrices, node * 16);
const inRoom = ({ translation: position, rotation: quaternion, scale }) =>
  new Matrix4().makeTranslation(0, 5, 0).multiply(matrixOf({ position, quaternion, scale }));
const expectSame = (one, other) => expect(widestGap(one.elements, other.elements)).toBeLessThan(1e-9);

describe.each([
  ['MSFT_lod', withStandIn],
  ['lodModel', joined],
])('a coarse level from %s', (_, create) => {
  test.each([FINE, COARSE])('rests where its file has it, and moves with the node: %#', async (coarse) => {
    const model = await create(FINE, coarse);
    const [near, far] = nodesOf(model);
    expectSame(matrixAt(model.restMatrices, far), inRoom(coarse));
    const mesh = new SkeletalMesh(model);
    mesh.node('Door').rotateZ(1.2).position.z = 4;
    const move = matrixAt(mesh.pose.matrices, near).multiply(inRoom(FINE).invert());
    expectSame(matrixAt(mesh.pose.matrices, far), move.multiply(inRoom(coarse)));
  });

  test('hides and takes a material with the node', async () => {
    const model = await create(FINE, COARSE);
    const [, far] = nodesOf(model);
    const mesh = new StaticMesh(model);
    const material = defineMaterial();
    Object.assign(mesh.node('Door'), { visible: false, material });
    expect([mesh.node(far).shown, mesh.node(far).material]).toEqual([false, material]);
    expect(model.with({ hide: ['Door'] }).lods.map(({ parts }) => parts)).toEqual([[], []]);
  });

  test('is shown with a node that its file hides', async () => {
    const model = await create({ ...FINE, extensions: HIDDEN }, COARSE);
    const mesh = new StaticMesh(model);
    const shown = () => nodesOf(model).map((node) => mesh.node(node).shown);
    expect(shown()).toEqual([false, false]);
    mesh.node('Door').visible = true;
    expect(shown()).toEqual([true, true]);
  });

  test.each([[[1, 0, 1]], [[1, 5, 1]]])('rests where it should beside a node with the scale %j', async (scale) => {
    const model = await create({ ...FINE, scale }, COARSE);
    expectSame(matrixAt(model.restMatrices, nodesOf(model)[1]), inRoom(COARSE));
  });
});

test('a stand-in that has keys of its own is moved by those alone', async () => {
  const model = await withStandIn(FINE, FINE, (builder, nodes) => {
    const samplers = [{ input: builder.accessor([0, 1], 1), output: builder.accessor([0, 0, 0, 4, 0, 0], 3) }];
    const channels = nodes.map((node) => ({ sampler: 0, target: { node, path: 'translation' } }));
    builder.with({ animations: [{ samplers, channels }] });
  });
  const mesh = new SkeletalMesh(model).play(0, { time: 0.5 });
  expect(nodesOf(model).map((node) => mesh.node(node).getWorldPosition().x)).toEqual([2, 2]);
});
