import type { BuiltInName } from './built-ins.js';
import type { BaseProperties, ShaderMap } from './shader-map.js';
import type { PrecacheProgress, ShaderState, VariantRecipe } from './variant.js';

/** The one command of materials and collections. Its payload is all their values, as floats. */
export const VALUES_OPCODE = 0;

export const WRAPS = ['repeat', 'clamp', 'mirror'] as const;
export const FILTERS = ['linear', 'nearest'] as const;

/** How an image is read. */
export interface TextureView {
  /** `'srgb'` for colours, and `'linear'` for data such as normals and roughness. */
  colorSpace: 'srgb' | 'linear';
  wrapS: (typeof WRAPS)[number];
  wrapT: (typeof WRAPS)[number];
  magFilter: (typeof FILTERS)[number];
  minFilter: (typeof FILTERS)[number];
  mipmaps: (typeof FILTERS)[number] | 'none';
  anisotropy: number;
  /** With `repeat` and `rotation`, transforms the coordinates of a built-in slot as glTF's KHR_texture_transform does. */
  offset: readonly number[];
  repeat: readonly number[];
  rotation: number;
  /** Which of the geometry's coordinates a built-in slot reads, from 0 to 3. */
  uvSet: number;
}

export type ImageDescription =
  | { kind: 'encoded'; pointer: number; bytes: number; flipY: boolean }
  | { kind: 'pixels'; pointer: number; bytes: number; width: number; height: number }
  | { kind: 'external' }
  | { kind: 'view'; of: number };

export interface TextureDescription {
  name: string;
  image: ImageDescription;
  view: TextureView;
}

export interface ShaderMapDescription {
  id: string;
  map: ShaderMap;
  /** Sent so that the renderer need not download the table of them. */
  builtIn: BuiltInName[];
}

/** All that sets one white material with no hooks or textures apart from another. */
export interface PlainProperties extends Omit<BaseProperties, 'vertexColors'> {
  depthTest: boolean;
}

export interface MaterialDescription {
  name: string;
  /** With this it is whole, and no message or values follow. */
  plain?: PlainProperties;
  /** How many shader maps its switches and the quality levels could give. */
  combinations: number;
  factories: readonly string[] | null;
  whilePending: 'wait' | 'fallback';
}

/** The proxies that a material reads from now on. Its values follow. */
export interface MaterialMessage {
  map: number;
  textures: number[];
  collections: number[];
}

/** `flush` has no answer of its own: it only comes after every reply that is due. */
export type ShaderQuestion =
  { ask: 'precache'; recipes: VariantRecipe[]; materials: number[] } | { ask: 'report' } | { ask: 'flush' };

export type ShadersMessage = ShaderQuestion & { request: number };

/** The game keeps these, so that they outlast a renderer. */
export interface CompiledVariant {
  key: string;
  recipe: VariantRecipe;
  /** Whether an object has asked for it, and not only a warm-up. */
  needed: boolean;
}

export type ShadersReply =
  | { started: true }
  | { states: [mapId: string, state: ShaderState | undefined][]; compiled: CompiledVariant[] }
  | { request: number; progress: PrecacheProgress }
  | { request: number; answer: unknown };
