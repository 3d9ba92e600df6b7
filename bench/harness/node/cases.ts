// Finds cases by folder, and their contenders by file name.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Case } from '../case.js';

const CASES = resolve(import.meta.dirname, '../../cases');

export interface Contender {
  name: string;
  kind: 'game' | 'peer' | 'trial';
  file: string;
  isOurs: boolean;
}

export interface FoundCase extends Case {
  name: string;
  /** Ours come first. */
  contenders: Contender[];
}

export function caseNames(): string[] {
  return readdirSync(CASES).filter((name) => existsSync(join(CASES, name, 'case.ts')));
}

export async function loadCase(name: string): Promise<FoundCase> {
  if (!caseNames().includes(name)) throw new Error(`There is no case "${name}". Try ${caseNames().join(', ')}.`);
  const folder = join(CASES, name);
  const definition: Case = (await import(pathToFileURL(join(folder, 'case.ts')).href)).default;
  const contenders = readdirSync(folder).flatMap((file): Contender[] => {
    const [, name, kind] = file.match(/^(.+)\.(game|peer|trial)\.ts$/) ?? [];
    const isOurs = /^ours(-|$)/.test(name);
    // A trial's own game worker is no contender.
    if (!name || (kind === 'game' && !isOurs)) return [];
    return [{ name, kind: kind as Contender['kind'], file: join(folder, file), isOurs }];
  });
  contenders.sort((a, b) => Number(b.isOurs) - Number(a.isOurs) || a.name.localeCompare(b.name));
  return { ...definition, name, contenders };
}
