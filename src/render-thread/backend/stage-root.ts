import { type Camera, Group, LOD, type Scene, type WebGLRenderer } from 'three';

/** What stands for a world in a scene, and what it learns of how the scene's owner draws it. */
export class StageRoot {
  /** three tells a LOD of each camera that draws it, at the cost of no draw and no program. */
  readonly object = new LOD();
  /** The parent of every proxy's objects. */
  readonly content = new Group();
  /** Whether the stage's camera last drew into a render target, as under post-processing. */
  offscreen = false;
  /** Called as the stage's camera draws. */
  onDraw: (() => void) | undefined;

  constructor(stage: { readonly renderer: WebGLRenderer; readonly scene: Scene; readonly camera: Camera }) {
    const { object, content } = this;
    object.name = 'twinloop';
    content.matrixAutoUpdate = false;
    object.add(content);
    object.update = (camera) => {
      // Our shaders place the vertices, so another material would draw nonsense.
      content.visible = !stage.scene.overrideMaterial;
      if (!content.visible || camera !== stage.camera) return;
      this.offscreen = stage.renderer.getRenderTarget() !== null;
      this.onDraw?.();
    };
    // For the same reason a Raycaster stops here.
    object.raycast = () => false;
  }
}
