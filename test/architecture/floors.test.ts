import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/**
 * The folders of each thread, floor by floor from the bottom. A folder imports from those before it, and from no other.
 * The empty name stands for the files at the top of the thread's folder.
 */
const FLOORS = {
  'game-thread': [
    ['core'],
    ['values', 'kernels'],
    ['input', 'scene', 'materials', 'lighting', 'assets', 'raycast', 'appearance', 'animation', 'nodes'],
    ['paint', 'meshes', 'particles', 'skeletal', 'host-objects', 'lines', 'widgets'],
    [''],
  ],
  'game-thread/particles': [['effect', 'plan', 'runtime', 'collision', 'modules', 'renderers', 'crowds'], ['']],
  'render-thread': [
    ['core'],
    ['backend'],
    ['scene', 'materials', 'lighting', 'assets', 'text', 'copies'],
    ['paint', 'meshes', 'particles', 'skeletal', 'host-objects', 'lines', 'widgets'],
    ['', 'guest'],
  ],
};
const LARGEST_CIRCLE = 10;

/** What each source file imports, types and lazy imports included. */
const imports = new Map(
  readdirSync('src', { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => {
      const found = readFileSync(`src/${file}`, 'utf8').matchAll(/^(?!\s*\*).*?(?:from |import[( ])'(\..*?)\.js'/gm);
      return [file, [...found].map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`)];
    }),
);

const folderIn = (parent, file) => file.slice(parent.length + 1).match(/^([^/]*)\//)?.[1] ?? '';

function reachedFrom(file) {
  const reached = new Set([file]);
  for (const each of reached) for (const imported of imports.get(each)) reached.add(imported);
  return reached;
}

test.each(Object.entries(FLOORS))('each folder of %s imports only from those below it', (thread, floors) => {
  const order = floors.flat();
  const folderOf = (file) => folderIn(thread, file);
  const files = [...imports.keys()].filter((file) => file.startsWith(`${thread}/`));
  expect([...new Set(files.map(folderOf))].sort()).toEqual(order.toSorted());
  const height = (file) => order.indexOf(folderOf(file));
  const upward = files.flatMap((file) =>
    imports
      .get(file)
      .filter((imported) => files.includes(imported) && height(imported) > height(file))
      .map((imported) => `${file} -> ${imported}`),
  );
  expect(upward).toEqual([]);
});

test('no feature of the game thread imports another, but for paint', () => {
  const features = FLOORS['game-thread'][3];
  const featureOf = (file) => features.find((feature) => file.startsWith(`game-thread/${feature}/`));
  const used = [...imports].flatMap(([file, all]) =>
    featureOf(file) ? all.map(featureOf).filter((other) => other && other !== featureOf(file)) : [],
  );
  expect([...new Set(used)]).toEqual(['paint']);
});

test(`no circle of imports has more than ${LARGEST_CIRCLE} files`, () => {
  const reached = new Map([...imports.keys()].map((file) => [file, reachedFrom(file)]));
  const circles = [...reached].map(([file, others]) => [...others].filter((other) => reached.get(other).has(file)));
  const large = circles.filter(({ length }) => length > LARGEST_CIRCLE).map((circle) => circle.sort().join(' '));
  expect([...new Set(large)]).toEqual([]);
});
