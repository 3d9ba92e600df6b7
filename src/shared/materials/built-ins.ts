/** Parts of three's shaders that it leaves out while their parameter is 0. Each is a static switch. */
export const FEATURES = [
  'alphaTest',
  'anisotropy',
  'clearcoat',
  'diffuseRoughness',
  'dispersion',
  'iridescence',
  'sheen',
  'transmission',
] as const;

export type Feature = (typeof FEATURES)[number];

/** What a shader must have for a built-in parameter or texture slot to matter. */
export type Need = 'nothing' | 'lit' | 'physical' | Feature;

/** The built-in parameters, under three's names and with its defaults. */
export const BUILT_IN_PARAMETERS = {
  color: ['rgba', 'nothing', [1, 1, 1, 1]],
  opacity: ['float', 'nothing', 1],
  depthTest: ['boolean', 'nothing', true],
  depthWrite: ['boolean', 'nothing', true],
  alphaTest: ['float', 'alphaTest', 0.5],
  roughness: ['float', 'lit', 1],
  metalness: ['float', 'lit', 0],
  emissive: ['color', 'lit', [0, 0, 0]],
  emissiveIntensity: ['float', 'lit', 1],
  normalScale: ['float', 'lit', 1],
  bumpScale: ['float', 'lit', 1],
  aoMapIntensity: ['float', 'lit', 1],
  ior: ['float', 'physical', 1.5],
  specularIntensity: ['float', 'physical', 1],
  specularColor: ['color', 'physical', [1, 1, 1]],
  anisotropy: ['float', 'anisotropy', 0],
  anisotropyRotation: ['float', 'anisotropy', 0],
  clearcoat: ['float', 'clearcoat', 0],
  clearcoatRoughness: ['float', 'clearcoat', 0],
  clearcoatNormalScale: ['float', 'clearcoat', 1],
  diffuseRoughness: ['float', 'diffuseRoughness', 0],
  dispersion: ['float', 'dispersion', 0],
  iridescence: ['float', 'iridescence', 0],
  iridescenceIOR: ['float', 'iridescence', 1.3],
  iridescenceThicknessRange: ['vec2', 'iridescence', [100, 400]],
  sheen: ['float', 'sheen', 0],
  sheenColor: ['color', 'sheen', [0, 0, 0]],
  sheenRoughness: ['float', 'sheen', 1],
  transmission: ['float', 'transmission', 0],
  thickness: ['float', 'transmission', 0],
  attenuationColor: ['color', 'transmission', [1, 1, 1]],
  attenuationDistance: ['float', 'transmission', Infinity],
} as const;

export type BuiltInName = keyof typeof BUILT_IN_PARAMETERS;

export const TEXTURE_SLOTS = {
  map: 'nothing',
  alphaMap: 'nothing',
  aoMap: 'lit',
  emissiveMap: 'lit',
  normalMap: 'lit',
  bumpMap: 'lit',
  roughnessMap: 'lit',
  glossinessMap: 'lit',
  metalnessMap: 'lit',
  specularIntensityMap: 'physical',
  specularColorMap: 'physical',
  anisotropyMap: 'anisotropy',
  clearcoatMap: 'clearcoat',
  clearcoatRoughnessMap: 'clearcoat',
  clearcoatNormalMap: 'clearcoat',
  diffuseRoughnessMap: 'diffuseRoughness',
  iridescenceMap: 'iridescence',
  iridescenceThicknessMap: 'iridescence',
  sheenColorMap: 'sheen',
  sheenRoughnessMap: 'sheen',
  transmissionMap: 'transmission',
  thicknessMap: 'transmission',
} as const;

export type TextureSlot = keyof typeof TEXTURE_SLOTS;

/** What decides which of them a shader has. */
interface Shape {
  shading: 'standard' | 'physical' | 'unlit';
  features: readonly Feature[];
}

export function meets({ shading, features }: Shape, need: Need): boolean {
  if (need === 'lit') return shading !== 'unlit';
  if (need === 'physical') return shading === 'physical';
  return need === 'nothing' || features.includes(need);
}

/** The parameters that matter to a shader, in the order in which their values travel. */
export function builtInsOf(shape: Shape): BuiltInName[] {
  const names = Object.keys(BUILT_IN_PARAMETERS) as BuiltInName[];
  return names.filter((name) => meets(shape, BUILT_IN_PARAMETERS[name][1]));
}
