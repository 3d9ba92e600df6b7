/** For each option, where a glTF material keeps it, and what it is if the file leaves it out. */
export type Fields = Record<string, [path: string, standard?: unknown]>;

export const BASE: Fields = { color: ['baseColorFactor'], map: ['baseColorTexture'] };
export const METAL: Fields = {
  metalness: ['metallicFactor', 1],
  roughness: ['roughnessFactor', 1],
  metalnessMap: ['metallicRoughnessTexture'],
  roughnessMap: ['metallicRoughnessTexture'],
};
export const LIT: Fields = {
  emissive: ['emissiveFactor'],
  emissiveMap: ['emissiveTexture'],
  normalMap: ['normalTexture'],
  normalScale: ['normalTexture.scale'],
  aoMap: ['occlusionTexture'],
  aoMapIntensity: ['occlusionTexture.strength'],
};
/** By the name that follows `KHR_materials_`. */
export const EXTENSIONS: Record<string, Fields> = {
  emissive_strength: { emissiveIntensity: ['emissiveStrength'] },
  ior: { ior: ['ior', 1.5] },
  dispersion: { dispersion: ['dispersion'] },
  transmission: { transmission: ['transmissionFactor'], transmissionMap: ['transmissionTexture'] },
  anisotropy: {
    anisotropy: ['anisotropyStrength'],
    anisotropyRotation: ['anisotropyRotation'],
    anisotropyMap: ['anisotropyTexture'],
  },
  clearcoat: {
    clearcoat: ['clearcoatFactor'],
    clearcoatMap: ['clearcoatTexture'],
    clearcoatRoughness: ['clearcoatRoughnessFactor'],
    clearcoatRoughnessMap: ['clearcoatRoughnessTexture'],
    clearcoatNormalMap: ['clearcoatNormalTexture'],
    clearcoatNormalScale: ['clearcoatNormalTexture.scale'],
  },
  iridescence: {
    iridescence: ['iridescenceFactor'],
    iridescenceMap: ['iridescenceTexture'],
    iridescenceIOR: ['iridescenceIor'],
    iridescenceThicknessMap: ['iridescenceThicknessTexture'],
  },
  sheen: {
    sheenColor: ['sheenColorFactor', [0, 0, 0]],
    sheenColorMap: ['sheenColorTexture'],
    sheenRoughness: ['sheenRoughnessFactor', 0],
    sheenRoughnessMap: ['sheenRoughnessTexture'],
  },
  specular: {
    specularIntensity: ['specularFactor', 1],
    specularIntensityMap: ['specularTexture'],
    specularColor: ['specularColorFactor'],
    specularColorMap: ['specularColorTexture'],
  },
  volume: {
    thickness: ['thicknessFactor'],
    thicknessMap: ['thicknessTexture'],
    attenuationColor: ['attenuationColor'],
    attenuationDistance: ['attenuationDistance'],
  },
};
export const SRGB_MAPS = ['map', 'emissiveMap', 'sheenColorMap', 'specularColorMap'];
export const WRAPS: Record<number, string> = { 33071: 'clamp', 33648: 'mirror' };
export const MIN_FILTERS: Record<number, [minFilter: string, mipmaps: string]> = {
  9728: ['nearest', 'none'],
  9729: ['linear', 'none'],
  9984: ['nearest', 'nearest'],
  9985: ['linear', 'nearest'],
  9986: ['nearest', 'linear'],
};
