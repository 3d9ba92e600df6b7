import {
  type Light,
  type LightShadow,
  type Matrix4,
  PCFShadowMap,
  type PerspectiveCamera,
  PointLight,
  ShaderChunk,
  type Vector4,
  type WebGLRenderer,
} from 'three';
import { SunLightShadow } from 'three/addons/lights/SunLightShadow.js';
import type { SlotCounts } from '../../../shared/render-settings.js';
import { createShadowMap } from '../shadow-map.js';
import { lightLoop, shareIdleSlots, UNROLLED_LIGHTS } from './light-loop.js';
import { splice } from './splice.js';

type Caster = Light & { shadow: LightShadow };
type Patch = [chunk: keyof typeof ShaderChunk, find: RegExp, replacement: string];

/** A branch on a uniform is the same for all pixels, so an absent environment costs one test. */
const SKIP_NO_ENVIRONMENT: Patch = [
  'envmap_physical_pars_fragment',
  /#ifdef ENVMAP_TYPE_PMREM/g,
  '$&\nif ( envMapIntensity == 0.0 ) return vec3( 0.0 );',
];

/** A shadow's five samples turn by one angle, so one sine and cosine serve them all. The rest is constant. */
const SHARE_ROTATION: Patch[] = [
  ['shadowmap_pars_fragment', /goldenAngle \+ phi;/, 'goldenAngle;'],
  [
    'shadowmap_pars_fragment',
    /vec2\( cos\( theta \), sin\( theta \) \) \* r/,
    'mat2( cos( phi ), sin( phi ), - sin( phi ), cos( phi ) ) * ( $& )',
  ],
];

/** A float holds a place 1,000 km out to 6 cm, and a place relative to the camera far better. */
const SHADOWS_FROM_VIEW_SPACE: Patch[] = [['shadowmap_vertex', /\bworldPosition\b/g, 'vec4( mvPosition.xyz, 1.0 )']];

/**
 * No bias in metres suits both a near texel and a far one, so `normalBias` counts texels. It follows the pixel's
 * normal, because a vertex's is missing under flat shading, and points the wrong way on a back face.
 */
const BIAS_IN_TEXELS: Patch[] = [
  // A factory may move a pixel's surface off its triangle. Otherwise the compiler folds this away.
  ['shadowmap_pars_fragment', /^/, '#define SURFACE_SHIFT\nvec3 tlSurfaceShift = vec3( 0.0 );\n'],
  ['shadowmap_pars_fragment', /float getSunShadow\(/, 'vec3 sunShadowNormal;\n$&'],
  [
    'lights_fragment_begin',
    /IncidentLight directLight;/,
    '$&\n#if defined( USE_SHADOWMAP ) && NUM_SUN_LIGHT_SHADOWS > 0\nsunShadowNormal = nonPerturbedNormal;\n#endif',
  ],
  ['shadowmap_vertex', /(point|spot)LightShadows\[ i \]\.shadowNormalBias/g, '0.0'],
  [
    'shadowmap_pars_fragment',
    /varying vec4 vPointShadowCoord/,
    'uniform mat4 pointShadowMatrix[ NUM_POINT_LIGHT_SHADOWS ];\n$&',
  ],
  [
    'lights_fragment_begin',
    /vPointShadowCoord\[ i \]/,
    `$& + pointShadowMatrix[ i ] * ${offsetAlongNormal('point', '1.0')}`,
  ],
  [
    'shadowmap_pars_fragment',
    /varying vec4 vSpotLightCoord/,
    'uniform mat4 spotLightMatrix[ NUM_SPOT_LIGHT_COORDS ];\n$&',
  ],
  [
    'lights_fragment_begin',
    /(?<=shadowRadius, )vSpotLightCoord\[ i \]/,
    `$& + spotLightMatrix[ i ] * ${offsetAlongNormal('spot', 'tan( acos( max( spotLight.coneCos, 0.17 ) ) )')}`,
  ],
];

/**
 * Reads the one cascade that holds a pixel, and goes round again only where the two blend. three's loop over both is
 * twice the code, all of which a software renderer runs.
 */
const SUN_CASCADES = /* glsl */ `
bool isFar = viewDepth >= sunShadowCascade[cascadeOffset + 1].x;
if (viewDepth < sunShadowCascade[cascadeOffset + 1].y) while (true) {
  vec4 cascade = isFar ? sunShadowCascade[cascadeOffset + 1] : sunShadowCascade[cascadeOffset];
  mat4 toMap = isFar ? sunShadowMatrix[cascadeOffset + 1] : sunShadowMatrix[cascadeOffset];
  vec3 place = vSunShadowWorldPosition.xyz + tlSurfaceShift + sunShadowNormal * cascade.w;
  float cascadeShadow = getShadow(shadowMap, sunLightShadow.shadowMapSize, sunLightShadow.shadowIntensity,
    sunLightShadow.shadowBias, sunLightShadow.shadowRadius, vec4((toMap * vec4(place, 1.0)).xyz, 1.0));
  shadow = mix(cascadeShadow, shadow, smoothstep(cascade.z, cascade.y, viewDepth));
  if (!isFar || viewDepth >= sunShadowCascade[cascadeOffset].y) break;
  isFar = false;
}
`;

const ONE_CASCADE: Patch = [
  'shadowmap_pars_fragment',
  /for \( int i = SUN_LIGHT_CASCADES - 1;[\s\S]*?(?=return shadow;)/,
  SUN_CASCADES,
];

/** Changes three's lighting for all materials in this thread. Call it once, in a worker that is ours alone. */
export function patchLighting(renderer: WebGLRenderer, slots: SlotCounts): void {
  const { shadowMap } = renderer;
  const patches: Patch[] = [
    SKIP_NO_ENVIRONMENT,
    ...SHARE_ROTATION,
    ...SHADOWS_FROM_VIEW_SPACE,
    ...BIAS_IN_TEXELS,
    ONE_CASCADE,
    ['lights_pars_begin', /uniform bool receiveShadow;/, '$&\nuniform ivec3 tlIdleSlots;'],
    // Last, because it copies the look-ups of shadows.
    ['lights_fragment_begin', UNROLLED_LIGHTS, lightLoop(slots)],
  ];
  for (const [chunk, find, replacement] of patches) ShaderChunk[chunk] = splice(ShaderChunk[chunk], find, replacement);
  shareIdleSlots();
  const drawShadows = shadowMap.render;
  shadowMap.render = (lights, scene, camera) => {
    if (shadowMap.type === PCFShadowMap) for (const light of lights as Caster[]) provideMap(renderer, light);
    drawShadows.call(shadowMap, lights, scene, camera);
    // The matrices are new, and start from the world. Here, in doubles, they are made to start from the view.
    for (const { shadow } of lights as Caster[]) {
      if (!shadow.autoUpdate) continue;
      if (shadow instanceof SunLightShadow) finishCascades(shadow, camera.matrixWorld);
      else shadow.matrix.multiply(camera.matrixWorld);
    }
  };
}

/** Also gives each cascade its bias in metres, in the one value of its uniform that three leaves free. */
function finishCascades(shadow: SunLightShadow, viewToWorld: Matrix4): void {
  const cascades = (shadow as unknown as { _cascadeData: Vector4[] })._cascadeData;
  for (let index = 0; index < cascades.length; index++) {
    const { elements } = shadow.getMatrix(index).multiply(viewToWorld);
    const texelsPerMetre = shadow.mapSize.y * Math.hypot(elements[1], elements[5], elements[9]);
    cascades[index].w = shadow.normalBias / texelsPerMetre;
  }
}

/** Does what three does for a light's first shadow, with a lighter map. */
function provideMap(renderer: WebGLRenderer, light: Caster): void {
  const { shadow } = light;
  if (shadow.map) return;
  const { x, y } = shadow.mapSize.clone().multiply(shadow.getFrameExtents());
  const kind = shadow instanceof SunLightShadow ? 'directional' : light instanceof PointLight ? 'point' : 'spot';
  shadow.map = createShadowMap(renderer, kind, x, y);
  (shadow.camera as PerspectiveCamera).updateProjectionMatrix();
}

/** GLSL for a step of `normalBias` texels off the surface. `slope` is the tangent of half the map's angle. */
function offsetAlongNormal(kind: string, slope: string): string {
  const texel = `2.0 * ${slope} * distance( ${kind}Light.position, geometryPosition ) / ${kind}LightShadow.shadowMapSize.x`;
  return `vec4( tlSurfaceShift + nonPerturbedNormal * ${texel} * ${kind}LightShadow.shadowNormalBias, 0.0 )`;
}
