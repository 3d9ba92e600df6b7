import type { BuiltInName, Feature, TextureSlot } from './built-ins.js';

export { QUALITIES, type Quality } from './quality.js';

export const SHADINGS = ['standard', 'physical', 'unlit'] as const;
export const BLENDS = ['opaque', 'masked', 'transparent', 'additive', 'premultiplied'] as const;
/** `depth` draws the shadows of directional and spot lights, and `distance` those of point lights. */
export const PASSES = ['color', 'depth', 'distance'] as const;
export const GLSL_TYPES = ['float', 'vec2', 'vec3', 'vec4', 'sampler2D'] as const;

export type Shading = (typeof SHADINGS)[number];
export type Blend = (typeof BLENDS)[number];
export type Pass = (typeof PASSES)[number];
export type GlslType = (typeof GLSL_TYPES)[number];
export type Declaration = [name: string, type: GlslType];

export interface BaseProperties {
  shading: Shading;
  blend: Blend;
  twoSided: boolean;
  /** Whether the scene's fog applies. */
  fog: boolean;
  toneMapped: boolean;
  /** Whether the geometry's colours multiply the surface's. Hooks can read them either way. */
  vertexColors: boolean;
}

/** All that a material's compiled code depends on, and nothing else. Its `contentId` is the shader map id. */
export interface ShaderMap extends BaseProperties {
  features: Feature[];
  slots: [slot: TextureSlot, uvSet: number][];
  parameters: Declaration[];
  collections: [name: string, parameters: Declaration[]][];
  /** Static switches as 0 or 1, and the quality level. */
  defines: [name: string, value: number][];
  /** Shared functions, each after those that it calls. */
  functions: { name: string; glsl: string; inVertex: boolean; inSurface: boolean }[];
  vertex: string;
  surface: string;
}

/** Unlit and opaque, with no textures and no hooks. */
export const PLAIN_MAP: ShaderMap = {
  shading: 'unlit',
  blend: 'opaque',
  twoSided: false,
  fog: false,
  toneMapped: false,
  vertexColors: false,
  features: [],
  slots: [],
  parameters: [],
  collections: [],
  defines: [],
  functions: [],
  vertex: '',
  surface: '',
};

/** Every value takes this many floats, so that a block of them is a `vec4` array as it stands. */
export const VALUE_FLOATS = 4;

/** The order in which a material's values and textures travel. Its own parameters come before the built-in ones. */
export interface ValueLayout {
  own: string[];
  builtIn: BuiltInName[];
  textures: string[];
}

export function layoutOf(map: ShaderMap, builtIn: BuiltInName[]): ValueLayout {
  const own = (samplers: boolean) =>
    map.parameters.filter(([, type]) => (type === 'sampler2D') === samplers).map(([name]) => name);
  return {
    own: own(false),
    builtIn,
    textures: [...map.slots.map(([slot]) => slot), ...own(true)],
  };
}

export function isBlended(blend: Blend): boolean {
  return blend !== 'opaque' && blend !== 'masked';
}

/** Whether the order in which back and front faces are drawn shows. */
export function isTwoSidedBlend({ twoSided, blend }: ShaderMap): boolean {
  return twoSided && (blend === 'transparent' || blend === 'premultiplied');
}

export function withoutComments(glsl: string): string {
  return glsl.replace(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, ' ');
}

/** The identifiers of some GLSL. */
export function wordsOf(glsl: string): Set<string> {
  return new Set(withoutComments(glsl).match(/\w+/g));
}
