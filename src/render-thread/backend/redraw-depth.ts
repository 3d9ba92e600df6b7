import type { BufferGeometry, Camera, Object3D, Scene, WebGLRenderer } from 'three';
import { glOf, sceneOf } from './renderer-access.js';

/**
 * Draws again, into `framebuffer`, all that has written depth in this render before `next`. three is not told of the
 * framebuffer, so it keeps the canvas's viewport and programs.
 */
export function redrawDepth(renderer: WebGLRenderer, camera: Camera, next: Object3D, framebuffer: WebGLFramebuffer) {
  const gl = glOf(renderer);
  const { state } = renderer;
  const scene = sceneOf(next) as Scene;
  const { opaque, transmissive, transparent } = renderer.renderLists.get(scene, 0);
  state.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.drawBuffers([gl.NONE]);
  state.buffers.depth.setMask(true);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  for (const items of [opaque, transmissive, transparent]) {
    for (const { object, geometry, material, group } of items) {
      if (object === next) return;
      if (!material.depthWrite || !object.layers.test(camera.layers)) continue;
      const draw = [camera, geometry as BufferGeometry, material, group as never] as const;
      object.onBeforeRender(renderer, scene, ...draw);
      // A mirror has drawn its own view by now, and bound the canvas again.
      state.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      renderer.renderBufferDirect(camera, scene, draw[1], material, object, draw[3]);
      object.onAfterRender(renderer, scene, ...draw);
    }
  }
}
