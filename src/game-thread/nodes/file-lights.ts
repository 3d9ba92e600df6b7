import { checkFunction, checkNumber, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { SLOT_KINDS } from '../../shared/render-settings.js';
import type { ModelLight } from '../assets/model-scene.js';
import { DirectionalLight, PointLight, SpotLight } from '../lighting/direct-lights.js';
import { checkNodeOwner, type NodeOwner } from './node-tree.js';

export interface AddLightsOptions {
  /** Chooses among `model.lights`. */
  filter?: (light: ModelLight) => boolean;
  /** Multiplies each intensity. */
  intensityScale?: number;
  /** For all of them, or for those that a function chooses. */
  castShadow?: boolean | ((light: ModelLight) => boolean);
}

export const ADD_LIGHTS_DEFAULTS = { intensityScale: 1, castShadow: false } as const;

type DirectLight = DirectionalLight | PointLight | SpotLight;

/**
 * Makes the lights of a mesh's file, each as a child of its node, so that it moves, hides and leaves with that. If one
 * finds no free slot, none is added.
 *
 * @example
 * const level = world.add(new StaticMesh(model));
 * const lights = addLights(level, { castShadow: ({ type }) => type === 'directional' });
 */
export function addLights(mesh: NodeOwner, options: AddLightsOptions = {}): DirectLight[] {
  const { model } = checkNodeOwner('addLights()', mesh);
  const { filter, intensityScale, castShadow } = withDefaults('addLights()', options, ADD_LIGHTS_DEFAULTS, ['filter']);
  checkNumber('intensityScale', intensityScale, NOT_NEGATIVE);
  const chosen = filter === undefined ? model.lights : model.lights.filter(checkFunction('filter', filter));
  const lights = chosen.map((source) => {
    const light = createLight(source);
    light.name = source.name;
    light.userData = structuredClone(source.userData);
    light.intensity = source.intensity * intensityScale;
    light.castShadow = typeof castShadow === 'function' ? Boolean(castShadow(source)) : castShadow;
    return light;
  });
  try {
    for (const [index, light] of lights.entries()) mesh.nodeState.nodeAt(chosen[index].node).add(light);
  } catch (error) {
    for (const light of lights) light.parent?.remove(light);
    if (!(error instanceof TwinloopError) || error.code !== 'LIMIT_REACHED') throw error;
    const counts = SLOT_KINDS.map((kind) => `${kind}: ${chosen.filter(({ type }) => type === kind).length}`);
    const need = `The lights of model "${model.name}" are { ${counts.join(', ')} }, and a filter can choose among them.`;
    throw new TwinloopError(error.code, `${error.detail} ${need}`);
  }
  return lights;
}

function createLight({ type, color, distance, angle, penumbra }: ModelLight): DirectLight {
  if (type === 'point') return new PointLight({ color, distance });
  const aimed = { color, position: [0, 0, 0], target: [0, 0, -1] };
  return type === 'spot' ? new SpotLight({ ...aimed, distance, angle, penumbra }) : new DirectionalLight(aimed);
}
