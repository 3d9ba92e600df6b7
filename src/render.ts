export { type AttachedApp, type AttachOptions, attach } from './attach.js';
export type { RenderStage } from './render-thread/canvas-stage.js';
export type { Frame, ProxyRegistry } from './render-thread/core/proxy.js';
export type { Host } from './render-thread/guest/guest-stage.js';
export { defineRenderer, type RendererDefinition, type RendererOptions } from './render-thread/render-host.js';
export { type ErrorCode, TwinloopError } from './shared/errors.js';
export type { Viewport } from './shared/input.js';
