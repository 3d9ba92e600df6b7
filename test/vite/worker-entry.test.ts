import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { createSite } from './site.js';

/** Builds a page with one worker. Gives the file that the page starts, and the text of each of the worker's. */
async function buildWorker(files) {
  const site = createSite({
    'index.html': '<script type="module" src="./main.js"></script>',
    'main.js': "new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });",
    'shape.js': 'export class Shape {}',
    ...files,
  });
  await build(site);
  const folder = join(site.root, 'dist/assets');
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const [page, ...names] = readdirSync(folder).sort();
  return {
    started: names.find((name) => read(page).includes(name)),
    texts: new Map(names.map((name) => [name, read(name)])),
  };
}

test('starts a worker with lazy chunks from a file that none of them imports', async () => {
  const { started, texts } = await buildWorker({
    'worker.js': "import { Shape } from './shape.js'; postMessage(new Shape()); import('./lazy.js');",
    'lazy.js': "import { Shape } from './shape.js'; postMessage(Shape.name);",
  });
  const [, moved] = texts.get(started).match(/^import "\.\/(.*)";\n$/);
  expect(texts.get(moved)).toContain('class');
  expect([...texts.values()].filter((text) => text.includes(moved))).toHaveLength(2);
  expect([...texts.values()].filter((text) => text.includes(started))).toEqual([]);
});

test('leaves a worker with no lazy chunk in one file', async () => {
  const { started, texts } = await buildWorker({
    'worker.js': "import { Shape } from './shape.js'; postMessage(new Shape());",
  });
  expect([...texts.keys()]).toEqual([started]);
});

test('keeps workers apart whose names have no hash and differ in the last letter', async () => {
  const worker = (level) =>
    `import { Shape } from './shape.js'; postMessage([Shape, 'level ${level}']); import('./lazy.js');`;
  const site = createSite({
    'index.html': '<script type="module" src="./main.js"></script>',
    'main.js': [1, 2].map((level) => `new Worker(new URL('./level${level}.js', import.meta.url));`).join(''),
    'level1.js': worker(1),
    'level2.js': worker(2),
    'shape.js': 'export class Shape {}',
    'lazy.js': "import { Shape } from './shape.js'; postMessage(Shape.name);",
  });
  await build({ ...site, worker: { rolldownOptions: { output: { entryFileNames: '[name].js' } } } });
  const read = (name) => readFileSync(join(site.root, 'dist', name), 'utf8');
  for (const level of [1, 2]) expect(read(read(`level${level}.js`).match(/"(.*)"/)[1])).toContain(`level ${level}`);
});
