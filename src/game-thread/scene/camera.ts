import { MathUtils, Quaternion, Ray, Vector3 } from 'three';
import { CAMERA_PROXY, CAMERA_RECORD } from '../../shared/camera.js';
import { checkChoice, checkNumber, invalid, POSITIVE } from '../../shared/check.js';
import { HOST_VIEW } from '../../shared/host-view.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { readVector, type VectorLike } from '../values/vector.js';
import { SceneComponent } from './scene-component.js';

const PROJECTIONS = ['perspective', 'orthographic'] as const;
const RECORD_BYTES = CAMERA_RECORD.stride * 8;
const SQUARE = { width: 1, height: 1 };
const eye = new Vector3();
const turn = new Quaternion();
const coordinates = [0, 0, 0];

export type Projection = (typeof PROJECTIONS)[number];

/**
 * The camera that the world is seen through. Its aspect follows the canvas, and it ignores scale.
 * In an attached world it follows the host's camera.
 */
export class Camera extends SceneComponent {
  readonly proxy: string = CAMERA_PROXY;
  private readonly lens = { projection: 'perspective' as Projection, fov: 50, height: 10, near: 0.1, far: 2000 };
  private readonly published = { projection: this.lens.projection, extent: 0, teleports: -1 };
  /** A host's picture may have any aspect, and may be off centre. */
  private readonly picture = { aspect: 0, shiftX: 0, shiftY: 0 };
  private readonly hostView = new Float64Array(HOST_VIEW.stride);
  private channel!: SnapshotChannel;

  /** @internal */
  constructor() {
    super();
    this.position.set(0, 0, 5);
  }

  get projection(): Projection {
    return this.lens.projection;
  }

  set projection(projection: Projection) {
    this.lens.projection = checkChoice('camera.projection', projection, PROJECTIONS);
    this.markChanged();
  }

  /** The vertical field of view of the perspective projection, in degrees as in three.js. */
  get fov(): number {
    return this.lens.fov;
  }

  set fov(degrees: number) {
    this.lens.fov = checkNumber('camera.fov', degrees, { above: 0, max: 179 });
    this.markChanged();
  }

  /** How many metres the orthographic projection shows from top to bottom. */
  get height(): number {
    return this.lens.height;
  }

  set height(metres: number) {
    this.lens.height = checkNumber('camera.height', metres, POSITIVE);
    this.markChanged();
  }

  get near(): number {
    return this.lens.near;
  }

  set near(metres: number) {
    if (metres >= this.far) throw invalid('camera.near', `below camera.far (${this.far}; raise that first)`, metres);
    this.lens.near = checkNumber('camera.near', metres, POSITIVE);
    this.markChanged();
  }

  get far(): number {
    return this.lens.far;
  }

  set far(metres: number) {
    if (metres <= this.near) throw invalid('camera.far', `above camera.near (${this.near}; lower that first)`, metres);
    this.lens.far = checkNumber('camera.far', metres);
    this.markChanged();
  }

  /** The size in metres of one CSS pixel, at `depth` metres in front of the camera. */
  pixelSize(depth: number): number {
    const { projection, fov, height } = this.lens;
    const seen = projection === 'orthographic' ? height : 2 * depth * Math.tan((fov / 2) * MathUtils.DEG2RAD);
    return seen / this.viewport.height;
  }

  /** The ray in the world through a point of the canvas, in CSS pixels as a pointer gives them. */
  rayThrough(x: number, y: number, target = new Ray()): Ray {
    const size = this.pixelSize(1);
    const right = (checkNumber('x', x) - this.axisX) * size * this.pixelAspect;
    const up = (this.axisY - checkNumber('y', y)) * size;
    const sideways = this.projection === 'orthographic' ? target.origin : target.direction;
    target.origin.set(0, 0, 0);
    target.direction.set(0, 0, -1);
    sideways.setX(right).setY(up);
    target.direction.normalize().applyQuaternion(this.getWorldQuaternion(turn));
    target.origin.applyQuaternion(turn).add(this.getWorldPosition(eye));
    return target;
  }

  /** Where a point of the world is on the canvas, in CSS pixels. `z` is its depth in metres, negative behind. */
  project(point: VectorLike, target = new Vector3()): Vector3 {
    target.fromArray(readVector('the point to project', point, coordinates)).sub(this.getWorldPosition(eye));
    const { x, y, z } = target.applyQuaternion(this.getWorldQuaternion(turn).conjugate());
    const size = this.pixelSize(-z);
    return target.set(this.axisX + x / (size * this.pixelAspect), this.axisY - y / size, -z);
  }

  /** @internal Takes the pose and the lens of a `HOST_VIEW`. */
  followHost(view: Float64Array): void {
    const { lens, picture } = this;
    const orthographic = view[HOST_VIEW.orthographic] === 1;
    if (view !== this.hostView) this.hostView.set(view.subarray(0, HOST_VIEW.stride));
    eye.fromArray(view, HOST_VIEW.position);
    turn.fromArray(view, HOST_VIEW.quaternion);
    this.detach();
    // A write counts as a move even if it changes nothing.
    if (!eye.equals(this.position)) this.position.fromArray(view, HOST_VIEW.position);
    if (!turn.equals(this.quaternion)) this.quaternion.fromArray(view, HOST_VIEW.quaternion);
    lens.projection = orthographic ? 'orthographic' : 'perspective';
    lens[orthographic ? 'height' : 'fov'] = view[HOST_VIEW.extent];
    lens.near = view[HOST_VIEW.near];
    lens.far = view[HOST_VIEW.far];
    picture.aspect = view[HOST_VIEW.aspect];
    picture.shiftX = view[HOST_VIEW.shift];
    picture.shiftY = view[HOST_VIEW.shift + 1];
  }

  override onAdd(link: ComponentLink): void {
    this.channel = link.openChannel('the camera');
    this.channel.resize(RECORD_BYTES);
    if (this.followsHost) link.onFeedback((view) => this.followHost(view));
  }

  override publish({ heap }: ComponentLink): void {
    if (this.followsHost) {
      // What the game has set is undone, also while the host's camera stands still and sends nothing.
      this.followHost(this.hostView);
      // Reading the pose has the next move come here too.
      this.getWorldPosition(eye);
      return;
    }
    const { published, teleports } = this;
    const { projection, fov, height, near, far } = this.lens;
    const extent = projection === 'orthographic' ? height : fov;
    const cut = projection !== published.projection || teleports !== published.teleports;
    const record = this.channel.begin(RECORD_BYTES) / 8;
    this.writeMotion(heap.f64, record + CAMERA_RECORD.motion);
    heap.f64[record + CAMERA_RECORD.orthographic] = Number(projection === 'orthographic');
    heap.f64[record + CAMERA_RECORD.previousExtent] = cut ? extent : published.extent;
    heap.f64[record + CAMERA_RECORD.extent] = extent;
    heap.f64[record + CAMERA_RECORD.near] = near;
    heap.f64[record + CAMERA_RECORD.far] = far;
    this.channel.commit(RECORD_BYTES);
    published.projection = projection;
    published.extent = extent;
    published.teleports = teleports;
  }

  protected override get facesBackward(): boolean {
    return true;
  }

  /** @internal */
  override get outlivesParent(): boolean {
    return true;
  }

  private get followsHost(): boolean {
    return this.proxy === CAMERA_PROXY && this.link?.renderSettings?.attached === true;
  }

  /** Where the camera's axis meets the canvas. */
  private get axisX(): number {
    return (this.viewport.width / 2) * (1 - this.picture.shiftX);
  }

  private get axisY(): number {
    return (this.viewport.height / 2) * (1 + this.picture.shiftY);
  }

  /** How much wider than high the piece of the world is that one pixel shows. */
  private get pixelAspect(): number {
    const { width, height } = this.viewport;
    return (this.picture.aspect * height) / width || 1;
  }

  protected get viewport(): { readonly width: number; readonly height: number } {
    return this.world?.viewport ?? SQUARE;
  }
}
