import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { SOURCE_ALIASES } from '../scripts/source-aliases.js';
import { twinloop } from '../src/vite/index.js';
import { entityServer } from './entities/server.js';

const root = import.meta.dirname;
const pages = ['.', ...readdirSync(root)]
  .filter((folder) => folder !== 'dist')
  .map((folder) => join(root, folder, 'index.html'))
  .filter((page) => existsSync(page));

export default defineConfig({
  base: './',
  plugins: [twinloop(), entityServer()],
  resolve: { alias: SOURCE_ALIASES },
  // Vite's scan does not follow workers, and would reload the page on finding their dependencies late.
  optimizeDeps: {
    entries: [
      '**/*.{html,ts}',
      '../src/**/*.ts',
      '!../src/vite/**',
      '!vite.config.ts',
      '!entities/server.ts',
      '!dist/**',
    ],
  },
  build: { rolldownOptions: { input: pages } },
});
