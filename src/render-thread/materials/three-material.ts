import {
  AdditiveBlending,
  type Color,
  CustomBlending,
  DoubleSide,
  FrontSide,
  type Material,
  MeshBasicMaterial,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  OneFactor,
  type Side,
} from 'three';
import { BUILT_IN_PARAMETERS } from '../../shared/materials/built-ins.js';
import { isBlended, type Pass, type ShaderMap, VALUE_FLOATS } from '../../shared/materials/shader-map.js';
import type { MaterialState } from './material-state.js';

/** three drops a feature whose parameter is 0, which would need another program. */
const LEAST = 1e-6;

export function createThreeMaterial(map: ShaderMap, pass: Pass, shadowSide: Side): Material {
  const types = {
    standard: MeshStandardMaterial,
    physical: MeshPhysicalMaterial,
    unlit: MeshBasicMaterial,
    depth: MeshDepthMaterial,
    distance: MeshDistanceMaterial,
  };
  const material = new types[pass === 'color' ? map.shading : pass]();
  material.shadowSide = map.twoSided ? DoubleSide : shadowSide;
  material.side = map.twoSided || pass !== 'color' ? material.shadowSide : FrontSide;
  if (pass === 'color') {
    Object.assign(material, { fog: map.fog, toneMapped: map.toneMapped, transparent: isBlended(map.blend) });
    material.forceSinglePass = true;
    if (map.blend === 'additive') material.blending = AdditiveBlending;
    if (map.blend === 'premultiplied') Object.assign(material, { blending: CustomBlending, blendSrc: OneFactor });
  }
  return material;
}

/** Writes a state's built-in values. `normalSign` turns over the green channel of normal maps. */
export function applyBuiltIns(material: Material, { code, values }: MaterialState, normalSign: number): void {
  const target = material as MeshPhysicalMaterial;
  const loose = material as unknown as Record<string, unknown>;
  const { own, builtIn } = code.layout;
  let offset = own.length * VALUE_FLOATS;
  const alpha = values[offset + 3];
  for (const name of builtIn) {
    const value = values[offset];
    const [type, need] = BUILT_IN_PARAMETERS[name];
    if (type === 'color' || type === 'rgba') (target[name] as Color).fromArray(values, offset);
    else if (type === 'boolean') loose[name] = value !== 0;
    else if (name === 'opacity') target.opacity = value * alpha;
    else if (name === 'normalScale' || name === 'clearcoatNormalScale') target[name].set(value, value * normalSign);
    else if (name === 'iridescenceThicknessRange') {
      loose.iridescenceThicknessMinimum = value;
      loose.iridescenceThicknessMaximum = values[offset + 1];
    } else loose[name] = name === need ? Math.max(value, LEAST) : value;
    offset += VALUE_FLOATS;
  }
}

/** Writes the few that a masked material's shadow needs: `color` gets its colour and opacity. */
export function applyMask(material: Material, { code, values }: MaterialState, color: Float32Array): void {
  const { own, builtIn } = code.layout;
  const start = own.length * VALUE_FLOATS;
  for (let channel = 0; channel < 4; channel++) color[channel] = values[start + channel];
  color[3] *= values[start + builtIn.indexOf('opacity') * VALUE_FLOATS];
  material.alphaTest = Math.max(values[start + builtIn.indexOf('alphaTest') * VALUE_FLOATS], LEAST);
}
