import type { BufferGeometry, Camera, Material, Object3D, Scene, WebGLRenderer } from 'three';

/**
 * Draws `object` again, straight after each of three's draws, for as long as `advance` returns true. Its callback before
 * a draw runs each time, and the one after only once. That costs less than further objects, which three would cull and
 * sort in every pass. Call it once the object has its callbacks.
 */
export function repeatDraw(object: Object3D, advance: () => boolean): void {
  const { onAfterRender, onAfterShadow } = object;
  const draw = (
    renderer: WebGLRenderer,
    camera: Camera,
    scene: Scene | null,
    geometry: BufferGeometry,
    material: Material,
  ) => renderer.renderBufferDirect(camera, scene as Scene, geometry, material, object, null as never);
  object.onAfterRender = (renderer, scene, camera, geometry, material, group) => {
    while (advance()) {
      object.onBeforeRender(renderer, scene, camera, geometry, material, group);
      draw(renderer, camera, scene, geometry, material);
    }
    onAfterRender.call(object, renderer, scene, camera, geometry, material, group);
  };
  object.onAfterShadow = (renderer, self, camera, shadowCamera, geometry, material, group) => {
    while (advance()) {
      object.onBeforeShadow(renderer, self, camera, shadowCamera, geometry, material, group);
      draw(renderer, shadowCamera, null, geometry, material);
    }
    onAfterShadow.call(object, renderer, self, camera, shadowCamera, geometry, material, group);
  };
}
