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
export const UNLIT = 'KHR_materials_unlit';
export const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';
export const DIFFUSE: Fields = { color: ['diffuseFactor'], map: ['diffuseTexture'] };
export const GLOSSY: Fields = {
  specularColor: ['specularFactor', [1, 1, 1]],
  specularColorMap: ['specularGlossinessTexture'],
  glossinessMap: ['specularGlossinessTexture'],
};
export const EXTENSIONS: Record<string, Fields> = {
  EXT_materials_bump: { bumpScale: ['bumpFactor'], bumpMap: ['bumpTexture'] },
  KHR_materials_diffuse_roughness: {
    diffuseRoughness: ['diffuseRoughnessFactor'],
    diffuseRoughnessMap: ['diffuseRoughnessTexture'],
  },
  KHR_materials_emissive_strength: { emissiveIntensity: ['emissiveStrength'] },
  KHR_materials_ior: { ior: ['ior', 1.5] },
  KHR_materials_dispersion: { dispersion: ['dispersion'] },
  KHR_materials_transmission: { transmission: ['transmissionFactor'], transmissionMap: ['transmissionTexture'] },
  KHR_materials_anisotropy: {
    anisotropy: ['anisotropyStrength'],
    anisotropyRotation: ['anisotropyRotation'],
    anisotropyMap: ['anisotropyTexture'],
  },
  KHR_materials_clearcoat: {
    clearcoat: ['clearcoatFactor'],
    clearcoatMap: ['clearcoatTexture'],
    clearcoatRoughness: ['clearcoatRoughnessFactor'],
    clearcoatRoughnessMap: ['clearcoatRoughnessTexture'],
    clearcoatNormalMap: ['clearcoatNormalTexture'],
    clearcoatNormalScale: ['clearcoatNormalTexture.scale'],
  },
  KHR_materials_iridescence: {
    iridescence: ['iridescenceFactor'],
    iridescenceMap: ['iridescenceTexture'],
    iridescenceIOR: ['iridescenceIor'],
    iridescenceThicknessMap: ['iridescenceThicknessTexture'],
  },
  KHR_materials_sheen: {
    sheenColor: ['sheenColorFactor', [0, 0, 0]],
    sheenColorMap: ['sheenColorTexture'],
    sheenRoughness: ['sheenRoughnessFactor', 0],
    sheenRoughnessMap: ['sheenRoughnessTexture'],
  },
  KHR_materials_specular: {
    specularIntensity: ['specularFactor', 1],
    specularIntensityMap: ['specularTexture'],
    specularColor: ['specularColorFactor'],
    specularColorMap: ['specularColorTexture'],
  },
  KHR_materials_volume: {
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
