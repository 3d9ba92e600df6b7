import { listNames } from '../../../shared/check.js';
import { assetError } from '../asset-error.js';
import type { GltfFile } from './gltf-file.js';
import { EXTENSIONS, SPECULAR_GLOSSINESS, UNLIT } from './material-fields.js';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
export const MESHOPT_KHR = 'KHR_meshopt_compression';
export const INSTANCING = 'EXT_mesh_gpu_instancing';
export const LOD = 'MSFT_lod';
export const LIGHTS = 'KHR_lights_punctual';
export const POINTER = 'KHR_animation_pointer';
export const TEXTURE_TRANSFORM = 'KHR_texture_transform';
export const VARIANTS = 'KHR_materials_variants';
export const VISIBILITY = 'KHR_node_visibility';
/** Those that give a texture another image, the best first. */
export const IMAGE_FORMATS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif'];

/** Their readers report what they leave out. */
const READ = new Set([
  ...[DRACO, MESHOPT, MESHOPT_KHR, INSTANCING, LOD, LIGHTS, POINTER, TEXTURE_TRANSFORM, VARIANTS, VISIBILITY],
  ...[...IMAGE_FORMATS, ...Object.keys(EXTENSIONS), SPECULAR_GLOSSINESS, UNLIT, 'KHR_mesh_quantization'],
]);
/** Metadata, sound, physics and hints for other programs: the picture is the same without them. */
const UNSEEN =
  /xmp|metadata|_features$|audio|physics|collision|implicit_shapes|_(select|hover)ability$|ngon|manifold|^MSFT_(texture_dds|packing)/;

export const isLost = (extension: string) => !READ.has(extension) && !UNSEEN.test(extension);

/** Refuses a file that requires what is not supported, and reports what is optional and may change the picture. */
export function checkExtensions(file: GltfFile): void {
  const required = (file.json.extensionsRequired ?? []).filter(isLost);
  if (required.length > 0) {
    const fault = `requires ${listNames(required, String)}, which Twinloop does not support. Export it without that.`;
    throw assetError(file.name, fault, 'ASSET_UNSUPPORTED');
  }
  const lost = [...extensionsIn(file.json)].filter(isLost);
  if (lost.length > 0) file.leaveOut(listNames(lost, String));
}

/** `extensionsUsed` may name more than a file uses, or fewer. */
function extensionsIn(json: object): Set<string> {
  const names = new Set<string>();
  const pending = [json as Record<string, unknown>];
  for (let owner = pending.pop(); owner; owner = pending.pop()) {
    for (const name in owner.extensions as object) names.add(name);
    for (const value of Object.values(owner)) {
      if (typeof value === 'object' && value && value !== owner.extras) pending.push(value as typeof owner);
    }
  }
  return names;
}
