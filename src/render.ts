export * from './render-thread/materials/index.js';
export {
  blendFor,
  type Frame,
  type ProxyContext,
  type ProxyFactory,
  type ProxyRegistry,
  type RenderProxy,
} from './render-thread/proxy.js';
export { defineRenderer, type RendererOptions } from './render-thread/render-host.js';
export { applyMotion } from './render-thread/scene/motion.js';
export { type ErrorCode, TwinloopError } from './shared/errors.js';
export type { RecordRange } from './shared/handoff/transport.js';
export { defineLayout } from './shared/layout.js';
export { MOTION } from './shared/pose.js';
