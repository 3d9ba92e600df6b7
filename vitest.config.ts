import { resolve } from 'node:path';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { bundledSource } from './scripts/bundled-source.js';
import { testLaunchOptions } from './scripts/chromium.js';
import { SOURCE_ALIASES } from './scripts/source-aliases.js';
import { twinloop } from './src/vite/index.js';
import { watchGlInWorkers } from './test/support/gl-watch.js';

const models = process.env.TWINLOOP_MODELS ? resolve(process.env.TWINLOOP_MODELS) : '';
if (!models) console.warn('TWINLOOP_MODELS is not set, so the tests on real glTF files are skipped.');
// TWINLOOP_TRANSPORT=copy serves the browser tests without isolation, so that every app copies its frames.
const copying = process.env.TWINLOOP_TRANSPORT === 'copy';
/** Half of the browser tests by time. They wait mostly for shaders to compile, which takes one core. */
const SHADER_TESTS = ['test/render-thread/{lighting,materials,particles,skeletal}/**/*.browser.test.ts'];

export default defineConfig({
  resolve: { alias: SOURCE_ALIASES },
  test: {
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    hookTimeout: 120_000,
    provide: { models },
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['**/*.{browser,engines,wide}.test.ts'],
          isolate: false,
          maxWorkers: 2,
          sequence: { groupOrder: 0 },
        },
      },
      ...['engines', 'wide'].map((name, index) => ({
        extends: true as const,
        test: {
          name,
          include: [`test/**/*.${name}.test.ts`],
          fileParallelism: false,
          sequence: { groupOrder: 2 + index },
        },
      })),
      {
        extends: true,
        plugins: [twinloop(copying ? { isolation: false } : {}), bundledSource(), watchGlInWorkers()],
        server: { fs: { allow: ['.', models || '.'] } },
        // A cache from before a new import would make Vite reload in the middle of a test.
        optimizeDeps: {
          force: true,
          entries: ['src/**/*.ts', '!src/vite/**', 'test/**/*.{browser.test,game,render}.ts'],
        },
        test: {
          name: 'browser',
          // The pages of one browser would share its focus, its pointer lock and its GPU process.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          include: ['test/**/*.browser.test.ts'],
          setupFiles: ['test/support/browser-set-up.ts'],
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            viewport: { width: 800, height: 600 },
            provider: playwright({ launchOptions: testLaunchOptions() }),
            instances: [
              { browser: 'chromium', name: 'shaders', include: SHADER_TESTS },
              { browser: 'chromium', name: 'apps', exclude: SHADER_TESTS },
            ],
          },
        },
      },
    ],
  },
});
