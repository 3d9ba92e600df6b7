// 'twinloop/render/extend': the proxies of your own components and particle renderers.
export { type DrawnModel, findModel } from './render-thread/assets/drawn-model.js';
export { QUAD_GLSL, QuadGeometry } from './render-thread/backend/quad-geometry.js';
export { RECORD_TEXTURE_GLSL, RecordTexture, type TexelFormat } from './render-thread/backend/record-texture.js';
export { createSceneDepth, type SceneDepth } from './render-thread/backend/scene-depth.js';
export { PLACE_COPY_GLSL } from './render-thread/copies/copy-factory.js';
export { type PartGroup, PartGroups } from './render-thread/copies/part-groups.js';
export { OBJECT_TYPES } from './render-thread/copies/poser.js';
export {
  blendFor,
  type ProxyContext,
  type ProxyFactory,
  type RenderProxy,
  type SideView,
} from './render-thread/core/proxy.js';
export * from './render-thread/materials/index.js';
export { BatchProxy, type BatchRecords } from './render-thread/particles/batch-proxy.js';
export { DepthSorter } from './render-thread/particles/depth-sorter.js';
export type { EmitterFrames } from './render-thread/particles/emitter-frames.js';
export { PARTICLE_TEXTURE_GLSL, textureUniforms } from './render-thread/particles/particle-texture.js';
export { POINT_GLSL } from './render-thread/particles/point-glsl.js';
export { applyMotion } from './render-thread/scene/motion.js';
export type { RecordRange } from './shared/handoff/transport.js';
export type { HeapViews } from './shared/heap-views.js';
export { defineLayout, type Layout } from './shared/layout.js';
export type { BatchDescription } from './shared/meshes/mesh-records.js';
export { POINT, type SurfaceDescription } from './shared/particles/emitter-batch.js';
export { MOTION, POSE } from './shared/pose.js';
