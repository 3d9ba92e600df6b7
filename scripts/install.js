// Installs what a fresh clone lacks: node install.js [--browser [--llvmpipe] [--engines]] [folder with a package.json]...
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: { browser: { type: 'boolean' }, llvmpipe: { type: 'boolean' }, engines: { type: 'boolean' } },
  allowPositionals: true,
});

/** @param {string} path */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const folder of ['.', ...positionals]) {
  if (modified(join(folder, 'node_modules/.package-lock.json')) >= modified(join(folder, 'package-lock.json')))
    continue;
  execSync('npm ci --ignore-scripts', { cwd: folder, stdio: ['ignore', 2, 2] });
}

if (values.browser) {
  const { findChromium, installChromium, installLlvmpipe } = await import('./chromium.js');
  if (!findChromium()) installChromium();
  if (values.llvmpipe) installLlvmpipe();
  if (values.engines) (await import('./engines/index.js')).installEngines();
}
