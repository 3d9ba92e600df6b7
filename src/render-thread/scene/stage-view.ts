import { OrthographicCamera, PerspectiveCamera } from 'three';

/** The two cameras of a canvas, of which one is in use. */
export class StageView {
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();
  camera: PerspectiveCamera | OrthographicCamera = this.perspective;

  /** `extent` is the field of view in degrees, or the height in metres. */
  setLens(orthographic: boolean, extent: number, near: number, far: number): void {
    this.camera = orthographic ? this.orthographic : this.perspective;
    if (orthographic) this.orthographic.top = extent / 2;
    else this.perspective.fov = extent;
    this.camera.near = near;
    this.camera.far = far;
    this.setAspect(this.perspective.aspect);
  }

  setAspect(aspect: number): void {
    const { orthographic } = this;
    this.perspective.aspect = aspect;
    orthographic.bottom = -orthographic.top;
    orthographic.right = orthographic.top * aspect;
    orthographic.left = -orthographic.right;
    this.camera.updateProjectionMatrix();
  }
}
