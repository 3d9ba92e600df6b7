import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const FORBIDDEN = [
  'renderer.getContext();',
  "canvas.getContext('webgl2', {});",
  "canvas.getContext('webgl2');",
  'glOf(renderer);',
  'export type Gl = WebGL2RenderingContext;',
  'renderer.state.reset();',
  'this.context.renderer.properties.get(texture);',
  'renderer.renderLists.get(scene, 0);',
  'const { info, state } = this.renderer;',
  'renderer.renderBufferDirect();',
  'ShaderChunk.common.trim();',
  "source.replace('#include <common>', '');",
  'use(`a\\n#include <common>`);',
  'material.onBeforeCompile = patch;',
  'use(found.__webglTexture);',
  'const { _listeners } = geometry;',
  'Object.assign(camera, { _reversedDepth: true });',
  'Object.assign(target, { isXRRenderTarget: true });',
  'use(texture.isPMREMTexture);',
];
const ALLOWED = ["canvas.getContext('2d');", 'use(proxy.state, renderer.info);', 'use((_scene) => 1);'];

test('the linter refuses each use of raw WebGL or of three.js internals, but not in the backend', () => {
  const root = mkdtempSync(join(tmpdir(), 'twinloop-lint-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const file of ['biome.json', 'scripts/backend-only.grit', '.gitignore']) cpSync(file, join(root, file));
  for (const folder of ['backend', 'lines']) {
    mkdirSync(join(root, 'src/render-thread', folder), { recursive: true });
    writeFileSync(join(root, 'src/render-thread', folder, 'sample.ts'), [...FORBIDDEN, ...ALLOWED].join('\n'));
  }
  const biome = resolve('node_modules/@biomejs/biome/bin/biome');
  const args = [biome, 'lint', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const found = stdout.matchAll(/title=plugin,file=.*?(\w+).sample\.ts,line=(\d+)/g);
  const places = new Set(Array.from(found, ([, folder, line]) => `${folder} ${[...FORBIDDEN, ...ALLOWED][line - 1]}`));
  expect([...places].sort()).toEqual(FORBIDDEN.map((line) => `lines ${line}`).sort());
});
