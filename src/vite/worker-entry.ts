import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Plugin, Rollup } from 'vite';

/**
 * Keeps a worker's code out of the file that starts it. A bundler lets lazy chunks import shared code from the entry,
 * and WebKit then runs the entry a second time, so that every class exists twice.
 *
 * This is done to the finished bundle, because each option that asks Rolldown for it also splits the rest more finely,
 * which costs several kilobytes.
 */
export function workerEntry(): Plugin {
  return {
    name: 'twinloop:worker-entry',
    // The files change after they are hashed, and must not be mistaken for cached ones of a build without this.
    augmentChunkHash: () => 'twinloop',
    generateBundle: {
      order: 'post',
      handler(_options, bundle) {
        const chunks = Object.values(bundle).filter((file): file is Rollup.OutputChunk => file.type === 'chunk');
        const entry = chunks.find(({ isEntry }) => isEntry) as Rollup.OutputChunk;
        const importers = chunks.filter((chunk) =>
          [...chunk.imports, ...chunk.dynamicImports].includes(entry.fileName),
        );
        if (importers.length === 0) return;

        const fileName = siblingOf(entry.fileName);
        for (const chunk of importers) {
          const [from, to] = [entry.fileName, fileName].map((file) => specifierOf(file, chunk));
          for (const quote of `"'\``)
            chunk.code = chunk.code.replaceAll(quote + from + quote, () => quote + to + quote);
        }
        this.emitFile({ type: 'asset', fileName, source: entry.code });
        if (entry.map) this.emitFile({ type: 'asset', fileName: `${fileName}.map`, source: entry.map.toString() });
        entry.code = `import ${JSON.stringify(specifierOf(fileName, entry))};\n`;
      },
    },
  };
}

/** Changes the last eight characters, as many as a bundler's hash has, so that the importers' source maps stay true. */
function siblingOf(fileName: string): string {
  const hash = createHash('sha256').update(fileName).digest('hex').slice(0, 8);
  return fileName.replace(/[^/]{1,8}(?=\.\w+$)/, hash);
}

function specifierOf(fileName: string, importer: Rollup.OutputChunk): string {
  const path = posix.relative(posix.dirname(importer.fileName), fileName);
  return path.startsWith('../') ? path : `./${path}`;
}
