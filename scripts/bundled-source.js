import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { build } from 'rolldown';
import { privateNames } from './private-names.js';

const SOURCE = resolve('src');
const BUNDLE = resolve('.cache/bundle');

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => resolve(folder, file));

/** A worker script keeps its name, since the code that starts it looks for it next door. @param {string} file */
const entryName = (file) =>
  (file.endsWith('-worker.ts') ? basename(file) : relative(SOURCE, file).replace(/[\\/]/g, '.')).slice(0, -3);

/**
 * Serves the library to browser tests as a bundle. Fetching its hundreds of modules one by one, in each new worker,
 * was most of a mount's time. Each file that a test imports is an entry, so there is still one copy of every class.
 *
 * @returns {import('vite').Plugin}
 */
export function bundledSource() {
  const entries = new Set([...filesIn(SOURCE).filter(isEntry), ...importedByBrowserTests()]);
  return {
    name: 'bundled-source',
    enforce: 'pre',
    async buildStart() {
      await build({
        input: Object.fromEntries([...entries].map((file) => [entryName(file), file])),
        plugins: [privateNames()],
        external: (id) => /^[@a-z][^:]*$/.test(id),
        output: { dir: BUNDLE, cleanDir: true },
        logLevel: 'silent',
      });
    },
    resolveId(id, importer = '') {
      const file = resolve(dirname(importer), id).replace(/\.js$/, '.ts');
      return entries.has(file) && !importer.startsWith(SOURCE) ? join(BUNDLE, `${entryName(file)}.js`) : undefined;
    },
  };
}

/** @param {string} file */
function isEntry(file) {
  return file.endsWith('-worker.ts') || (dirname(file) === SOURCE && file.endsWith('.ts'));
}

function importedByBrowserTests() {
  const found = new Set(filesIn('test').filter((file) => /\.(browser\.test|game|render)\.tsx?$/.test(file)));
  const sources = [];
  for (const file of found) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\..*)\.js'/g)) {
      const imported = `${resolve(dirname(file), path)}.ts`;
      if (imported.startsWith(SOURCE)) sources.push(imported);
      else if (existsSync(imported)) found.add(imported);
    }
  }
  return sources;
}
