import type { IUniform } from 'three';
import type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
import type { TextureProxy } from '../materials/index.js';
import type { ProxyContext } from '../proxy.js';

export const PARTICLE_TEXTURE_GLSL = /* glsl */ `
uniform sampler2D particleMap;
uniform bool textured;
uniform float softness;

// The opacity at a distance from the middle, where 1 is the edge.
float edgeFade(float distance) {
  return softness < 0.0 ? 1.0 : 1.0 - smoothstep(1.0 - max(softness, min(fwidth(distance), 1.0)), 1.0, distance);
}
`;

/** The uniforms of a flat particle's edge and of its own texture, which multiply whatever its material gives. */
export function textureUniforms(
  context: ProxyContext,
  { texture: id, softness = -1 }: SurfaceDescription,
): Record<string, IUniform> {
  const image = id === undefined ? undefined : context.find<TextureProxy>(id);
  const particleMap = {
    get value() {
      return image?.texture ?? null;
    },
  };
  return { particleMap, textured: { value: image !== undefined }, softness: { value: softness } };
}
