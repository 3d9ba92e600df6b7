// One loop over the lights that shine, in place of three's copy of the lighting code for each light in the scene.
import { ShaderLib, UniformsLib } from 'three';
import type { SlotCounts } from '../../../shared/render-settings.js';

/** three's word for each kind of slot. */
type Kind = 'sun' | 'point' | 'spot';

/** How many of the last directional, point and spot slots are dark. Every lit material in this thread reads it. */
export const IDLE_SLOTS = new Int32Array(3);

/** A shader that defines this keeps three's own code. */
export const UNROLLED = 'TL_UNROLLED_LIGHTS';

/** three's code for point, spot and sun lights. The groups are its look-ups of their shadows. */
export const UNROLLED_LIGHTS =
  /#if \( NUM_POINT_LIGHTS > 0 \) && defined\( RE_Direct \)[\s\S]*?(getPointShadow\(.*) : 1\.0;[\s\S]*?(getShadow\( spot.*) : 1\.0;[\s\S]*?(getSunShadow\(.*) : 1\.0;[\s\S]*?(?=#if \( NUM_DIR_LIGHTS > 0 \))/;

/** three clones a material's uniforms from these tables, and shares a typed array. */
export function shareIdleSlots(): void {
  const tables: object[] = [UniformsLib.lights, ...Object.values(ShaderLib).map(({ uniforms }) => uniforms)];
  for (const table of tables) if ('pointLights' in table) Object.assign(table, { tlIdleSlots: { value: IDLE_SLOTS } });
}

/** The replacement for `UNROLLED_LIGHTS`. A spot light with a map, which only a user's can be, needs three's code. */
export function lightLoop(slots: SlotCounts): string {
  // A user's own light may come after an idle slot, and then none is skipped.
  const count = (total: string, ours: number, idle: string) => `${total} - (${total} == ${ours} ? ${idle} : 0)`;
  return /* glsl */ `
#if defined( ${UNROLLED} ) || NUM_SPOT_LIGHT_MAPS > 0
$&
#elif defined( RE_Direct ) && NUM_SUN_LIGHTS + NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS > 0
${lookUpShadows('point', '$1')}
${lookUpShadows('spot', '$2')}
${lookUpShadows('sun', '$3')}
int tlSunsEnd = ${count('NUM_SUN_LIGHTS', slots.directional, 'tlIdleSlots.x')};
int tlPointsEnd = tlSunsEnd + ${count('NUM_POINT_LIGHTS', slots.point, 'tlIdleSlots.y')};
int tlSpotsEnd = tlPointsEnd + ${count('NUM_SPOT_LIGHTS', slots.spot, 'tlIdleSlots.z')};
int tlLight = 0;
// The test comes last, because a software renderer runs the body once more for a test that fails before it.
if (tlSpotsEnd > 0) do {
  directLight = IncidentLight(vec3(0.0), geometryNormal, false);
  ${readLight('sun', '0', 'tlSunsEnd', 'getSunLightInfo(sunLights[tlSlot], directLight)')}
  ${readLight('point', 'tlSunsEnd', 'tlPointsEnd', 'getPointLightInfo(pointLights[tlSlot], geometryPosition, directLight)')}
  ${readLight('spot', 'tlPointsEnd', 'tlSpotsEnd', 'getSpotLightInfo(spotLights[tlSlot], geometryPosition, directLight)')}
  RE_Direct(directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight);
} while (++tlLight < tlSpotsEnd);
#endif
`;
}

/** Before the loop, because GLSL cannot pick a sampler by a variable. */
function lookUpShadows(kind: Kind, lookUp: string): string {
  const type = kind[0].toUpperCase() + kind.slice(1);
  return /* glsl */ `
${ifShadows(kind)}
float tl${type}Shadows[${shadowCount(kind)}];
${type}Light ${kind}Light;
${type}LightShadow ${kind}LightShadow;
${forEachShadow(
  kind,
  `${kind}Light = ${kind}Lights[ i ];
${kind}LightShadow = ${kind}LightShadows[ i ];
tl${type}Shadows[ i ] = receiveShadow && ${kind}LightShadow.shadowIntensity > 0.0 ? ${lookUp} : 1.0;`,
)}
#endif`;
}

function readLight(kind: Kind, start: string, end: string, read: string): string {
  const type = kind[0].toUpperCase() + kind.slice(1);
  return /* glsl */ `
#if NUM_${kind.toUpperCase()}_LIGHTS > 0
if (tlLight >= ${start} && tlLight < ${end}) {
  int tlSlot = tlLight - ${start};
  ${read};
  ${ifShadows(kind)}
  ${forEachShadow(kind, `if (tlSlot == UNROLLED_LOOP_INDEX) directLight.color *= tl${type}Shadows[ i ];`)}
  #endif
}
#endif`;
}

const shadowCount = (kind: Kind) => `NUM_${kind.toUpperCase()}_LIGHT_SHADOWS`;

function ifShadows(kind: Kind): string {
  const supported = kind === 'point' ? ' && !defined( SHADOWMAP_TYPE_VSM )' : '';
  return `#if defined( USE_SHADOWMAP ) && ${shadowCount(kind)} > 0${supported}`;
}

function forEachShadow(kind: Kind, body: string): string {
  return `#pragma unroll_loop_start\nfor ( int i = 0; i < ${shadowCount(kind)}; i ++ ) {\n${body}\n}\n#pragma unroll_loop_end`;
}
