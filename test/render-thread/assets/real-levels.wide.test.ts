import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { inject, test } from 'vitest';

test.skipIf(!inject('models'))('every real model looks the same with levels', { timeout: 600_000 }, async () => {
  const options = { env: { ...process.env, VITE_ALL_MODELS: '1' } };
  const command = ['node_modules/vitest/vitest.mjs', 'run', '--project', 'browser', 'real-levels', 'skeletal/levels'];
  await promisify(execFile)(process.execPath, command, options);
});
