// Tone mapping, sRGB and fog are most of a soft sprite's fragment shader. Where only alpha varies, they can go by vertex.
import { LinearToneMapping, NoToneMapping, SRGBColorSpace, type WebGLProgramParametersWithUniforms } from 'three';
import type { ShaderInputs } from './shader-inputs.js';
import { splice } from './splice.js';

/** In a factory's fragment code, it promises one colour and one depth for a whole primitive, of which only alpha fades. */
export const CONSTANT_COLOR = '#define CONSTANT_COLOR';

const DECLARATIONS = /* glsl */ `
uniform vec3 diffuse, fogColor;
uniform float opacity, toneMappingExposure, fogNear, fogFar, fogDensity;
varying vec2 tlAdded;
$&`;

/** Added light has its colour scaled to a peak of 1, as `fadeToEdge` and the cover by brightness would have it. */
const ADDED_VERTEX = /* glsl */ `
float tlPeak = tlBoost > 1.0 ? 1.0 : clamp(max3(tlColor), 1e-4, 1.0), tlExcess = max(tlTint.a * tlBoost, 1.01);
tlAdded = vec2(tlClear * tlPeak, (pow(tlExcess, 0.41666) - 1.0) / (sqrt(tlExcess) - 1.0));
tlTint = vec4(tlColor / tlPeak, tlTint.a * tlBoost);`;

/**
 * Where its alpha is then above 1, the excess goes back into the colour. sRGB is a power, so that is one factor for all
 * channels. A root that is exact at both ends stands in for the power.
 */
const ADDED_FRAGMENT = /* glsl */ `
gl_FragColor = vec4(
  min((gl_FragColor.rgb + 0.055) * mix(1.0, sqrt(max(gl_FragColor.a, 1.0)), tlAdded.y) - 0.055, 1.0),
  min(gl_FragColor.a, 1.0) * tlAdded.x);`;

/** Moves the output's stages to the vertex shader, if the picture is then the same. It defines `EARLY_OUTPUT` if so. */
export function outputEarly(parameters: WebGLProgramParametersWithUniforms, { map, factory }: ShaderInputs): void {
  const { toneMapping, outputColorSpace } = parameters;
  const adds = map.blend === 'additive';
  const exposes = toneMapping === LinearToneMapping;
  const isPlain =
    map.shading === 'unlit' && !map.vertex && !map.surface && map.slots.length + map.features.length === 0;
  if (!factory.fragment.includes(CONSTANT_COLOR) || !isPlain || !(adds || map.blend === 'transparent')) return;
  if (outputColorSpace !== SRGBColorSpace || !(exposes || toneMapping === NoToneMapping)) return;
  const vertex = /* glsl */ `
tlTint *= vec4(diffuse, opacity);
float tlBoost = ${adds ? 'max(max3(tlTint.rgb), 1.0)' : '1.0'};
vec3 tlColor = tlTint.rgb / tlBoost${exposes ? ' * toneMappingExposure' : ''};
tlColor = mix(tlColor * 12.92, pow(tlColor, vec3(0.41666)) * 1.055 - 0.055, step(0.0031308, tlColor));
float tlClear = 1.0;
#ifdef FOG_EXP2
tlClear = exp(-fogDensity * fogDensity * mvPosition.z * mvPosition.z);
#elif defined(USE_FOG)
tlClear -= smoothstep(fogNear, fogFar, -mvPosition.z);
#endif
${adds ? ADDED_VERTEX : `tlTint.rgb = mix(fogColor, ${exposes ? 'min(tlColor, 1.0)' : 'tlColor'}, tlClear);`}
}`;
  parameters.vertexShader = splice(splice(parameters.vertexShader, /}\s*$/, vertex), 'void main', DECLARATIONS);
  parameters.fragmentShader = `#define EARLY_OUTPUT\nvarying vec2 tlAdded;\n${splice(
    splice(parameters.fragmentShader, 'diffuseColor *= tlTint', 'diffuseColor = tlTint'),
    /#include <tonemapping_fragment>.*?(?=#include <premultiplied_alpha_fragment>)/s,
    adds ? `${ADDED_FRAGMENT}\n` : '',
  )}`;
}
