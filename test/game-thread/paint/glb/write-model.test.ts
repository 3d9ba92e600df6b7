import { join } from 'node:path';
import fc from 'fast-check';
import { validateBytes } from 'gltf-validator';
import {
  boxModel,
  coneModel,
  createModel,
  createWorld,
  defineMaterial,
  exportGlb,
  lodModel,
  StaticMesh,
  Texture,
} from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { BUILT_IN_PARAMETERS, TEXTURE_SLOTS } from '../../../../src/shared/materials/built-ins.js';
import { GltfBuilder, PNG, TRIANGLE, toBase64, triangleGltf } from '../../assets/gltf-builder.js';
import { REAL_FILES, widestGap } from '../../assets/oracle.js';

const ERROR = 0;
const load = (source) => createWorld().loadModel(source);

/** Exports a model, which the glTF Validator must pass, and loads it again. */
async function roundTrip(model, { material = undefined, lod = 0 } = {}) {
  const file = await exportGlb(new StaticMesh(model, { material }), { lod });
  const { issues } = await validateBytes(file, { maxIssues: 0 });
  const errors = issues.messages.filter(({ severity }) => severity === ERROR);
  expect(errors.slice(0, 5).map(({ code, pointer }) => `${code} ${pointer}`)).toEqual([]);
  return load(file);
}

test.skipIf(!inject('models')).for(REAL_FILES)('the export of %s is valid at every level', async (name) => {
  const model = await load(join(inject('models'), name));
  for (const lod of model.lods.keys()) await roundTrip(model, { lod });
});

function animate(builder, path, times, values, interpolation = 'LINEAR') {
  const size = { rotation: 4, weights: 1 }[path] ?? 3;
  const samplers = [{ input: builder.accessor(times, 1), output: builder.accessor(values, size), interpolation }];
  const channel = { sampler: 0, target: { node: 0, path } };
  builder.with({ animations: [{ samplers, channels: [channel, channel] }] });
}

function skin(builder, shape, more) {
  shape.attributes.JOINTS_0 = builder.accessor(new Uint8Array([0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0]), 4);
  shape.attributes.WEIGHTS_0 = builder.accessor([1, 1, 1, 0, 3, 1, 0, 0, 0, 0, 0, 0], 4);
  builder.json.nodes[0].skin = 0;
  builder.with({ skins: [more] });
}

test.each(
  Object.entries({
    'no nodes': (builder) => builder.with({ nodes: [], scenes: [{}] }),
    'no meshes': (builder) => builder.with({ nodes: [{}] }),
    'primitives with unlike morph targets': (builder, shape) => {
      const [mesh] = builder.json.meshes;
      mesh.primitives.push({ ...shape, targets: [{ POSITION: 0 }] }, { ...shape, targets: [{}, { POSITION: 0 }] });
      mesh.weights = [0.5, 2];
      animate(builder, 'weights', [0], [1, 1]);
    },
    'normals and tangents of any length': (builder, { attributes }) => {
      attributes.NORMAL = builder.accessor([0, 0, 0, 0, 0, 5, 1, 1, 0], 3);
      attributes.TANGENT = builder.accessor([0, 0, 0, 0, 3, 0, 0, -2, 1, 0, 0, 0.9], 4);
    },
    'a gap in its UV sets': (builder, { attributes }) =>
      (attributes.TEXCOORD_2 = builder.accessor(Array(6).fill(1), 2)),
    'a rotation that is a little long': (builder) => (builder.json.nodes[0].rotation = [0, 0, 0, 1.01]),
    'a rotation of zeros': (builder) => (builder.json.nodes[0].rotation = [0, 0, 0, 0]),
    'times that repeat and start below 0': (builder) => animate(builder, 'scale', [-1, 0, 0, 3, 3], Array(15).fill(1)),
    'rotation keys of any length': (builder) => animate(builder, 'rotation', [0, 1], [0, 0, 0, 0, 2, 0, 0, 2]),
    'a spline of long rotations': (builder) => animate(builder, 'rotation', [0, 1], Array(24).fill(1), 'CUBICSPLINE'),
    'a spline of one key': (builder) => animate(builder, 'scale', [0], Array(9).fill(1), 'CUBICSPLINE'),
    'joints under two roots': (builder, shape) =>
      skin(builder, shape, { joints: [builder.root({}), builder.root({})] }),
    'a joint that is named twice': (builder, shape) =>
      skin(builder, shape, { joints: Array(2).fill(builder.root({ translation: [1, 2, 3] })) }),
    'inverse binds that are not affine': (builder, shape) =>
      skin(builder, shape, {
        joints: [0, builder.root({})],
        inverseBindMatrices: builder.accessor(Array(32).fill(2), 16),
      }),
    'a mesh that is skinned in part': (builder, shape) => {
      shape.targets = [{ POSITION: 0 }];
      builder.json.meshes[0].primitives.push(structuredClone(shape));
      skin(builder, shape, { joints: [0, builder.root({ translation: [0, 0, 4] })] });
      animate(builder, 'weights', [0], [1]);
    },
  }),
)('a model with %s is valid, and keeps its shape', async (_, change) => {
  const builder = triangleGltf();
  change(builder, builder.json.meshes[0].primitives[0]);
  const model = await load(builder.glb());
  const copy = await roundTrip(model);
  expect([copy.lods[0].parts.length, copy.clips.length]).toEqual([model.lods[0].parts.length, model.clips.length]);
  if (!model.bounds.isEmpty()) expect(widestGap(copy.content.box, model.content.box)).toBeLessThan(1e-5);
});

test('shapes and levels are valid', async () => {
  const model = lodModel([coneModel(), createModel({ positions: [...TRIANGLE, 5, 5, 5], indices: [0, 1, 2] })]);
  for (const lod of [0, 1]) await roundTrip(model, { lod });
});

test('any material is valid on any geometry (seed 7)', async () => {
  const number = fc.constantFrom(-1, 0, 0.5, 1, 7);
  const color = fc.tuple(...Array(3).fill(fc.constantFrom(0, 0.5, 7)));
  const byType = { float: number, vec2: fc.tuple(number, number), boolean: fc.boolean(), color, rgba: color };
  const texture = fc.constantFrom(
    new Texture({ bytes: PNG }),
    new Texture({ bytes: PNG, uvSet: 2, rotation: 1, mipmaps: 'none' }),
    new Texture({ bytes: PNG.slice(0, 9) }),
    new Texture({ pixels: new Uint8Array(4), width: 1, height: 1 }),
  );
  const options = fc.record(
    {
      shading: fc.constantFrom('standard', 'physical', 'unlit'),
      blend: fc.constantFrom('opaque', 'masked', 'additive'),
      ...Object.fromEntries(Object.entries(BUILT_IN_PARAMETERS).map(([name, [type]]) => [name, byType[type]])),
      ...Object.fromEntries(Object.keys(TEXTURE_SLOTS).map((slot) => [slot, fc.option(texture, { freq: 2 })])),
    },
    { requiredKeys: [] },
  );
  const line = new GltfBuilder();
  line.root({ mesh: line.mesh({ mode: 1 }) });
  const models = [boxModel(), await load(triangleGltf().glb()), await load(line.glb())];
  const property = fc.asyncProperty(fc.nat(2), options, async (model, values) => {
    await roundTrip(models[model], { material: defineMaterial({ ...values }) });
  });
  await fc.assert(property, { seed: 7, numRuns: 120, endOnFailure: true });
});

test('a bright emissive colour, a part of a sheen and a strong specular colour keep their products', async () => {
  const material = defineMaterial({
    emissive: [4, 2, 0],
    emissiveIntensity: 2,
    sheen: 0.5,
    sheenColor: [1, 1, 0],
    specularColor: [3, 1, 1],
  });
  const [copy] = (await roundTrip(boxModel(), { material })).materials;
  const read = ['emissive', 'emissiveIntensity', 'sheen', 'sheenColor', 'specularColor'].map((name) => copy.get(name));
  expect(read).toEqual([[1, 0.5, 0], 8, 1, [0.5, 0.5, 0], [3, 1, 1]]);
});

test('a specular-glossiness material keeps the gloss of its texture', async () => {
  const builder = new GltfBuilder().textured(`data:;base64,${toBase64(PNG)}`);
  const glossy = { specularFactor: [1, 0.5, 0], glossinessFactor: 0.25, specularGlossinessTexture: { index: 0 } };
  builder.with({ materials: [{ extensions: { KHR_materials_pbrSpecularGlossiness: glossy } }] });
  const model = await load(builder.glb());
  const read = ({ materials: [material] }) => [
    material.shaderMapId(),
    material.get('roughness'),
    material.get('specularColor'),
  ];
  expect(read(await roundTrip(model))).toEqual(read(model));
});
