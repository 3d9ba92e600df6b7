import { CubeTexture, type Light, MathUtils, type Texture } from 'three';
import type { Pass, ShaderMap } from '../../../shared/materials/shader-map.js';
import { SCENE_FIELDS, type SceneState } from '../../../shared/materials/variant.js';
import type { Stage } from '../../core/proxy.js';
import { sceneOf } from '../renderer-access.js';

/** three's `isPointLight` and the like, and the names of their counts. */
export const LIGHT_KINDS = {
  isDirectionalLight: ['directionalLights', 'directionalShadows'],
  isPointLight: ['pointLights', 'pointShadows'],
  isSpotLight: ['spotLights', 'spotShadows'],
  isSunLight: ['sunLights', 'sunShadows'],
  isHemisphereLight: ['hemisphereLights'],
  isRectAreaLight: ['rectAreaLights'],
} as const;

type Image = { width: number; image?: Image };

/** The width of the prefiltered environments of our own, and the least that three makes. */
export const ENVIRONMENT_SIZE = 256;
/** three prefilters an environment down to this width. */
const LAST_MIP_SIZE = 8;

export function emptyScene(): SceneState {
  return Object.fromEntries(SCENE_FIELDS.map((field) => [field, 0])) as SceneState;
}

/** What three would key a program on, if it drew the stage's scene now. */
export function readScene({ renderer, root, camera }: Stage, offscreen: boolean): SceneState {
  const scene = sceneOf(root);
  const state = emptyScene();
  scene.traverseVisible((object) => {
    if (!(object as Light).isLight || !object.layers.test(camera.layers)) return;
    for (const [kind, [lights, shadows]] of Object.entries(LIGHT_KINDS)) {
      if (!(kind in object)) continue;
      state[lights]++;
      if (shadows && object.castShadow) state[shadows]++;
    }
  });
  state.environment = scene.environment?.image ? prefilteredSize(scene.environment) : 0;
  state.fog = scene.fog ? ('isFogExp2' in scene.fog ? 2 : 1) : 0;
  state.toneMapping = offscreen ? 0 : renderer.toneMapping;
  state.offscreen = Number(offscreen);
  state.clippingPlanes = renderer.clippingPlanes.length;
  return state;
}

/** Drops what cannot change the code of a map in a pass. */
export function normalizeScene(state: SceneState, map: ShaderMap, pass: Pass): Partial<SceneState> {
  if (pass !== 'color') return {};
  const { fog, toneMapping, offscreen, clippingPlanes, ...lighting } = state;
  return {
    ...(map.shading !== 'unlit' && lighting),
    ...(map.fog && { fog }),
    ...(map.toneMapped && { toneMapping }),
    offscreen,
    clippingPlanes,
  };
}

export function sceneKey(state: Partial<SceneState>): string {
  return SCENE_FIELDS.map((field) => state[field]).join();
}

/** Whether any light draws a pass. */
export function drawsPass(state: SceneState, pass: Pass): boolean {
  if (pass === 'distance') return state.pointShadows > 0;
  return pass === 'color' || state.directionalShadows + state.spotShadows + state.sunShadows > 0;
}

/** It has the shape of a prefiltered environment, on whose sizes three keys a program, and is never uploaded. */
export function createEmptyEnvironment(size: number): Texture {
  const mipmaps = [];
  for (let width = size; width >= LAST_MIP_SIZE; width /= 2) mipmaps.push({ width, height: width });
  return Object.assign(new CubeTexture(Array(6).fill(mipmaps[0])), { mipmaps, isPMREMTexture: true });
}

/** The width of the map that three makes of an environment. */
function prefilteredSize(environment: Texture): number {
  if ((environment as { isPMREMTexture?: boolean }).isPMREMTexture) return (environment.mipmaps[0] as Image).width;
  const image = environment.image as Image | Image[];
  const width = Array.isArray(image) ? (image[0]?.image ?? image[0])?.width : image.width / 4;
  return Math.max(ENVIRONMENT_SIZE, MathUtils.floorPowerOfTwo(width || 1));
}
