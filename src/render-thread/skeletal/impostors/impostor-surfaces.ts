import type { Texture } from 'three';
import type { BuiltInName } from '../../../shared/materials/built-ins.js';
import { VALUE_FLOATS } from '../../../shared/materials/shader-map.js';
import type { MaterialState } from '../../materials/material-state.js';

/** What a picture takes of one material. */
export interface Surface {
  /** Red, green, blue and roughness. */
  values: number[];
  map: Texture | null;
  vertexColors: boolean;
  twoSided: boolean;
}

/** One material draws all of an impostor, so all must agree in what no picture holds. */
const SHARED_VALUES: BuiltInName[] = ['metalness', 'emissive', 'emissiveIntensity', 'depthTest', 'depthWrite'];

/** None unless a picture of colours, normals and roughness shows all that these materials do. */
export function surfacesOf(states: readonly (MaterialState | undefined)[]): Surface[] | undefined {
  if (!states.every(isPlain) || new Set(states.map(sharedKeyOf)).size !== 1) return undefined;
  return states.map((state) => ({
    values: [...readValue(state, 'color').slice(0, 3), readValue(state, 'roughness')[0] ?? 1],
    map: state.textures[0]?.texture ?? null,
    vertexColors: state.code.map.vertexColors,
    twoSided: state.code.map.twoSided,
  }));
}

function isPlain(state: MaterialState | undefined): state is MaterialState {
  if (!state?.ready) return false;
  const { blend, shading, vertex, surface, features, slots } = state.code.map;
  const isStill = state.textures.every(({ external }) => !external);
  const hasColorsAlone = slots.every(([slot, uvSet]) => slot === 'map' && uvSet === 0);
  const isHooked = vertex !== '' || surface !== '';
  return (
    blend === 'opaque' && shading !== 'physical' && features.length === 0 && !isHooked && hasColorsAlone && isStill
  );
}

function sharedKeyOf(state: MaterialState): string {
  const { shading, fog, toneMapped } = state.code.map;
  return `${shading} ${fog} ${toneMapped} ${SHARED_VALUES.map((name) => readValue(state, name))}`;
}

/** Empty for a value that the material lacks. */
function readValue({ code: { layout }, values }: MaterialState, name: BuiltInName): number[] {
  const index = layout.builtIn.indexOf(name);
  const start = (layout.own.length + index) * VALUE_FLOATS;
  return index < 0 ? [] : [...values.subarray(start, start + 3)];
}
