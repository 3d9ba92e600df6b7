import { join } from 'node:path';
import { createWorld } from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { GltfBuilder, TRIANGLE, triangleGltf } from './gltf-builder.js';
import { REAL_FILES } from './oracle.js';

/** Loads a triangle that `change` has changed. */
async function load(change) {
  const builder = triangleGltf();
  change(builder.json, builder, builder.json.meshes[0].primitives[0]);
  const world = createWorld();
  const model = await world.loadModel(builder.glb());
  return { model, reports: world.problems.map(({ message }) => message) };
}

function animate(builder, target, times = [0, 2], values = [0, 0, 0, 1, 2, 3]) {
  const samplers = [{ input: builder.accessor(times, 1), output: builder.accessor(values, 3) }];
  builder.with({ animations: [{ samplers, channels: [{ sampler: 0, target }] }] });
}

const pointTo = (pointer) => ({ path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } });
const twice = (builder, node) => [0, 1].map(() => builder.root({ mesh: 0, ...node }));

test.each([
  ['extras', (_, builder) => twice(builder, { extras: JSON.parse(`${'{"a":'.repeat(65)}1${'}'.repeat(65)}`) })],
  ['X_glow', (json) => (json.materials = [{ extensions: { X_glow: {} } }, { extensions: { X_glow: {} } }])],
  [
    'DDS',
    (_, builder) => builder.textured('a.dds').with({ textures: [{ extensions: { MSFT_texture_dds: { source: 0 } } }] }),
  ],
  [
    'astc',
    (_, builder) => builder.textured('a.ktx').with({ textures: [{ extensions: { EXT_texture_astc: { source: 0 } } }] }),
  ],
  ['KHR_animation_pointer', (_, builder) => animate(builder, pointTo('/materials/0/emissiveFactor'))],
  ['shear', (_, builder) => twice(builder, { matrix: [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] })],
  ['morphs of UVs', (_, builder, shape) => (shape.targets = [{ TEXCOORD_0: builder.accessor(Array(6).fill(1), 2) }])],
  [
    'levels of detail past',
    (json, builder) =>
      (json.nodes[0].extensions = { MSFT_lod: { ids: Array.from({ length: 16 }, () => builder.node({})) } }),
  ],
])('reports %s once, and shows the rest', async (what, change) => {
  const { model, reports } = await load(change);
  expect(reports).toEqual([expect.stringMatching(`^ASSET_UNSUPPORTED: .* is shown without .*${what}`)]);
  expect(model.lods[0].parts.length).toBeGreaterThan(0);
});

test('says nothing of metadata, extras or an extension that is only listed', async () => {
  const { reports } = await load((json) => {
    Object.assign(json, { extensions: { KHR_xmp_json_ld: {} }, extensionsUsed: ['X_glow'] });
    Object.assign(json.nodes[0], { extras: { extensions: { X_note: {} } } });
  });
  expect(reports).toEqual([]);
});

test.skipIf(!inject('models')).for(REAL_FILES)('leaves nothing of %s out', async (name) => {
  const world = createWorld();
  await world.loadModel(join(inject('models'), name));
  expect(world.problems.filter(({ code }) => code !== 'ASSET_MISSING_PART')).toEqual([]);
});

test('sums up the faults of a file that has very many', async () => {
  const { reports } = await load((json) => {
    json.materials = Array.from({ length: 100 }, () => ({ emissiveFactor: 'bright' }));
    json.meshes[0].primitives = json.materials.map((_, material) => ({ attributes: { POSITION: 0 }, material }));
  });
  expect([reports.length, reports.at(-1)]).toEqual([21, expect.stringContaining('80 more faults')]);
});

test('a hidden node hides its children too', async () => {
  const { model, reports } = await load((json, builder) => {
    json.extensionsRequired = ['KHR_node_visibility'];
    const visibility = (visible) => ({ mesh: 0, extensions: { KHR_node_visibility: { visible } } });
    builder.root({ ...visibility(false), children: [builder.node(visibility(true))] });
    builder.root({ ...visibility(true), name: 'shown' });
  });
  expect([model.lods[0].parts.map(({ node }) => model.nodes[node].name), reports]).toEqual([['corner', 'shown'], []]);
});

test("a pointer to a node's transform is a channel like any other", async () => {
  const plain = await load((_, builder) => animate(builder, { node: 0, path: 'translation' }));
  const { model, reports } = await load((_, builder) => animate(builder, pointTo('/nodes/0/translation')));
  expect([model.clips, model.clips[0].duration, reports]).toEqual([plain.model.clips, 2, []]);
});

test("colours are morphed by their mesh's weights", async () => {
  const { model, reports } = await load((json, builder, shape) => {
    shape.attributes.COLOR_0 = builder.accessor(Array(9).fill(0.5), 3);
    shape.targets = [{ COLOR_0: builder.accessor([1, 0, -1, ...Array(6).fill(0)], 3) }];
    json.meshes[0].weights = [0.25];
  });
  expect([...model.primitives[0].attributes.color.subarray(0, 8)]).toEqual([0.75, 0.5, 0.25, 1, 0.5, 0.5, 0.5, 1]);
  expect(reports).toEqual([expect.stringContaining('morphs of colours')]);
});

test('a vertex keeps its four strongest joints, whose weights add up to 1', async () => {
  const { model, reports } = await load((json, builder, { attributes }) => {
    const joints = (values) => builder.accessor(new Uint8Array(values), 4);
    attributes.JOINTS_0 = joints([0, 1, 2, 3, 0, 0, 0, 0, 1, 1, 2, 9]);
    attributes.JOINTS_1 = joints([4, 5, 9, 9, 5, 0, 0, 0, 1, 9, 9, 9]);
    attributes.WEIGHTS_0 = builder.accessor([1, 4, 0.5, 2, 0, 0, 0, 0, 1, 1, 1, 0], 4);
    attributes.WEIGHTS_1 = builder.accessor([8, 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], 4);
    json.skins = [{ joints: Array.from({ length: 6 }, () => builder.root({})) }];
    json.nodes[0].skin = 0;
  });
  const { skinIndex, skinWeight } = model.primitives[0].attributes;
  expect([...skinIndex]).toEqual([1, 3, 4, 5, 5, 0, 0, 0, 1, 2, 0, 0]);
  expect([...skinWeight]).toEqual([0.25, 0.125, 0.5, 0.125, 1, 0, 0, 0, 0.75, 0.25, 0, 0]);
  expect(reports).toEqual([expect.stringContaining('strongest four')]);
});

const spoilt = (length) => [NaN, Infinity, ...Array(length - 2).fill(0.5)];

test.each([
  ['NORMAL', 3, 'normal', 0],
  ['TANGENT', 4, 'tangent', 0],
  ['TEXCOORD_1', 2, 'uv1', 0],
  ['COLOR_0', 4, 'color', 1],
])('a %s that is not finite is replaced, and reported', async (semantic, size, name, standIn) => {
  const { model, reports } = await load((_, builder, { attributes }) => {
    attributes[semantic] = builder.accessor(spoilt(size * 3), size);
  });
  expect([...model.primitives[0].attributes[name].subarray(0, 3)]).toEqual([standIn, standIn, 0.5]);
  expect(reports).toEqual([expect.stringMatching(`^ASSET_INVALID.*${semantic}.*not finite`)]);
});

const instanced = (attributes) => ({ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } });

test.each([
  [
    'POSITION',
    (_, builder, { attributes }) => (attributes.POSITION = builder.accessor([NaN, ...TRIANGLE.slice(1)], 3)),
  ],
  ['morph target', (_, builder, shape) => (shape.targets = [{ POSITION: builder.accessor(spoilt(9), 3) }])],
  ['key time', (_, builder) => animate(builder, { node: 0, path: 'scale' }, [NaN, 1])],
  ['scale key', (_, builder) => animate(builder, { node: 0, path: 'scale' }, [0, 1], spoilt(6))],
  [
    'inverse bind',
    (json, builder) => (json.skins = [{ joints: [0], inverseBindMatrices: builder.accessor(spoilt(16), 16) }]),
  ],
  ['SCALE', (_, builder) => builder.root(instanced({ SCALE: builder.accessor(spoilt(3), 3) }))],
  ['weights', (_, builder) => builder.root({ mesh: builder.mesh({ targets: [{}] }), weights: ['x'] })],
  ['too large', (json) => (json.nodes[0].scale = [1e39, 1, 1])],
])('refuses a number that is not finite, and names it: %s', (what, change) =>
  expect(load(change)).rejects.toThrow(new RegExp(`^ASSET_INVALID.*${what}`)),
);

test('images of one file are one texture', async () => {
  const builder = new GltfBuilder().textured('a.png');
  builder.json.materials[0].emissiveTexture = { index: 1 };
  builder.with({ images: [{ uri: 'a.png' }, { uri: 'a.png' }], textures: [{ source: 0 }, { source: 1 }] });
  const [material] = (await createWorld().loadModel([new File([builder.glb()], 'a.glb'), new File(['x'], 'a.png')]))
    .materials;
  expect(material.get('emissiveMap').image.of).toBe(material.get('map').image.of);
});
