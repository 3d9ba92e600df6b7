// What only lit materials and those of `defineMaterial` need. A game of plain lines and particles does not download it.
import { mapSourceOf } from '../backend/shaders/map-source.js';
import type { ShaderInputs } from '../backend/shaders/shader-inputs.js';
import type { MapSource } from '../backend/shaders/shader-source.js';
import { withExactTime } from './exact-time.js';

export { explainFailure } from '../backend/shaders/compile-error.js';
export { findExcess } from '../backend/shaders/gpu-limits.js';
export { sendShadowsWithLights } from '../backend/shaders/shadow-uniforms.js';
export { applyTextures } from './apply-textures.js';
export { applyLitValues } from './lit-values.js';

export function sourceOf(inputs: ShaderInputs): MapSource {
  const { map, clock } = withExactTime(inputs.map);
  return mapSourceOf({ ...inputs, map }, clock);
}
