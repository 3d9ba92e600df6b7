import {
  CubeDepthTexture,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  RedFormat,
  WebGLCubeRenderTarget,
  WebGLRenderTarget,
} from 'three';

/**
 * The map that three would make for a filtered shadow, with a quarter of its colour buffer. Only the depth is read,
 * but three has no target without colour, and clears and stores it in each frame.
 */
export function createShadowMap(width: number, height: number, isCube: boolean): WebGLRenderTarget {
  const options = { format: RedFormat };
  const map = isCube ? new WebGLCubeRenderTarget(width, options) : new WebGLRenderTarget(width, height, options);
  const depth = isCube ? new CubeDepthTexture(width) : new DepthTexture(width, height);
  depth.compareFunction = LessEqualCompare;
  depth.minFilter = depth.magFilter = LinearFilter;
  map.depthTexture = depth as DepthTexture;
  return map;
}
