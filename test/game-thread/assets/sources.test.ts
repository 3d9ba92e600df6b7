import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWorld } from 'twinloop/game';
import { expect, onTestFinished, test } from 'vitest';
import { GltfBuilder, PNG, TRIANGLE, toBase64, triangleGltf } from './gltf-builder.js';
import { serve } from './server.js';

async function expectTriangle(source) {
  const world = createWorld();
  const model = await world.loadModel(source);
  expect([...model.primitives[0].attributes.position]).toEqual(TRIANGLE);
  expect(world.problems).toEqual([]);
}

const glb = triangleGltf().glb();
const text = triangleGltf().gltf();

test.each(
  Object.entries({
    'an ArrayBuffer': glb.buffer,
    'an unaligned view': new Uint8Array([0, ...glb, 0]).subarray(1, -1),
    'a Blob': new Blob([glb]),
    'a data: URL': `data:model/gltf-binary;base64,${toBase64(glb)}`,
    'a GLB padded with zeros': triangleGltf().glb(0),
    'a GLB with bytes after its end': new Uint8Array([...glb, 13, 10]),
    'a GLB that is named .gltf': new File([glb], 'a.gltf'),
    'a glTF that is named .glb': new File([text], 'a.glb'),
    'a glTF that is named .txt': [new File([text], 'a.txt')],
    'a glTF padded with zeros': new Blob([`${text}\0\0`]),
    'a glTF with a BOM and CRLF': new Blob([`\ufeff\r\n${text.replaceAll('\n', '\r\n')}`]),
  }),
)('loads %s', (_, source) => expectTriangle(source));

const SPELLINGS = [
  ['my file.png', 'my file.png'],
  ['my%20file.png', 'my file.png'],
  ['maps\\wood.png', 'maps/wood.png'],
  ['./maps/../maps/wood.png', 'maps/wood.png'],
  ['C:\\Users\\art\\wood.png', 'wood.png'],
  ['file:///D:/art/wood.png', 'wood.png'],
  ['Material #1 50%.png', 'Material #1 50%.png'],
  ['a+b&c.png', 'a+b&c.png'],
  ['caf%C3%A9.png', 'café.png'],
  ['maps%5Cwood.png', 'maps/wood.png'],
  ['\\\\nas\\art\\wood.png', 'wood.png'],
  ['skin:1.png', 'skin:1.png'],
  [' wood.png\r\n', 'wood.png'],
  ['木.png', '木.png'],
];

test.each(SPELLINGS)('finds the texture %s on a server and in a drop', async (uri, path) => {
  const builder = new GltfBuilder().textured(uri);
  const files = { 'a.gltf': builder.gltf('a%20b.bin'), 'a b.bin': builder.bin, [path]: PNG };
  await expectTriangle(`${(await serve(files)).base}a.gltf`);
  await expectTriangle(
    Object.entries(files)
      .map(([name, body]) => new File([body], name.split('/').pop()))
      .reverse(),
  );
});

test.each([
  ['wood.png?v=2', 'wood.png'],
  ['my+file.png', 'my file.png'],
  ['my%2520file.png', 'my file.png'],
  ['my%20file.png', 'my%20file.png'],
  ['/Users/art/maps/wood.png', 'wood.png'],
])('finds the texture %s in a drop', (uri, name) =>
  expectTriangle([new File([new GltfBuilder().textured(uri).glb()], 'a.glb'), new File([PNG], name)]),
);

const base64 = toBase64(triangleGltf().bin);
const percent = (byte) => `%${byte.toString(16).padStart(2, '0')}`;

test.each(
  Object.entries({
    'percent escapes': `data:application/octet-stream,${[...triangleGltf().bin].map(percent).join('')}`,
    'escaped base64': `data:;base64,${encodeURIComponent(base64)}`,
    'base64 in lines': `data:application/gltf-buffer;base64,${base64.replace(/.{8}/g, '$&\r\n')}`,
    'base64 for URLs': `DATA:application/octet-stream;BASE64,${base64.replaceAll('/', '_')}`,
  }),
)('reads a buffer in %s', (_, uri) => expectTriangle(new Blob([triangleGltf().gltf(uri)])));

test('matches dropped files whatever their case and accents, and passes over the litter of archives', async () => {
  const builder = new GltfBuilder().textured('Café.PNG');
  const files = { '._A.GLTF': 'x', 'A.GLTF': builder.gltf('a.bin'), 'A.BIN': builder.bin, 'cafe\u0301.png': PNG };
  await expectTriangle(Object.entries(files).map(([name, body]) => new File([body], name)));
});

test('tells dropped files of one name apart by their folders', async () => {
  const builder = triangleGltf();
  const files = {
    'top/old/a.bin': new Uint8Array(36),
    'top/a.gltf': builder.gltf('new/a.bin'),
    'top/new/a.bin': builder.bin,
  };
  const toFile = ([webkitRelativePath, body]) => Object.assign(new File([body], 'a'), { webkitRelativePath });
  await expectTriangle(Object.entries(files).map(toFile));
});

test('looks for linked files where a redirect led', async () => {
  const builder = triangleGltf();
  const latest = (response) => response.writeHead(302, { Location: '/v2/a.gltf' }).end();
  await expectTriangle(
    `${(await serve({ latest, 'v2/a.gltf': builder.gltf('a.bin'), 'v2/a.bin': builder.bin })).base}latest`,
  );
});

test('takes paths and file: URLs in Node', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'models #1 '));
  onTestFinished(() => rm(folder, { recursive: true }));
  const builder = new GltfBuilder().textured(`data:image/png;base64,${toBase64(PNG)}`);
  const path = join(folder, '50%.gltf');
  await Promise.all([writeFile(path, builder.gltf('a.bin')), writeFile(join(folder, 'a.bin'), builder.bin)]);
  for (const source of [path, relative('.', path), pathToFileURL(path), pathToFileURL(path).href])
    await expectTriangle(source);
});
