import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

// In a whole build `World` has every feature's members, so the core could use one without importing it.
test('the core compiles with no feature beside it', () => {
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck --module NodeNext --lib ES2024,WebWorker'.split(' ');
  const roots = ['loop/game-loop.ts', 'handoff/open-sender.ts'].map((file) => `src/game-thread/core/${file}`);
  const { status, stdout } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options, ...roots]);
  expect([status, `${stdout}`]).toEqual([0, '']);
});
