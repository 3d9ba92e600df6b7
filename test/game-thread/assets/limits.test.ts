import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { readImageHeader } from '../../../src/shared/assets/image-header.js';
import { GltfBuilder, PNG, toBase64, triangleGltf } from './gltf-builder.js';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** An accessor with no data, which is all zeros. */
const zeros = ({ json }, count, type = 'VEC3', componentType = 5126) =>
  json.accessors.push({ count, type, componentType }) - 1;

function skinned(builder, vertices, joints) {
  const attributes = {
    POSITION: zeros(builder, vertices),
    JOINTS_0: zeros(builder, vertices, 'VEC4', 5121),
    WEIGHTS_0: zeros(builder, vertices, 'VEC4'),
  };
  builder.with({ skins: [{ joints: Array(joints).fill(0) }] });
  return { mesh: builder.mesh({ attributes }), skin: 0 };
}

function instanced(builder, mesh, count, more = {}) {
  const attributes = { TRANSLATION: zeros(builder, count), ...more };
  return builder.root({ mesh, extensions: { EXT_mesh_gpu_instancing: { attributes } } });
}

const large = (builder, vertices, more = {}) =>
  builder.mesh({ attributes: { POSITION: zeros(builder, vertices) }, ...more });
const emptyTargets = (length) => ({ targets: Array(length).fill({}) });

function load(change, sizeLimit = 512) {
  const builder = triangleGltf();
  change(builder, builder.json);
  return createWorld().loadModel(new Blob([builder.gltf()]), { sizeLimit });
}

test.each([
  ['nodes times targets', /morph weights/, (builder) => instanced(builder, builder.mesh(emptyTargets(2000)), 2000)],
  [
    'nodes times primitives',
    /200,000 parts/,
    (builder, json) => {
      json.meshes[0].primitives = Array(500).fill(json.meshes[0].primitives[0]);
      instanced(builder, 0, 500);
    },
  ],
  [
    'levels times parts',
    /levels of detail together/,
    (builder, json) => {
      json.meshes[0].primitives = Array(300).fill(json.meshes[0].primitives[0]);
      instanced(builder, 0, 300);
      builder.root({ extensions: { MSFT_lod: { ids: times(15, () => builder.node({})) } } });
    },
  ],
  ['nodes times indices', /vertices to draw/, (builder) => instanced(builder, large(builder, 300_000), 4000)],
  [
    'parts times vertices times targets',
    /morph offsets/,
    (builder) => instanced(builder, large(builder, 3000, emptyTargets(200)), 400),
  ],
  [
    'skinned parts times joints',
    /joints to pose/,
    (builder) => {
      const node = skinned(builder, 3, 4000);
      times(3000, () => builder.root(node));
    },
  ],
  [
    'channels times instances',
    /animation channels|takes/,
    (builder) => {
      const node = instanced(builder, builder.mesh(emptyTargets(1)), 10_000);
      const samplers = [{ input: zeros(builder, 10_000, 'SCALAR'), output: zeros(builder, 10_000, 'SCALAR') }];
      builder.with({ animations: [{ samplers, channels: [{ sampler: 0, target: { node, path: 'weights' } }] }] });
    },
  ],
  ['an accessor that is far larger than its file', /which has only \d+ bytes/, (builder) => zeros(builder, 9_000_000)],
  [
    'linked files',
    /10,000 linked files/,
    (builder) => {
      const images = times(10_001, (index) => ({ uri: `${index}.png` }));
      const materials = images.map((_, index) => ({ emissiveTexture: { index } }));
      const primitives = images.map((_, material) => ({ attributes: { POSITION: 0 }, material }));
      builder.with({ images, materials, textures: images.map((_, source) => ({ source })), meshes: [{ primitives }] });
    },
  ],
  ['instances', /200,000 nodes/, (builder) => instanced(builder, 0, 200_000)],
  [
    'a Draco mesh that is larger than its accessors say',
    /once decoded/,
    (builder, json) => {
      const billion = [0x80, 0x94, 0xeb, 0xdc, 0x03];
      const header = new Uint8Array([
        ...new TextEncoder().encode('DRACO'),
        2,
        2,
        1,
        1,
        0,
        0,
        2,
        ...billion,
        ...billion,
      ]);
      const packing = { bufferView: builder.view(header), attributes: { POSITION: 0 } };
      json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: packing };
    },
  ],
  [
    'meshopt data that expands',
    /once decoded/,
    (_, json) => {
      const packing = { buffer: 0, byteLength: 4, count: 2 ** 28, byteStride: 12, mode: 'ATTRIBUTES' };
      json.bufferViews.push({ buffer: 0, byteLength: 4, extensions: { EXT_meshopt_compression: packing } });
    },
  ],
])('refuses %s', async (_, pattern, change) => {
  const error = await load(change).catch((thrown) => thrown);
  expect([error.code, error.message]).toEqual(['LIMIT_REACHED', expect.stringMatching(pattern)]);
});

test.each([
  [
    'the posed vertices of skinned nodes',
    (builder) => times(1, () => skinned(builder, 600, 1)).map((node) => times(200, () => builder.root(node))),
  ],
  ['the morph targets of a primitive', (builder) => builder.root({ mesh: large(builder, 600, emptyTargets(200)) })],
  [
    'the indices of primitives',
    (builder) => {
      const POSITION = zeros(builder, 3000);
      times(200, (index) => builder.root({ mesh: builder.mesh({ attributes: { POSITION, _ID: index } }) }));
    },
  ],
  [
    'the names of morph targets',
    (builder) => {
      const primitives = times(100, (_ID) => ({ attributes: { POSITION: 0, _ID }, ...emptyTargets(1) }));
      builder.json.meshes[0] = { primitives, extras: { targetNames: ['long'.repeat(2000)] } };
    },
  ],
  [
    'the keys of clips',
    (builder) => {
      const samplers = [{ input: zeros(builder, 1000, 'SCALAR'), output: zeros(builder, 1000) }];
      builder.with({
        animations: Array(100).fill({ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] }),
      });
    },
  ],
])('counts %s each time that they are used', async (_, change) => {
  await expect(load(change, 1)).rejects.toThrow(/^LIMIT_REACHED.*once decoded.*limit is 1 MB/);
  await load(change);
});

test('the bounds of very many vertices hold them all, though not all are visited', async () => {
  const corner = Math.SQRT1_2;
  const { bounds } = await load((builder) => {
    const POSITION = builder.positions([1, 0, 0, 0, 1, 0, 0, 0, 0]);
    const { bufferView } = builder.json.accessors[POSITION];
    const indices = { bufferView: builder.view(new Uint8Array([0, 1, 2])), componentType: 5121 };
    builder.json.accessors[POSITION] = {
      count: 90_000,
      type: 'VEC3',
      componentType: 5126,
      sparse: { count: 3, indices, values: { bufferView } },
    };
    const mesh = builder.mesh({ attributes: { POSITION } });
    times(5000, () =>
      builder.root({ mesh, scale: [4, 4, 4], rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)] }),
    );
  });
  expect([bounds.min.x, bounds.max.x, bounds.max.y]).toEqual(
    [-4 * corner, 4 * corner, 8 * corner].map((at) => expect.closeTo(at)),
  );
});

const bytes = (...parts) =>
  Uint8Array.from(
    parts.flatMap((part) => (Array.isArray(part) ? part : [...part].map((letter) => letter.charCodeAt(0)))),
  );
const gap = (length) => Array(length).fill(0);
const big = (value, length) => times(length, (at) => (value >>> (8 * (length - 1 - at))) & 0xff);
const little = (value, length) => big(value, length).reverse();
const [WIDTH, HEIGHT] = [16_000, 12_000];

test.each(
  Object.entries({
    PNG: bytes([...PNG.subarray(0, 16)], big(WIDTH, 4), big(HEIGHT, 4)),
    JPEG: bytes([0xff, 0xd8, 0xff, 0xc4, 0, 4, 0xff, 0xc0, 0xff, 0xff, 0xc2, 0, 17, 8], big(HEIGHT, 2), big(WIDTH, 2)),
    'lossy WebP': bytes('RIFF', gap(4), 'WEBPVP8 ', gap(10), little(WIDTH, 2), little(HEIGHT, 2)),
    'lossless WebP': bytes('RIFF', gap(4), 'WEBPVP8L', gap(5), little(WIDTH - 1 + ((HEIGHT - 1) << 14), 4)),
    'extended WebP': bytes('RIFF', gap(4), 'WEBPVP8X', gap(8), little(WIDTH - 1, 3), little(HEIGHT - 1, 3)),
    AVIF: bytes(gap(4), 'ftypavif', gap(40), 'ispe', gap(4), big(WIDTH, 4), big(HEIGHT, 4)),
    KTX2: bytes('\xabKTX', gap(16), little(WIDTH, 4), little(HEIGHT, 4), gap(12)),
    'Radiance file': bytes(`#?RADIANCE\n\n-Y ${HEIGHT} +X ${WIDTH}\n`),
  }),
)('refuses a tiny %s of very many pixels, alone and in a model', async (_, image) => {
  expect(readImageHeader(image).pixels).toBe(WIDTH * HEIGHT);
  const world = createWorld();
  const model = new GltfBuilder().textured(`data:;base64,${toBase64(image)}`).glb();
  await expect(world.loadTexture(image)).rejects.toThrow(/^LIMIT_REACHED.*pixels/);
  await expect(world.loadModel(model)).rejects.toThrow(/^LIMIT_REACHED.*pixels/);
  await world.loadTexture(new Blob([image, new Uint8Array(2 ** 20)]));
});

test('counts an image once for each way in which it is sampled', async () => {
  const image = bytes([...PNG.subarray(0, 16)], big(9000, 4), big(9000, 4));
  const builder = new GltfBuilder().textured(`data:;base64,${toBase64(image)}`);
  builder.json.materials[0].emissiveTexture = { index: 0 };
  await createWorld().loadModel(builder.glb());
  builder.json.materials[0].normalTexture = { index: 0 };
  await expect(createWorld().loadModel(builder.glb())).rejects.toThrow(/^LIMIT_REACHED.*pixels/);
});
