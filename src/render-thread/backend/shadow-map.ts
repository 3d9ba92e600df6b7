import {
  CubeDepthTexture,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  RedFormat,
  UnsignedIntType,
  UnsignedShortType,
  WebGLCubeRenderTarget,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { SlotKind } from '../../shared/render-settings.js';
import { glOf, keepingTarget } from './renderer-access.js';

/**
 * The map that three would make for a filtered shadow, less what is never read. three has no target without colour,
 * and would clear and store that in each frame. A sun's depth is linear, so 16 bits are finer than its texels.
 */
export function createShadowMap(
  renderer: WebGLRenderer,
  kind: SlotKind,
  width: number,
  height: number,
): WebGLRenderTarget {
  const options = { format: RedFormat };
  const isCube = kind === 'point';
  const map = isCube ? new WebGLCubeRenderTarget(width, options) : new WebGLRenderTarget(width, height, options);
  const type = kind === 'directional' ? UnsignedShortType : UnsignedIntType;
  const depth = isCube ? new CubeDepthTexture(width, type) : new DepthTexture(width, height, type);
  depth.compareFunction = LessEqualCompare;
  depth.minFilter = depth.magFilter = LinearFilter;
  map.depthTexture = depth as DepthTexture;
  // three attaches a cube's colour again whenever it binds a face.
  if (isCube) return map;
  keepingTarget(renderer, () => {
    const gl = glOf(renderer);
    renderer.setRenderTarget(map);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
  });
  return map;
}
