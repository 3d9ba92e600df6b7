import { parse } from 'node:path';
import type { Plugin } from 'vite';

const FACADE = '\0twinloop-worker-entry/';

/**
 * Keeps the code of a worker out of the file that starts it. A bundler lets lazy chunks import shared code from the
 * entry, and WebKit then runs the entry a second time, so that every class exists twice. Here the entry is one line that
 * imports the real one, and nothing imports it in turn.
 */
export function workerEntry(): Plugin {
  let entry = '';
  let isSplit = false;
  return {
    name: 'twinloop:worker-entry',
    enforce: 'pre',
    options(options) {
      entry = String(options.input);
      return { ...options, input: `${FACADE}${parse(entry).name}.js` };
    },
    resolveId(id) {
      if (id.startsWith(FACADE)) return id;
      // Where a package says that its files have no side effects, the import would be dropped.
      return id === entry ? { id, moduleSideEffects: true } : undefined;
    },
    load: (id) => (id.startsWith(FACADE) ? `import ${JSON.stringify(entry)};` : undefined),
    moduleParsed({ dynamicallyImportedIds }) {
      // A worker with no lazy chunk stays one file, as an inline or a classic one must.
      if (isSplit || dynamicallyImportedIds.length === 0) return;
      isSplit = true;
      this.emitFile({ type: 'chunk', id: entry, preserveSignature: false });
    },
  };
}
