import type { WebGLRenderer } from 'three';
import { TwinloopError } from '../../../shared/errors.js';
import { type RenderSettings, SLOT_KINDS } from '../../../shared/render-settings.js';

/** The uniform vectors that each takes of a fragment shader. A driver need not pack them, so a float counts as one. */
export const LIGHT_VECTORS = { directional: 2, point: 4, spot: 7 };
export const SHADOW_VECTORS = { directional: 15, point: 11, spot: 9 };
/** Those of a standard material in a scene with fog, an environment and an ambient light. */
export const LIT_VECTORS = 32;
/** The side of a texture that every GPU allows. */
const LEAST_TEXTURE_SIZE = 2048;

/** Throws if this GPU could draw no lit material with these slots, or cannot hold their shadow maps. */
export function checkSlots({ capabilities }: WebGLRenderer, { lights, shadows }: RenderSettings): void {
  const { maxFragmentUniforms, maxTextureSize, maxCubemapSize } = capabilities;
  const refuse = (problem: string) => new TwinloopError('LIMIT_REACHED', `${problem} in mount() or attach().`);
  let vectors = LIT_VECTORS;
  for (const kind of SLOT_KINDS) {
    vectors += lights[kind] * LIGHT_VECTORS[kind] + shadows[kind] * SHADOW_VECTORS[kind];
    const most = { directional: maxTextureSize / 2, point: maxCubemapSize * 2, spot: maxTextureSize }[kind];
    if (shadows[kind] === 0 || shadows.mapSize <= Math.max(most, LEAST_TEXTURE_SIZE)) continue;
    const limit = `MAX_${kind === 'point' ? 'CUBE_MAP_' : ''}TEXTURE_SIZE`;
    throw refuse(`this GPU's ${limit} allows ${kind} shadows of ${most} texels. Lower shadows.mapSize`);
  }
  if (vectors <= maxFragmentUniforms) return;
  const has = `this GPU has ${maxFragmentUniforms} (MAX_FRAGMENT_UNIFORM_VECTORS)`;
  throw refuse(`a lit material would need ${vectors} uniform vectors, and ${has}. Lower lights or shadows`);
}
