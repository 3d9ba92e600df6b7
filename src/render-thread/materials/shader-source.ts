import type { ShaderMap } from '../../shared/materials/shader-map.js';
import type { GeometryFlag } from '../../shared/materials/variant.js';
import { callHook, declare, hasFinish, type ShaderInputs, surfaceWords, VARYINGS, varyingsOf } from './hook-source.js';

const MAIN = 'void main() {';
const ALPHA_TEST = '#include <alphatest_fragment>';
const FOG = '#include <fog_fragment>';
const PROJECT = '#include <project_vertex>';
/** A warm-up must shade a pixel, because a driver may leave work until then. */
const COVER_SCREEN = /* glsl */ `
if (tlWarmUp) {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/** Adds the same light, but covers only as much as it is bright, so that dim glows do not blacken a page behind. */
const COVER_BY_BRIGHTNESS = /* glsl */ `
float tlPeak = clamp(max(gl_FragColor.r, max(gl_FragColor.g, gl_FragColor.b)), 1e-4, 1.0);
gl_FragColor = vec4(gl_FragColor.rgb / tlPeak, gl_FragColor.a * tlPeak);`;

/**
 * A volume's thickness is in the geometry's own space, and three scales it by the object's matrix alone. A step along
 * each axis, put through the factory, measures the rest. It is as long as the model is large, to stay above rounding.
 */
const MEASURE_SCALE = /* glsl */ `
float tlStep = max(length(tlUnplaced.position), 1.0);
for (int axis = 0; axis < 3; axis++) {
  Vertex stepped = tlUnplaced;
  stepped.position[axis] += tlStep;
  fetchVertex(stepped);
  tlScale[axis] = length(mat3(tlModel) * (stepped.position - tlVertex.position)) / tlStep;
}
// Last, so that the factory's varyings are those of the real vertex.
fetchVertex(tlUnplaced);`;

/** three's own code takes the scale from this matrix, and nothing else. */
const SCALE_THICKNESS =
  '#define modelMatrix mat4(tlScale.x, 0, 0, 0, 0, tlScale.y, 0, 0, 0, 0, tlScale.z, 0, 0, 0, 0, 1)';

/** It is read through three's roughness map, and after a mesh's own roughness is known. */
const APPLY_GLOSSINESS = 'roughnessFactor = 1.0 - (1.0 - roughnessFactor) * texture(roughnessMap, vRoughnessMapUv).a;';

/** Joins a factory and a material to one of three's vertex shaders. */
export function patchVertex(source: string, inputs: ShaderInputs): string {
  const { map, factory, flags } = inputs;
  const has = (flag: GeometryFlag, value: string, otherwise: string) => (flags.includes(flag) ? value : otherwise);
  const declarations = /* glsl */ `
struct Vertex {
  vec3 position; vec3 normal; vec4 tangent; vec2 uv; vec4 color; vec4 particleColor; vec4 dynamic; float random;
  vec3 worldPosition; vec3 worldNormal; vec3 offset; vec2 finish;
};
${has('color', 'attribute vec4 color;', '')}
uniform bool tlWarmUp;
${hasVolume(inputs) ? 'varying vec3 tlScale;' : ''}
vec3 tlWorldNormal(mat4 model, vec3 normal) { return normalize(normal * inverse(mat3(model))); }
${declare(inputs, 'vertex')}`;
  // The hook sees the geometry's own position and normal, so that it means the same under every factory.
  const hook = /* glsl */ `
vec3 tlPlaced = tlVertex.position, tlPlacedNormal = tlVertex.normal;
tlVertex.worldPosition = (tlModel * vec4(tlPlaced, 1.0)).xyz;
tlVertex.worldNormal = tlWorldNormal(tlModel, tlPlacedNormal);
${has('position', 'tlVertex.position = position;', '')} ${has('normal', 'tlVertex.normal = normal;', '')}
${callHook(map, 'vertex')}
tlVertex.position = tlPlaced + inverse(mat3(tlModel)) * tlVertex.offset;
tlVertex.normal = tlPlacedNormal;`;
  // Locals hide the attributes of the same names, so three's own code reads what the factory gave.
  const start = /* glsl */ `
Vertex tlVertex = Vertex(
  ${has('position', 'position', 'vec3(0.0)')}, ${has('normal', 'normal', 'vec3(0.0, 0.0, 1.0)')}, vec4(1.0, 0.0, 0.0, 1.0),
  ${has('position', 'uv', 'vec2(0.0)')}, ${has('color', 'color', 'vec4(1.0)')},
  vec4(1.0), vec4(0.0), 0.0, vec3(0.0), vec3(0.0), vec3(0.0), vec2(1.0)
);
#ifdef USE_TANGENT
tlVertex.tangent = tangent;
#endif
Vertex tlUnplaced = tlVertex;
fetchVertex(tlVertex);
mat4 tlModel = modelMatrix${has('instanceMatrix', ' * instanceMatrix', '')};
${hasVolume(inputs) ? MEASURE_SCALE : ''}
mat4 tlModelView = modelViewMatrix${has('instanceMatrix', ' * instanceMatrix', '')};
${map.vertex && hook}
vec3 position = tlVertex.position, normal = tlVertex.normal;
vec4 tangent = tlVertex.tangent;
vec2 uv = tlVertex.uv;
tlTint = tlVertex.particleColor${map.vertexColors ? ' * tlVertex.color' : ''};
${hasFinish(inputs) ? 'tlFinish = tlVertex.finish;' : ''}
${varyingsOf(map)
  .map((name) => `tl_${name} = ${VARYINGS[name][1]};`)
  .join('\n')}
gl_PointSize = 1.0;`;
  return source
    .replace(MAIN, () => `${declarations}\n${MAIN}${start}`)
    .replace(/}\s*$/, `${COVER_SCREEN}\n}`)
    .replace(PROJECT, factory.projects ? '$&\ngl_Position = projectVertex(mvPosition);' : '$&');
}

/** Joins them to the fragment shader. The alpha test moves behind the hook, which may change the opacity. */
export function patchFragment(source: string, inputs: ShaderInputs): string {
  const { map, factory, pass } = inputs;
  const lit = map.shading !== 'unlit';
  const glossy = map.slots.some(([slot]) => slot === 'glossinessMap');
  const declarations = /* glsl */ `
struct Surface {
  vec3 color; float opacity; vec3 emissive; float roughness; float metalness; vec3 normal;
  vec2 uv; vec3 worldPosition; vec3 viewDirection; vec4 vertexColor; vec4 particleColor; vec4 dynamic; float random;
};
uniform vec4 tlShadowColor;
${hasVolume(inputs) ? 'varying vec3 tlScale;' : ''}
${declare(inputs, 'surface')}`;
  const surface = /* glsl */ `
diffuseColor *= tlTint${pass !== 'color' && map.blend === 'masked' ? ' * tlShadowColor' : ''};
${hasFinish(inputs) ? 'roughnessFactor *= tlFinish.x; metalnessFactor *= tlFinish.y;' : ''}
${glossy ? APPLY_GLOSSINESS : ''}
${map.surface && surfaceHook(map, lit)}
${factory.fragment && 'coverFragment(diffuseColor);'}
${ALPHA_TEST}`;
  return source
    .replace(ALPHA_TEST, lit ? '' : surface)
    .replace('#include <emissivemap_fragment>', `$&${surface}`)
    .replace('#include <roughnessmap_fragment>', glossy ? 'float roughnessFactor = roughness;' : '$&')
    .replace(
      '#include <transmission_fragment>',
      hasVolume(inputs) ? `${SCALE_THICKNESS}\n$&\n#undef modelMatrix` : '$&',
    )
    .replace(FOG, fogFor(map) + (map.blend === 'additive' ? COVER_BY_BRIGHTNESS : ''))
    .replace(MAIN, () => `${declarations}\n${MAIN}`);
}

/** Geometry with no positions, such as a sprite's, has no space of its own to scale. */
function hasVolume({ map, flags }: ShaderInputs): boolean {
  return map.features.includes('transmission') && flags.includes('position');
}

function surfaceHook(map: ShaderMap, lit: boolean): string {
  const varyings = varyingsOf(map);
  const normal = lit && surfaceWords(map).has('normal');
  const toEye = 'isOrthographic ? transpose(mat3(viewMatrix))[2] : normalize(tl_viewDirection)';
  return [
    'Surface tlSurface;',
    'tlSurface.color = diffuseColor.rgb; tlSurface.opacity = diffuseColor.a;',
    `tlSurface.emissive = ${lit ? 'totalEmissiveRadiance' : 'vec3(0.0)'};`,
    `tlSurface.roughness = ${lit ? 'roughnessFactor' : '1.0'}; tlSurface.metalness = ${lit ? 'metalnessFactor' : '0.0'};`,
    ...varyings.map((name) => `tlSurface.${name} = tl_${name};`),
    varyings.includes('viewDirection') && `tlSurface.viewDirection = ${toEye};`,
    varyings.includes('normal') && 'tlSurface.normal = normalize(gl_FrontFacing ? tl_normal : -tl_normal);',
    normal && 'tlSurface.normal = normal * mat3(viewMatrix);',
    callHook(map, 'surface'),
    `diffuseColor = vec4(tlSurface.color${lit ? '' : ' + tlSurface.emissive'}, tlSurface.opacity);`,
    lit && 'totalEmissiveRadiance = tlSurface.emissive;',
    lit && 'roughnessFactor = tlSurface.roughness; metalnessFactor = tlSurface.metalness;',
    normal && 'normal = normalize(mat3(viewMatrix) * tlSurface.normal);',
  ]
    .filter(Boolean)
    .join('\n');
}

/** three mixes in the fog's colour, which would make light that is added to the picture glow with it. */
function fogFor({ blend }: ShaderMap): string {
  if (blend !== 'additive' && blend !== 'premultiplied') return FOG;
  const fogged = blend === 'additive' ? 'vec3(0.0)' : 'fogColor * gl_FragColor.a';
  return `vec3 tlClear = gl_FragColor.rgb;\n${FOG}\n#ifdef USE_FOG\ngl_FragColor.rgb = mix(tlClear, ${fogged}, fogFactor);\n#endif`;
}
