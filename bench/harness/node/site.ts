import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build, type InlineConfig, preview } from 'vite';
import { privateNames } from '../../../scripts/private-names.js';
import { SOURCE_ALIASES } from '../../../scripts/source-aliases.js';
import { twinloop } from '../../../src/vite/index.js';
import type { Via } from '../protocol.js';
import type { Contender } from './cases.js';

const BROWSER = resolve(import.meta.dirname, '../browser');
const PAGE = '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="main.js"></script>';

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** Makes a production build of one contender, and serves it with the isolation headers. */
export async function serveContender({ kind, file }: Contender, via?: Via): Promise<Site> {
  const outDir = mkdtempSync(join(tmpdir(), 'twinloop-bench-'));
  const ownRender = file.replace(/\.game\.ts$/, '.render.ts');
  const mounted = existsSync(ownRender) ? ownRender : join(BROWSER, 'default.render.ts');
  const render = via === 'attach' ? join(BROWSER, 'host.render.ts') : mounted;
  const config: InlineConfig = {
    configFile: false,
    root: resolve(BROWSER, '../..'),
    logLevel: 'error',
    appType: 'mpa',
    plugins: [twinloop()],
    worker: { plugins: () => [privateNames()] },
    resolve: {
      alias: [
        ...SOURCE_ALIASES,
        { find: '@contender/game', replacement: file },
        { find: '@contender/render', replacement: render },
      ],
    },
    build: {
      outDir,
      // Names stay readable in profiles.
      minify: false,
      reportCompressedSize: false,
      rolldownOptions: {
        input: kind === 'game' ? join(BROWSER, 'ours-page.ts') : file,
        output: { entryFileNames: 'main.js' },
      },
    },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);
  writeFileSync(join(outDir, 'index.html'), PAGE);
  if (process.env.TWINLOOP_MODELS)
    symlinkSync(resolve(process.env.TWINLOOP_MODELS), join(outDir, 'models'), 'junction');
  const server = await preview(config);
  return {
    url: server.resolvedUrls?.local[0] as string,
    async close() {
      await server.close();
      rmSync(outDir, { recursive: true });
    },
  };
}
