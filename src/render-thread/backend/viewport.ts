import { type Camera, type Vector2, Vector4, type WebGLRenderer } from 'three';

const viewport = new Vector4();

/** The size in pixels of what a draw that is under way goes to, which may be only a part of its target. */
export function readViewportSize(renderer: WebGLRenderer, camera: Camera, target: Vector2): Vector2 {
  // Each camera of an ArrayCamera has its own.
  const { width, height } = camera.viewport ?? renderer.getCurrentViewport(viewport);
  return target.set(width, height);
}
