import {
  AdditiveBlending,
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
import { isBlended, type Pass, type ShaderMap } from '../../shared/materials/shader-map.js';
import type { MaterialState } from './material-state.js';

/** three drops a feature whose parameter is 0, which would need another program. */
export const LEAST = 1e-6;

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

/** Writes the built-in values that every material has. */
export function applyBasics(material: Material, { code: { offsets }, values }: MaterialState): void {
  (material as MeshBasicMaterial).color.fromArray(values, offsets.color);
  material.opacity = values[offsets.opacity] * values[offsets.color + 3];
  material.depthTest = values[offsets.depthTest] !== 0;
  material.depthWrite = values[offsets.depthWrite] !== 0;
  if (offsets.alphaTest) material.alphaTest = Math.max(values[offsets.alphaTest], LEAST);
}

/** Writes the few that a masked material's shadow needs: `color` gets its colour and opacity. */
export function applyMask(material: Material, { code: { offsets }, values }: MaterialState, color: Float32Array): void {
  for (let channel = 0; channel < 4; channel++) color[channel] = values[offsets.color + channel];
  color[3] *= values[offsets.opacity];
  material.alphaTest = Math.max(values[offsets.alphaTest], LEAST);
}
