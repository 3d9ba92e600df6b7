export type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
export * from '../kernels/expression/packing.js';
export {
  booleanProperty,
  type Configured,
  choiceProperty,
  configure,
  customProperty,
  type Editable,
  numberProperty,
  type Property,
  type Schema,
  type Settings,
} from '../values/schema.js';
export type { Births, SpawnSpan } from './effect/module.js';
export type { Column } from './effect/particle-columns.js';
export { colorProperty, floatProperty, pointProperty, vec3Property, vec4Property } from './effect/properties.js';
export { type IntUniform, intUniform } from './effect/uniforms.js';
export type { BatchMember } from './renderers/batch-member.js';
export { type BatchOptions, joinBatch } from './renderers/emitter-batch.js';
export { describeModel, type ModelSettings, modelKey, modelSchema } from './renderers/model-settings.js';
export { type Point, pointOf, pointWords } from './renderers/point-record.js';
export {
  describeSurface,
  materialProperty,
  type SurfaceSettings,
  surfaceKey,
  surfaceSchema,
} from './renderers/surface.js';
export {
  defineParticleRenderer,
  type ParticleRendererDefinition,
  type ParticleRendererInstance,
  type Remark,
  type RenderedEmitter,
} from './runtime/renderer.js';
