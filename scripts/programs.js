// Finds and installs the programs that tests and benchmarks start.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const CAN_USE_APT = process.getuid?.() === 0 && existsSync('/etc/debian_version');

/** @param {string} name */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Looks where Debian keeps the libraries of each architecture. @param {string} file */
export function findLibraryFile(file) {
  const folders = existsSync('/etc/debian_version') ? readdirSync('/usr/lib') : [];
  return folders.map((folder) => join('/usr/lib', folder, file)).find((path) => existsSync(path));
}

/** @param {string} name @param {string} debianPackage */
export function requireProgram(name, debianPackage) {
  const path = findProgram(name);
  if (!path) throw new Error(`This needs ${name} on the PATH. On Debian: apt-get install ${debianPackage}`);
  return path;
}

/** @param {string[]} names */
export function installPackages(names) {
  const options = {
    stdio: /** @type {const} */ ('inherit'),
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  };
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', ...names], options);
}
