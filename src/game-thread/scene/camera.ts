import { CAMERA_PROXY, CAMERA_RECORD } from '../../shared/camera.js';
import { checkNumber, POSITIVE } from '../../shared/check.js';
import type { ComponentLink } from '../component-link.js';
import type { SnapshotChannel } from '../handoff/snapshot-channel.js';
import { SceneComponent } from './scene-component.js';

const RECORD_BYTES = CAMERA_RECORD.stride * 8;

/** The perspective camera that the world is seen through. Its aspect follows the canvas. */
export class Camera extends SceneComponent {
  readonly proxy = CAMERA_PROXY;
  private readonly lens = { fov: 50, near: 0.1, far: 2000 };
  private channel!: SnapshotChannel;

  constructor() {
    super();
    this.position.set(0, 0, 5);
  }

  /** The vertical field of view, in degrees as in three.js. */
  get fov(): number {
    return this.lens.fov;
  }

  set fov(degrees: number) {
    this.lens.fov = checkNumber('camera.fov', degrees, { above: 0, max: 179 });
    this.markChanged();
  }

  get near(): number {
    return this.lens.near;
  }

  set near(metres: number) {
    this.lens.near = checkNumber('camera.near', metres, POSITIVE);
    this.markChanged();
  }

  get far(): number {
    return this.lens.far;
  }

  set far(metres: number) {
    this.lens.far = checkNumber('camera.far', metres, POSITIVE);
    this.markChanged();
  }

  protected override get facesBackward(): boolean {
    return true;
  }

  override onAdd(link: ComponentLink): void {
    this.channel = link.openChannel('the camera');
  }

  override publish({ heap }: ComponentLink): void {
    const record = this.channel.begin(RECORD_BYTES) / 8;
    this.writeMotion(heap.f64, record + CAMERA_RECORD.motion);
    heap.f64[record + CAMERA_RECORD.fov] = this.lens.fov;
    heap.f64[record + CAMERA_RECORD.near] = this.lens.near;
    heap.f64[record + CAMERA_RECORD.far] = this.lens.far;
    this.channel.commit(RECORD_BYTES);
  }
}
