import type { Color, Material, MeshPhysicalMaterial } from 'three';
import { BUILT_IN_PARAMETERS } from '../../shared/materials/built-ins.js';
import type { MaterialState } from './material-state.js';
import { LEAST } from './three-material.js';

/**
 * Writes the built-in values of a lit material. `normalSign` turns over the green channel of normal maps.
 * It runs before each draw, so the values that all lit materials have are written by name, and not in a loop.
 */
export function applyLitValues(material: Material, { code, values }: MaterialState, normalSign: number): void {
  const target = material as MeshPhysicalMaterial;
  const { offsets, map, layout } = code;
  target.roughness = values[offsets.roughness];
  target.metalness = values[offsets.metalness];
  target.emissive.fromArray(values, offsets.emissive);
  target.emissiveIntensity = values[offsets.emissiveIntensity];
  target.normalScale.set(values[offsets.normalScale], values[offsets.normalScale] * normalSign);
  target.bumpScale = values[offsets.bumpScale];
  target.aoMapIntensity = values[offsets.aoMapIntensity];
  if (map.shading !== 'physical') return;
  const loose = material as unknown as Record<string, unknown>;
  for (let index = layout.builtIn.indexOf('ior'); index < layout.builtIn.length; index++) {
    const name = layout.builtIn[index];
    const value = values[offsets[name]];
    const [type, need] = BUILT_IN_PARAMETERS[name];
    if (type === 'color') (target[name] as Color).fromArray(values, offsets[name]);
    else if (name === 'clearcoatNormalScale') target[name].set(value, value * normalSign);
    else if (name === 'iridescenceThicknessRange') {
      loose.iridescenceThicknessMinimum = value;
      loose.iridescenceThicknessMaximum = values[offsets[name] + 1];
    } else loose[name] = name === need ? Math.max(value, LEAST) : value;
  }
}
