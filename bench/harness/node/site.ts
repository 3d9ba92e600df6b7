import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { build, type InlineConfig, preview } from 'vite';
import { privateNames } from '../../../scripts/private-names.js';
import { SOURCE_ALIASES } from '../../../scripts/source-aliases.js';
import { twinloop } from '../../../src/vite/index.js';
import type { Via } from '../protocol.js';
import type { Contender } from './cases.js';

const ROOT = resolve(import.meta.dirname, '../../..');
const BROWSER = join(ROOT, 'bench/harness/browser');
const BUILDS = join(ROOT, '.cache/bench-builds');
const PAGE = '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="main.js"></script>';

/** All that a contender can import, besides the library and the packages that the lock files name. */
const SOURCES = ['bench/cases', 'bench/harness', 'bench/peers', 'demo/character'];
const LOCK_FILES = ['package-lock.json', 'bench/package-lock.json'];

export interface Site {
  url: string;
  close(): Promise<void>;
}

type Entry = Pick<Contender, 'kind' | 'file'> & Partial<Contender>;

/** Makes a production build of one contender, and serves it with the isolation headers. */
export async function serveContender(contender: Entry, via?: Via): Promise<Site> {
  mkdirSync(BUILDS, { recursive: true });
  // A case's contender is built again only when a source has changed. Any other file may import anything.
  const prefix = hash([contender.file, via ?? '']);
  const kept = contender.name ? join(BUILDS, `${prefix}-${hashSources(contender)}`) : undefined;
  let outDir = kept as string;
  if (!kept || !existsSync(kept)) outDir = await buildSite(contender, via);
  if (kept && outDir !== kept) {
    for (const old of readdirSync(BUILDS)) if (old.startsWith(prefix)) rmSync(join(BUILDS, old), { recursive: true });
    renameSync(outDir, kept);
    outDir = kept;
  }
  const server = await preview(configure(contender, via, outDir));
  return {
    url: server.resolvedUrls?.local[0] as string,
    async close() {
      await server.close();
      if (!kept) rmSync(outDir, { recursive: true });
    },
  };
}

async function buildSite(contender: Entry, via: Via | undefined): Promise<string> {
  const outDir = mkdtempSync(join(BUILDS, 'new-'));
  await build(configure(contender, via, outDir));
  writeFileSync(join(outDir, 'index.html'), PAGE);
  const models = process.env.TWINLOOP_MODELS;
  if (models) symlinkSync(resolve(models), join(outDir, 'models'), 'junction');
  return outDir;
}

function configure({ kind, file }: Entry, via: Via | undefined, outDir: string): InlineConfig {
  const ownRender = file.replace(/\.game\.ts$/, '.render.ts');
  const mounted = existsSync(ownRender) ? ownRender : join(BROWSER, 'default.render.ts');
  const render = via === 'attach' ? join(BROWSER, 'host.render.ts') : mounted;
  return {
    configFile: false,
    root: ROOT,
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
}

function hashSources({ isOurs }: Entry): string {
  const folders = isOurs ? [...SOURCES, 'src'] : SOURCES;
  const files = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name)),
  );
  const others = [...LOCK_FILES, 'scripts/private-names.js'].map((file) => join(ROOT, file));
  const contents = [...files, ...others].flatMap((file) => [file, readFileSync(file)]);
  return hash([process.env.TWINLOOP_MODELS ?? '', ...contents]);
}

function hash(parts: (string | Buffer)[]): string {
  return parts
    .reduce((digest, part) => digest.update(part), createHash('sha1'))
    .digest('hex')
    .slice(0, 12);
}
