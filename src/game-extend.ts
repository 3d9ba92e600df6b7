// 'twinloop/game/extend': the game thread's half of a component or a particle renderer of your own.

// Brings in the members that the built-in features add to `link.world`.
export type {} from './game.js';
export { type ModelResource, useModel } from './game-thread/assets/model-resource.js';
export type { ComponentLink } from './game-thread/core/component-link.js';
export type { SnapshotChannel } from './game-thread/core/handoff/snapshot-channel.js';
export type { StageName } from './game-thread/core/loop/stage.js';
export type { MaterialResource } from './game-thread/materials/material-resource.js';
export type { TextureResource } from './game-thread/materials/texture.js';
export { checkMaterial, useMaterial, useTexture } from './game-thread/materials/use.js';
export * from './game-thread/particles/extend.js';
export type { RayQuery } from './game-thread/raycast/ray-query.js';
export { addRayTarget, type RayTarget } from './game-thread/raycast/ray-targets.js';
export { type PlacedModel, raycastModel } from './game-thread/raycast/raycast-model.js';
export { toRgba } from './game-thread/values/color.js';
export type { ModelPose } from './shared/assets/pose-vertices.js';
export type { NumberRule } from './shared/check.js';
export type { HeapViews } from './shared/heap-views.js';
export { defineLayout, type Layout } from './shared/layout.js';
export type { BatchDescription } from './shared/meshes/mesh-records.js';
export { MOTION, POSE } from './shared/pose.js';
export type { RenderSettings } from './shared/render-settings.js';
