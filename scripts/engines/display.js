import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { LLVMPIPE_ENV } from '../chromium.js';
import { requireProgram } from '../programs.js';

/** Starts a virtual screen. Without one, WebKit does not start, and Firefox has no WebGL even when it is headless. */
export async function openDisplay() {
  const args = ['-displayfd', '1', '-nolisten', 'tcp'];
  const server = spawn(requireProgram('Xvfb', 'xvfb'), args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(server.stdout, 'data');
  return { env: { ...process.env, ...LLVMPIPE_ENV, DISPLAY: `:${Number(number)}` }, close: () => server.kill() };
}
