import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';

// From 4.4 on it imports "node:fs", which fails every webpack build and puts warnings in every Vite build.
test('the pinned glTF library imports nothing that only Node can resolve', async () => {
  const folder = new URL('../../../node_modules/@gltf-transform/core/', import.meta.url);
  const { module } = JSON.parse(await readFile(new URL('package.json', folder), 'utf8'));
  expect(/import\(["']node:/.test(await readFile(new URL(module, folder), 'utf8'))).toBe(false);
});
