import * as three from 'three';
import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { GltfBuilder, PNG, toBase64 } from './gltf-builder.js';
import { drawablesOf, parseWithThree } from './oracle.js';

const texture = (extra = {}) => ({ index: 0, ...extra });

async function load(material, json = {}) {
  const builder = new GltfBuilder().textured(`data:image/png;base64,${toBase64(PNG)}`);
  builder.with({
    materials: [material],
    extensionsUsed: ['KHR_texture_transform', ...Object.keys(material.extensions ?? {})],
    ...json,
  });
  const world = createWorld();
  const [loaded] = (await world.loadModel(builder.glb())).materials;
  return { material: loaded.dynamic(), builder, problems: world.problems };
}

const FULL = {
  pbrMetallicRoughness: {
    baseColorFactor: [0.1, 0.2, 0.3, 1],
    roughnessFactor: 0.4,
    baseColorTexture: texture(),
    metallicRoughnessTexture: texture(),
  },
  emissiveFactor: [0.5, 0.6, 0.7],
  emissiveTexture: texture(),
  normalTexture: texture({ scale: 0.8 }),
  occlusionTexture: texture({ strength: 0.9, texCoord: 1 }),
  alphaMode: 'MASK',
  alphaCutoff: 0.3,
  extensions: {
    EXT_materials_bump: { bumpFactor: 3, bumpTexture: texture() },
    KHR_materials_diffuse_roughness: { diffuseRoughnessFactor: 0.3, diffuseRoughnessTexture: texture() },
    KHR_materials_emissive_strength: { emissiveStrength: 4 },
    KHR_materials_ior: { ior: 1.33 },
    KHR_materials_dispersion: { dispersion: 0.2 },
    KHR_materials_transmission: { transmissionFactor: 0.6, transmissionTexture: texture() },
    KHR_materials_anisotropy: { anisotropyStrength: 0.7, anisotropyRotation: 1, anisotropyTexture: texture() },
    KHR_materials_clearcoat: {
      clearcoatFactor: 0.5,
      clearcoatRoughnessFactor: 0.25,
      clearcoatTexture: texture(),
      clearcoatRoughnessTexture: texture(),
      clearcoatNormalTexture: texture({ scale: 2 }),
    },
    KHR_materials_iridescence: {
      iridescenceFactor: 1,
      iridescenceIor: 1.8,
      iridescenceThicknessMaximum: 900,
      iridescenceTexture: texture(),
      iridescenceThicknessTexture: texture(),
    },
    KHR_materials_sheen: {
      sheenColorFactor: [1, 0, 0],
      sheenColorTexture: texture(),
      sheenRoughnessTexture: texture(),
    },
    KHR_materials_specular: {
      specularFactor: 0.5,
      specularColorFactor: [2, 1, 0],
      specularTexture: texture(),
      specularColorTexture: texture(),
    },
    KHR_materials_volume: {
      thicknessFactor: 2,
      attenuationDistance: 3,
      attenuationColor: [0, 1, 0],
      thicknessTexture: texture(),
    },
  },
};
const VALUES = `color roughness metalness emissive emissiveIntensity normalScale aoMapIntensity alphaTest ior dispersion
  transmission anisotropy anisotropyRotation clearcoat clearcoatRoughness clearcoatNormalScale iridescence iridescenceIOR
  sheen sheenColor sheenRoughness specularIntensity specularColor thickness attenuationColor
  attenuationDistance bumpScale diffuseRoughness`.split(/\s+/);

test("every material extension gives the values and the textures that three's loader gives", async () => {
  const { material, builder, problems } = await load(FULL);
  const expected = drawablesOf((await parseWithThree(builder.glb())).scene)[0].object.material;
  expect([material.shading, material.blend, problems]).toEqual(['physical', 'masked', []]);
  for (const name of VALUES) {
    const value = expected[name].isVector2 ? [expected[name].x] : [expected[name].toArray?.() ?? expected[name]].flat();
    expect([material.get(name)].flat().slice(0, value.length), name).toEqual(value.map((one) => expect.closeTo(one)));
  }
  expect([...material.get('iridescenceThicknessRange')]).toEqual([100, 900]);
  const maps = Object.entries(expected).filter(([, value]) => value instanceof three.Texture);
  expect(maps).toHaveLength(20);
  for (const [slot, { channel }] of maps) {
    const colorSpace = /^map|emissive|Color/.test(slot) ? 'srgb' : 'linear';
    expect(material.get(slot).view, slot).toMatchObject({ uvSet: channel, colorSpace });
  }
});

test('a texture keeps its sampler and its transform', async () => {
  const transform = { offset: [0.5, 0], scale: [2, 3], rotation: 1, texCoord: 1 };
  const baseColorTexture = texture({ extensions: { KHR_texture_transform: transform } });
  const samplers = [{ wrapS: 33071, wrapT: 33648, magFilter: 9728, minFilter: 9985 }];
  const { material } = await load(
    { pbrMetallicRoughness: { baseColorTexture } },
    { samplers, textures: [{ source: 0, sampler: 0 }] },
  );
  expect(material.get('map').view).toMatchObject({
    wrapS: 'clamp',
    wrapT: 'mirror',
    magFilter: 'nearest',
    minFilter: 'linear',
    mipmaps: 'nearest',
  });
  expect(material.get('map').view).toMatchObject({ offset: [0.5, 0], repeat: [2, 3], rotation: 1, uvSet: 1 });
});

test('a specular-glossiness material reflects its specular colour in full, whatever its fallback says', async () => {
  const gold = { diffuseFactor: [0, 0, 0, 1], specularFactor: [1, 0.75, 0.25], glossinessFactor: 0.25 };
  const extensions = { KHR_materials_pbrSpecularGlossiness: { ...gold, specularGlossinessTexture: texture() } };
  const { material, problems } = await load({ extensions, pbrMetallicRoughness: {} });
  const ior = material.get('ior');
  const reflectance = material.get('specularColor').map((value) => value * ((ior - 1) / (ior + 1)) ** 2);
  expect(reflectance).toEqual(gold.specularFactor.map((value) => expect.closeTo(value)));
  expect([material.get('color'), material.get('metalness'), material.get('roughness')]).toEqual([
    [0, 0, 0, 1],
    0,
    0.75,
  ]);
  expect(['specularColorMap', 'glossinessMap'].map((slot) => material.get(slot).view.colorSpace)).toEqual([
    'srgb',
    'linear',
  ]);
  expect(problems).toEqual([]);
});

test("an ior and an attenuation distance of 0 mean what they do to three's loader", async () => {
  const extensions = { KHR_materials_ior: { ior: 0 }, KHR_materials_volume: { attenuationDistance: 0 } };
  const { material, builder } = await load({ extensions });
  const { ior, attenuationDistance } = drawablesOf((await parseWithThree(builder.glb())).scene)[0].object.material;
  expect([material.get('ior'), material.get('attenuationDistance')]).toEqual([ior, attenuationDistance]);
});

test('a value of the wrong type is reported and left out, and the rest is kept', async () => {
  const { material, problems } = await load({
    name: 'bark',
    pbrMetallicRoughness: { roughnessFactor: 'rough', metallicFactor: 0.5 },
  });
  expect([material.get('roughness'), material.get('metalness')]).toEqual([1, 0.5]);
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^ASSET_INVALID: the roughness of material "bark"/),
  ]);
});
