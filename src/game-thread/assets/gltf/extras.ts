import type { UserData } from '../../../shared/user-data.js';
import type { GltfFile } from './gltf-file.js';
import type { Entry } from './gltf-json.js';

/** Posting and cloning recurse, and would overflow the stack on far fewer levels than JSON can have. */
const MAX_DEPTH = 64;

const verdicts = new WeakMap<object, boolean>();

/** The `extras` of an entry, over those of what it refers to. As in three.js, only an object counts. */
export function readExtras(file: GltfFile, own: Entry | undefined, referred?: Entry): UserData | undefined {
  const [over, under] = [own, referred].map((entry) => usable(file, entry?.extras));
  if (!over || !under) return over ?? under;
  file.limits.count('extras', Object.keys(under).length);
  return { ...under, ...over };
}

function usable(file: GltfFile, extras: unknown): UserData | undefined {
  if (typeof extras !== 'object' || !extras || Array.isArray(extras)) return undefined;
  // Any number of nodes may refer to one mesh.
  const isShallow = verdicts.get(extras) ?? fitsDepth(extras, MAX_DEPTH);
  verdicts.set(extras, isShallow);
  if (!isShallow) file.leaveOut(`extras that are more than ${MAX_DEPTH} levels deep`);
  return isShallow ? extras : undefined;
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || !value) return true;
  return levels > 0 && Object.values(value).every((inner) => fitsDepth(inner, levels - 1));
}
