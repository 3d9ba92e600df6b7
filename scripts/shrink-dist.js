// Does to dist what no app's minifier can: to it, GLSL is only a string, and a private member only a property.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { HAS_PRIVATE_NAMES, usePrivateNames } from './private-names.js';

const GLSL = /\/\* glsl \*\/ `[\s\S]*?`[;,]$/gm;
const INDENT_AND_COMMENT = /^ *(\/\/[^`$\n]*$)?/gm;

for (const name of readdirSync('src', { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.ts')) continue;
  const file = `dist/${name.replaceAll('\\', '/').replace(/ts$/, 'js')}`;
  let code = readFileSync(file, 'utf8').replace(GLSL, (glsl) => glsl.replace(INDENT_AND_COMMENT, ''));
  if (HAS_PRIVATE_NAMES.test(file)) code = usePrivateNames(readFileSync(`src/${name}`, 'utf8'), code);
  writeFileSync(file, code);
}
