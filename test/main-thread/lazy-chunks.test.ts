import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const STATIC = /^(?:import|export) (?!type )[^;]*? from '(\..*?)\.js';/gm;
const LAZY = /import\('(\..*?)\.js'\)/g;

function importsOf(file, pattern) {
  const found = readFileSync(file, 'utf8').matchAll(pattern);
  return [...found].map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`);
}

function chunkOf(root) {
  const files = new Set([root]);
  for (const file of files) for (const imported of importsOf(file, STATIC)) files.add(imported);
  return [...files];
}

// A bundler leaves a shared file in the page's entry chunk. While that chunk is stopped at a top-level `await mount()`,
// a lazy chunk that imports from it cannot run, and `mount` may be waiting for just that.
test("the page's lazy chunks import no value from its entry chunk", () => {
  const entry = chunkOf('src/index.ts');
  const lazy = new Set(entry.flatMap((file) => importsOf(file, LAZY)));
  for (const root of lazy) {
    for (const file of chunkOf(root)) for (const further of [file, ...importsOf(file, LAZY)]) lazy.add(further);
  }
  expect(lazy).toContain('src/main-thread/widgets/mirror.ts');
  expect([...lazy].filter((file) => entry.includes(file))).toEqual([]);
});
