import type { IUniform } from 'three';
import type { TextureProxy } from '../materials/index.js';
import type { ProxyContext } from '../proxy.js';

export const PARTICLE_TEXTURE_GLSL = /* glsl */ `
uniform sampler2D particleMap;
uniform bool textured;
`;

/** The uniforms of a flat particle's own texture, which multiplies whatever its material gives. */
export function textureUniforms(context: ProxyContext, id: number | undefined): Record<string, IUniform> {
  const image = id === undefined ? undefined : context.find<TextureProxy>(id);
  const particleMap = {
    get value() {
      return image?.texture ?? null;
    },
  };
  return { particleMap, textured: { value: image !== undefined } };
}
