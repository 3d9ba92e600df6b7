// A separate Vite app that installs the library, as a user's would.
import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { createCharacter } from '../../demo/character/index.js';

const ROOT = resolve(import.meta.dirname, '../..');
const APP_DEPENDENCIES = ['three', '@types/three', '@types/node', 'typescript', 'vite'];
const VITE = 'node_modules/vite/bin/vite.js';

// Vitest's NODE_ENV would turn the app's production build into a development one, and a hook's GIT_DIR would point
// git at this repository.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|VITEST|GIT_)/.test(name)));

/** Resolves with what the command printed, and rejects with the same if it fails. */
export function run(cwd, command, ...args) {
  return new Promise((resolve, reject) => {
    execFile(command, args, { cwd, env, shell: process.platform === 'win32' }, (error, stdout, stderr) => {
      if (error) reject(new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`));
      else resolve(stdout);
    });
  });
}

/** Commits a copy of the working tree, so that changes not yet committed are tested and old build output is not. */
export async function copyRepository(folder) {
  const files = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '--all');
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  await run(folder, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-qm', 'Copy');
  return `git+${pathToFileURL(folder)}`;
}

/** Runs `npm pack` in a copy of the repository, and returns the tarball's path. */
export async function pack(repository) {
  symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction');
  const output = await run(repository, 'npm', 'pack', '--silent');
  return join(repository, output.trim().split('\n').at(-1));
}

/** Makes the app in `folder`, and installs the library from `source` beside the versions that this repository uses. */
export async function createApp(folder, source) {
  cpSync(join(import.meta.dirname, 'app'), folder, { recursive: true });
  mkdirSync(join(folder, 'public'));
  writeFileSync(join(folder, 'public/character.glb'), await createCharacter());
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const pinned = APP_DEPENDENCIES.map((name) => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8'));
    return `${name}@${version}`;
  });
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source, ...pinned);
  return {
    typeCheck: () => run(folder, 'npx', '--no', '--', 'tsc'),
    build: (...args) => run(folder, process.execPath, VITE, 'build', ...args),
    serve: (command) => serve(folder, command),
  };
}

/** Runs `vite dev` or `vite preview` until the test ends. */
function serve(cwd, command) {
  const child = spawn(process.execPath, [VITE, command, '--host', '127.0.0.1', '--port', '0'], { cwd, env });
  onTestFinished(() => child.kill());
  const server = { url: '', log: '' };
  return new Promise((resolve, reject) => {
    const read = (chunk) => {
      server.log += stripVTControlCharacters(String(chunk));
      server.url = server.log.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
      if (server.url) resolve(server);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('exit', () => reject(new Error(`vite ${command} ended:\n${server.log}`)));
  });
}
