import fc from 'fast-check';
import { createWorld, TwinloopError } from 'twinloop/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GltfBuilder, triangleGltf } from './gltf-builder.js';
import { serve } from './server.js';

const PAGE = '<!DOCTYPE html>\n<html><body>Not here</body></html>';

/** The load fails as `pattern` says, takes no memory, and the world ticks on. */
async function expectRefusal(source, pattern, options?) {
  const world = createWorld();
  world.step();
  const before = world.stats().heapUsedBytes;
  const error = await world.loadModel(source, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TwinloopError);
  expect(error.message).toMatch(pattern);
  world.step();
  expect(world.stats().heapUsedBytes - before).toBeLessThan(256);
}

function spoilt(spoil) {
  const builder = triangleGltf();
  spoil(builder.json, builder);
  return builder.glb();
}

const withChildren = (...lists) =>
  spoilt((json) => Object.assign(json, { nodes: lists.map((children, at) => ({ name: `n${at}`, children })) }));
const gltf = (json) => new Blob([JSON.stringify(json)]);

test.each([
  ['no source', undefined, /^INVALID_ARGUMENT: the source of a model must be a URL/],
  ['an empty drop', [], /^INVALID_ARGUMENT/],
  [
    'a drop with no model',
    [new File([], 'a.bin'), new File([], 'a.png')],
    /^INVALID_ARGUMENT.*include 0 \(a.bin, a.png\)/,
  ],
  ['a drop with two', [new File([], 'a.glb'), new File([], 'b.glb')], /^INVALID_ARGUMENT.*include 2 \(a.glb, b.glb\)/],
  ['a missing path', '/no/such.glb', /^ASSET_FETCH_FAILED.*\/no\/such.glb.*exists/],
  ['an empty file', new File([], 'a.glb'), /^ASSET_INVALID: a.glb is empty/],
  ['an OBJ', new Blob(['v 0 0 0\n']), /^ASSET_INVALID.*not glTF: it starts with "v 0 0 0/],
  ['other JSON', gltf({ name: 'x' }), /^ASSET_INVALID.*JSON, but not glTF/],
  ['truncated JSON', new Blob([triangleGltf().gltf().slice(0, 99)]), /^ASSET_INVALID.*truncated/],
  ['glTF 1', gltf({ asset: { version: '1.0' } }), /^ASSET_UNSUPPORTED.*glTF 1/],
  [
    'a .gltf without its .bin',
    new File([triangleGltf().gltf('a.bin')], 'a.gltf'),
    /^ASSET_MISSING_PART.*"a.bin" did not come/,
  ],
  [
    'a truncated .bin',
    [new File([triangleGltf().gltf('a.bin')], 'a.gltf'), new File(['abc'], 'a.bin')],
    /truncated.*"a.bin" has 3 of/,
  ],
  [
    'an unknown required extension',
    spoilt((json) => Object.assign(json, { extensionsRequired: ['X_y'] })),
    /^ASSET_UNSUPPORTED.*X_y/,
  ],
  ['a node that is its own child', withChildren([0]), /^ASSET_INVALID.*cycle.*"n0"/],
  ['a cycle below a root', withChildren([1], [2], [1]), /^ASSET_INVALID.*cycle/],
  ['a cycle that a later node enters', withChildren([1], [0], [0]), /^ASSET_INVALID.*cycle/],
  ['a node with two parents', withChildren([2], [2], []), /^ASSET_INVALID.*"n2" has two parents/],
  ['a child that does not exist', withChildren([7]), /^ASSET_INVALID.*node 7/],
  ['an accessor past its data', spoilt((json) => json.accessors[0].count++), /^ASSET_INVALID.*accessor 0 runs past/],
  [
    'an index past the vertices',
    spoilt((json, builder) =>
      Object.assign(json.meshes[0].primitives[0], { indices: builder.accessor(new Uint8Array([0, 1, 3]), 1) }),
    ),
    /^ASSET_INVALID.*3 vertices uses vertex 3/,
  ],
  [
    'attributes of two lengths',
    spoilt((json, builder) =>
      Object.assign(json.meshes[0].primitives[0].attributes, { NORMAL: builder.accessor([0, 0, 1], 3) }),
    ),
    /^ASSET_INVALID.*3 positions and 1 of NORMAL/,
  ],
  [
    'Draco data that is not',
    spoilt((json) =>
      Object.assign(json.meshes[0].primitives[0], {
        extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: {} } },
      }),
    ),
    /^ASSET_INVALID.*draco/i,
  ],
  [
    'a small file that decodes to 12 GB',
    spoilt((json) => Object.assign(json.accessors[0], { bufferView: undefined, count: 2 ** 30 })),
    /^LIMIT_REACHED.*once decoded.*512 MB/,
  ],
])('refuses %s', (_, source, pattern) => expectRefusal(source, pattern));

test('refuses a GLB that is cut anywhere (seed 3)', async () => {
  const glb = triangleGltf().glb();
  const cut = (length) => expectRefusal(glb.slice(0, length), /^ASSET_INVALID.*truncated/);
  await fc.assert(fc.asyncProperty(fc.integer({ min: 4, max: glb.length - 1 }), cut), { seed: 3, numRuns: 20 });
});

test('gives a sound model or a coded error, whatever one field is set to (seed 4)', async () => {
  const builder = new GltfBuilder().textured('a.png');
  const targets = [{ POSITION: 0 }];
  const attributes = {
    JOINTS_0: builder.accessor(new Uint8Array(12), 4),
    WEIGHTS_0: builder.accessor(Array(12).fill(1), 4),
  };
  builder.root({
    mesh: builder.mesh({ attributes, indices: builder.accessor(new Uint8Array([0, 1, 2]), 1), targets }),
    skin: 0,
  });
  targets[0].POSITION = builder.positions(Array(9).fill(1));
  const samplers = [{ input: builder.accessor([0], 1), output: builder.accessor([1, 1, 1], 3) }];
  builder.with({
    skins: [{ joints: [0] }],
    animations: [{ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] }],
  });
  const sound = builder.json;
  const fieldsOf = (owner) =>
    Object.entries(Object(owner) === owner ? owner : {}).flatMap(([key, value]) => [[owner, key], ...fieldsOf(value)]);
  const world = createWorld();
  const values = fc.constantFrom(undefined, null, -1, 0, 1, 0.5, 99, 'x', [], {});
  const property = fc.asyncProperty(fc.nat(fieldsOf(sound).length - 1), values, async (field, value) => {
    builder.json = structuredClone(sound);
    const [owner, key] = fieldsOf(builder.json)[field];
    owner[key] = value;
    const result = await world.loadModel(builder.glb()).catch((error) => error);
    if (result instanceof Error) expect(result.code).toMatch(/^ASSET_/);
    else expect([...result.bounds.min, ...result.bounds.max]).not.toContain(NaN);
  });
  await fc.assert(property, { seed: 4, numRuns: 400 });
});

test('explains CORS and COEP when a request to another origin fails', async () => {
  const { base } = await serve({ 'a.glb': (response) => response.destroy() });
  vi.stubGlobal('location', new URL('https://game.test/'));
  onTestFinished(() => void vi.unstubAllGlobals());
  await expectRefusal(
    `${base}a.glb`,
    /^ASSET_FETCH_FAILED.*CORS or COEP.*Access-Control-Allow-Origin: https:\/\/game.test/,
  );
});

test("a model from a server cannot name this machine's files", async () => {
  const { base } = await serve({ 'a.gltf': triangleGltf().gltf(` ${import.meta.url}`) });
  await expectRefusal(`${base}a.gltf`, /^ASSET_MISSING_PART/);
});

test('names the address of a missing file, an HTML page and a broken connection', async () => {
  const cut = (response) => response.writeHead(200, { 'Content-Length': 999 }).write('glTF', () => response.destroy());
  const { base } = await serve({ 'page.glb': PAGE, 'cut.glb': cut, 'a.gltf': triangleGltf().gltf('a.bin') });
  await expectRefusal(`${base}none.glb`, /^ASSET_FETCH_FAILED.*\/none.glb answered 404/);
  await expectRefusal(`${base}page.glb`, /^ASSET_INVALID.*\/page.glb is an HTML page/);
  await expectRefusal(`${base}cut.glb`, /^ASSET_FETCH_FAILED.*\/cut.glb could not be read/);
  await expectRefusal(`${base}a.gltf`, /^ASSET_MISSING_PART.*\/a.bin answered 404/);
});

test('refuses a file past the size limit without waiting for its end', async () => {
  const stated = (response) => response.writeHead(200, { 'Content-Length': 2 ** 30 }).write('glTF');
  const { base } = await serve({ stated, unstated: (response) => response.write(new Uint8Array(2 ** 21)) });
  await expectRefusal(`${base}stated`, /^LIMIT_REACHED.*1024 MB.*512 MB.*sizeLimit/);
  await expectRefusal(`${base}unstated`, /^LIMIT_REACHED.*limit is 1 MB/, { sizeLimit: 1 });
});

test.each([
  [{ singal: 1 }, /no option "singal"/],
  [{ signal: 1 }, /signal must be an AbortSignal/],
  [{ sizeLimit: NaN }, /sizeLimit must be/],
  [{ scene: -1 }, /scene must be/],
])('refuses the options %o', (options, pattern) => expectRefusal(triangleGltf().glb(), pattern, options));

test('refuses a model that the heap cannot hold', async () => {
  const glb = spoilt((json) => Object.assign(json.accessors[0], { bufferView: undefined, count: 300_000 }));
  await expect(createWorld({ heapLimit: 4 }).loadModel(glb)).rejects.toThrow(/^HEAP_FULL: model/);
});

test.each([
  ['missing', undefined],
  ['an HTML page', PAGE],
])('loads a model whose texture is %s, and reports its URL once', async (_, body) => {
  const { base } = await serve({ 'a.glb': new GltfBuilder().textured('maps/a.png').glb(), 'maps/a.png': body });
  const world = createWorld();
  expect((await world.loadModel(`${base}a.glb`)).lods[0].parts).toHaveLength(1);
  expect(world.problems.map(({ code, detail }) => [code, detail.includes(`${base}maps/a.png`)])).toEqual([
    ['ASSET_MISSING_PART', true],
  ]);
});
