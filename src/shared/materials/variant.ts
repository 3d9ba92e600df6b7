import type { Pass, ShaderMap } from './shader-map.js';

/** The part of a vertex factory that becomes code. */
export interface FactorySource {
  /** What materials call it in their `factories`, and reports show. Several factories may share a name. */
  name: string;
  /** Defines `void fetchVertex(inout Vertex vertex)`. */
  vertex: string;
  /**
   * Defines `void coverFragment(inout vec4 color)`, which has the last word on a fragment's colour and alpha. It may also
   * define `void tintFragment(inout vec4 color)`, which runs before the material's surface hook.
   */
  fragment?: string;
  /** Whether `fetchVertex` supplies normals for geometry that has none. */
  normals?: boolean;
  /** Whether `vertex` also defines `vec4 projectVertex(vec4 viewPosition)`, which gives the clip-space position. */
  projects?: boolean;
}

export const GEOMETRY_FLAGS = ['position', 'normal', 'tangent', 'color', 'instanceMatrix', 'instanceColor'] as const;

export type GeometryFlag = (typeof GEOMETRY_FLAGS)[number];

export interface GeometryTraits {
  /** What the code depends on. */
  flags: GeometryFlag[];
  /** What drivers specialise a program on at its first draw. `type` is the WebGL constant. */
  attributes: { name: string; size: number; type: number; normalized: boolean; integer: boolean }[];
}

/** What three keys a program on, besides its material and geometry. */
export const SCENE_FIELDS = [
  'directionalLights',
  'pointLights',
  'spotLights',
  'sunLights',
  'hemisphereLights',
  'rectAreaLights',
  'directionalShadows',
  'pointShadows',
  'spotShadows',
  'sunShadows',
  // The width of the prefiltered environment map, or 0.
  'environment',
  // 1 is linear, and 2 exponential.
  'fog',
  'toneMapping',
  // 1 when drawing into a render target.
  'offscreen',
  'clippingPlanes',
] as const;

export type SceneState = Record<(typeof SCENE_FIELDS)[number], number>;

/** All that it takes to build one program again, with none of the objects that first needed it. */
export interface VariantRecipe {
  material: string;
  map: ShaderMap;
  factory: FactorySource;
  pass: Pass;
  geometry: GeometryTraits;
  /** Only the fields that can matter to this map and pass. */
  scene: Partial<SceneState>;
}

export type ShaderState = 'queued' | 'compiling' | 'ready' | 'failed';

/** What asked for a variant: the stored cache, `precache`, an object that then waited, or a draw that could not. */
export type VariantOrigin = 'store' | 'precache' | 'object' | 'draw';

export interface VariantReport {
  /** The shader map id. A shadow pass has a map of its own, which many materials may share. */
  map: string;
  factory: string;
  pass: Pass;
  state: ShaderState;
  origin: VariantOrigin;
  used: boolean;
  /** Time that the render thread spent on it, its warm-up draw included. */
  compileMs: number;
  /** From the request until it was ready. */
  waitMs: number;
  /** Why it was compiled during play. Absent if it was not. */
  lateCause?: string;
}

export interface MaterialReport {
  name: string;
  /** Switch combinations, by quality levels, by the vertex factories that the app has met, by passes. */
  possible: number;
  /** Those left by the combinations and quality in use, and by each factory's predicate. */
  kept: number;
  compiled: number;
  used: number;
  compileMs: number;
  variants: VariantReport[];
}

export interface ShaderReport {
  /** Whether the browser compiles in the background. */
  parallel: boolean;
  materials: MaterialReport[];
}

export interface PrecacheProgress {
  /** Variants that are ready or have failed. */
  done: number;
  failed: number;
  total: number;
}
