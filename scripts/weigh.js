import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { decodedMappings, TraceMap } from '@jridgewell/trace-mapping';

const THREE = /node_modules\/three\//;
const NO_MAP = JSON.stringify({ version: 3, sources: [], mappings: '' });

/**
 * Weighs a built script without three.js, which its source map tells apart. Giving three a chunk of its own would be
 * simpler, but the bundler then splits the rest differently from a user's build.
 *
 * @param {string} file A script with a source map beside it, unless all of it is the bundler's.
 */
export function weigh(file) {
  const map = new TraceMap(existsSync(`${file}.map`) ? readFileSync(`${file}.map`, 'utf8') : NO_MAP);
  const mappings = decodedMappings(map);
  /** @type {Map<string, number>} Minified characters, by source file. */
  const sources = new Map();
  let code = '';
  let source = 'bundler';
  for (const [row, line] of readFileSync(file, 'utf8')
    .split(/(?<=\n)/)
    .entries()) {
    let from = 0;
    for (const [to, index] of [...(mappings[row] ?? []), [line.length]]) {
      if (!THREE.test(source)) {
        code += line.slice(from, to);
        sources.set(source, (sources.get(source) ?? 0) + to - from);
      }
      from = to;
      if (index !== undefined) source = map.sources[index] ?? source;
    }
  }
  return { code, sources, gzipped: gzipSync(code).length };
}
