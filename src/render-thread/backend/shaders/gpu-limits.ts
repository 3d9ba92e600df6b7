import type { WebGLRenderer } from 'three';
import { listNames } from '../../../shared/check.js';
import type { ShaderMap } from '../../../shared/materials/shader-map.js';
import type { SceneState } from '../../../shared/materials/variant.js';
import { emptyScene } from './scene-state.js';
import type { ShaderInputs } from './shader-inputs.js';
import { needsOf, type ShaderNeeds } from './shader-needs.js';

/** Why a variant is too much for this GPU, and what it can draw in its place. */
export interface Excess {
  /** Follows the material's name. */
  problem: string;
  /** The same map less its last texture slots, if that is enough. */
  fitting?: ShaderMap;
}

const IN_OPTIONS = 'in mount() or attach()';

/** For each need: three's name for its limit, WebGL's, what is counted, and the remedy. */
const LIMITS = {
  fragmentTextures: [
    'maxTextures',
    'MAX_TEXTURE_IMAGE_UNITS',
    'texture units',
    `textures, or lower shadows ${IN_OPTIONS}`,
  ],
  vertexTextures: [
    'maxVertexTextures',
    'MAX_VERTEX_TEXTURE_IMAGE_UNITS',
    'texture units',
    'textures in its vertex hook',
  ],
  fragmentVectors: [
    'maxFragmentUniforms',
    'MAX_FRAGMENT_UNIFORM_VECTORS',
    'uniform vectors',
    `parameters, or lower lights or shadows ${IN_OPTIONS}`,
  ],
  vertexVectors: ['maxVertexUniforms', 'MAX_VERTEX_UNIFORM_VECTORS', 'uniform vectors', 'parameters'],
  varyings: [
    'maxVaryings',
    'MAX_VARYING_VECTORS',
    'varyings',
    `maps or surface inputs, or lower shadows ${IN_OPTIONS}`,
  ],
} as const;

const NO_SHADOWS = { directionalShadows: 0, pointShadows: 0, spotShadows: 0, sunShadows: 0 };

/** Undefined if the variant fits. */
export function findExcess(
  renderer: WebGLRenderer,
  inputs: ShaderInputs,
  state: Partial<SceneState>,
): Excess | undefined {
  const { capabilities, shadowMap } = renderer;
  const scene = { ...emptyScene(), ...state, ...(!shadowMap.enabled && NO_SHADOWS) };
  const overflowOf = (map: ShaderMap) => {
    const needs = needsOf({ ...inputs, map }, scene, capabilities.logarithmicDepthBuffer);
    for (const [need, [key, limit, unit, remedy]] of Object.entries(LIMITS)) {
      const [needed, most] = [needs[need as keyof ShaderNeeds], capabilities[key]];
      if (needed > most) return `needs ${needed} ${unit}, and this GPU has ${most} (${limit}). Use fewer ${remedy}.`;
    }
    return undefined;
  };
  const { map } = inputs;
  const problem = overflowOf(map);
  if (!problem) return undefined;
  for (let kept = map.slots.length - 1; kept >= 0; kept--) {
    const fitting = { ...map, slots: map.slots.slice(0, kept) };
    if (overflowOf(fitting)) continue;
    const dropped = map.slots.slice(kept).map(([slot]) => slot);
    return { problem: `${problem} It is drawn without its ${listNames(dropped, String)}.`, fitting };
  }
  return { problem };
}
