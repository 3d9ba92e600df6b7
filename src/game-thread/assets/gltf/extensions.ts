import { assetError } from '../download.js';
import type { GltfFile } from './gltf-file.js';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
export const MESHOPT_KHR = 'KHR_meshopt_compression';
export const INSTANCING = 'EXT_mesh_gpu_instancing';
export const LOD = 'MSFT_lod';
export const TEXTURE_TRANSFORM = 'KHR_texture_transform';
/** Those that give a texture another image, the best first. */
export const IMAGE_FORMATS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif'];

const MATERIALS =
  /^KHR_materials_(anisotropy|clearcoat|dispersion|emissive_strength|ior|iridescence|pbrSpecularGlossiness|sheen|specular|transmission|unlit|variants|volume)$/;
// A model's geometry is whole without its lights, so a file that requires them still loads.
const OTHERS = [
  DRACO,
  MESHOPT,
  MESHOPT_KHR,
  INSTANCING,
  LOD,
  TEXTURE_TRANSFORM,
  'KHR_mesh_quantization',
  'KHR_lights_punctual',
];

export function checkExtensions({ json, name }: GltfFile): void {
  const isKnown = (one: string) => MATERIALS.test(one) || OTHERS.includes(one) || IMAGE_FORMATS.includes(one);
  const unknown = (json.extensionsRequired ?? []).filter((extension) => !isKnown(extension));
  if (unknown.length === 0) return;
  const fault = `requires ${unknown.join(', ')}, which Twinloop does not support. Export it without that.`;
  throw assetError(name, fault, 'ASSET_UNSUPPORTED');
}
