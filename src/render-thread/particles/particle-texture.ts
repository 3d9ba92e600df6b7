import type { IUniform } from 'three';
import type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
import type { ProxyContext } from '../core/proxy.js';
import type { TextureProxy } from '../materials/index.js';

export const PARTICLE_TEXTURE_GLSL = /* glsl */ `
uniform sampler2D particleMap;
uniform bool textured;
uniform float softness;
uniform bool additive;
uniform bool premultiplied;

void fadeBy(inout vec4 color, float share) {
  color.a *= share;
#ifndef EARLY_OUTPUT
  if (premultiplied) color.rgb *= share;
#endif
}

// Fades a colour by its distance from the middle, where 1 is the edge.
void fadeToEdge(inout vec4 color, float distance) {
  if (softness >= 0.0) fadeBy(color, 1.0 - smoothstep(1.0 - max(softness, min(fwidth(distance), 1.0)), 1.0, distance));
#ifndef EARLY_OUTPUT
  if (!additive) return;
  // The canvas clamps a colour before it is blended, so brightness past 1 moves into whatever room the alpha has.
  float boost = max(min(max3(color.rgb), 1.0 / max(color.a, 1e-4)), 1.0);
  color *= vec4(vec3(1.0 / boost), boost);
#endif
}
`;

/** The uniforms of a flat particle's edge and of its own texture, which multiply whatever its material gives. */
export function textureUniforms(
  context: ProxyContext,
  { texture: id, softness = -1, blend }: SurfaceDescription,
): Record<string, IUniform> {
  const image = id === undefined ? undefined : context.find<TextureProxy>(id);
  const particleMap = {
    get value() {
      return image?.texture ?? null;
    },
  };
  return {
    particleMap,
    textured: { value: image !== undefined },
    softness: { value: softness },
    additive: { value: blend === 'additive' },
    premultiplied: { value: blend === 'premultiplied' },
  };
}
