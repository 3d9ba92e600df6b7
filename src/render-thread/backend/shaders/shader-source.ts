import { isTwoSidedBlend, type ShaderMap } from '../../../shared/materials/shader-map.js';
import type { GeometryFlag } from '../../../shared/materials/variant.js';
import { hasFinish, numberedPart, type ShaderInputs } from './shader-inputs.js';
import { splice } from './splice.js';

/** What a map adds to the GLSL of a plain material. */
export interface MapSource {
  /** Each has the factory's code in it. */
  vertexDeclarations: string;
  fragmentDeclarations: string;
  /** Statements for after the factory's, and for once the vertex is final. */
  vertex: string;
  varyings: string;
  surface: string;
  /** Replacements for three's fragment chunks, in which `$&` is the chunk. */
  chunks: Record<string, string>;
}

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

/** Joins a factory and a material to one of three's vertex shaders. */
export function patchVertex(source: string, inputs: ShaderInputs, own?: MapSource): string {
  const { map, factory, flags } = inputs;
  const has = (flag: GeometryFlag, value: string, otherwise: string) => (flags.includes(flag) ? value : otherwise);
  const declarations = /* glsl */ `
struct Vertex {
  vec3 position; vec3 normal; vec4 tangent; vec2 uv; vec4 color; vec4 particleColor; vec4 dynamic; float random;
  vec3 worldPosition; vec3 worldNormal; vec3 offset; vec2 finish;
};
${has('color', 'attribute vec4 color;', '')}
uniform bool tlWarmUp;
${declareShared(inputs)}
${own?.vertexDeclarations ?? numberedPart(inputs, 2)}`;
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
${own?.vertex ?? ''}
vec3 position = tlVertex.position, normal = tlVertex.normal;
vec4 tangent = tlVertex.tangent;
vec2 uv = tlVertex.uv;
tlTint = tlVertex.particleColor${map.vertexColors ? ' * tlVertex.color' : ''};
${hasFinish(inputs) ? 'tlFinish = tlVertex.finish;' : ''}
${own?.varyings ?? ''}
gl_PointSize = 1.0;`;
  let patched = splice(source, /}\s*$/, `${COVER_SCREEN}\n}`);
  if (factory.projects) patched = splice(patched, PROJECT, '$&\ngl_Position = projectVertex(mvPosition);');
  return splice(patched, MAIN, () => `${declarations}\n${MAIN}${start}`);
}

/** Joins them to the fragment shader. The alpha test moves behind the hook, which may change the opacity. */
export function patchFragment(source: string, inputs: ShaderInputs, own?: MapSource): string {
  const { map, factory, pass } = inputs;
  const lit = map.shading !== 'unlit';
  const declarations = /* glsl */ `
struct Surface {
  vec3 color; float opacity; vec3 emissive; float roughness; float metalness; vec3 normal;
  vec2 uv; vec3 worldPosition; vec3 viewDirection; vec4 vertexColor; vec4 particleColor; vec4 dynamic; float random;
};
uniform vec4 tlShadowColor;
${declareShared(inputs)}
${own?.fragmentDeclarations ?? numberedPart(inputs, 3)}`;
  const surface = /* glsl */ `
diffuseColor *= tlTint${pass !== 'color' && map.blend === 'masked' ? ' * tlShadowColor' : ''};
${hasFinish(inputs) ? 'roughnessFactor *= tlFinish.x; metalnessFactor *= tlFinish.y;' : ''}
${factory.fragment.includes('tintFragment') ? 'tintFragment(diffuseColor);' : ''}
${own?.surface ?? ''}
${factory.fragment && 'coverFragment(diffuseColor);'}
${ALPHA_TEST}`;
  let patched = splice(source, ALPHA_TEST, lit ? '' : surface);
  if (lit) patched = splice(patched, '#include <emissivemap_fragment>', `$&${surface}`);
  if (pass === 'color')
    patched = splice(patched, FOG, fogFor(map) + (map.blend === 'additive' ? COVER_BY_BRIGHTNESS : ''));
  for (const [chunk, glsl] of Object.entries(own?.chunks ?? {})) patched = splice(patched, `#include <${chunk}>`, glsl);
  return splice(patched, MAIN, () => `${declarations}\n${MAIN}`);
}

function declareShared(inputs: ShaderInputs): string {
  return /* glsl */ `
${inputs.pass === 'color' ? '' : '#define SHADOW_PASS'}
${inputs.pass === 'color' && isTwoSidedBlend(inputs.map) ? '#define TWO_SIDED_BLEND' : ''}
uniform float time;
varying vec4 tlTint;
${hasFinish(inputs) ? 'varying vec2 tlFinish;' : ''}`;
}

/** three mixes in the fog's colour, which would make light that is added to the picture glow with it. */
function fogFor({ blend }: ShaderMap): string {
  if (blend !== 'additive' && blend !== 'premultiplied') return FOG;
  const fogged = blend === 'additive' ? 'vec3(0.0)' : 'fogColor * gl_FragColor.a';
  return `vec3 tlClear = gl_FragColor.rgb;\n${FOG}\n#ifdef USE_FOG\ngl_FragColor.rgb = mix(tlClear, ${fogged}, fogFactor);\n#endif`;
}
