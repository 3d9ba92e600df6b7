import { Box3, type Camera, type IUniform, Mesh, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { BATCH_CHANNEL, BATCH_HEADER } from '../../shared/particles/emitter-batch.js';
import { QuadGeometry } from '../gpu/quad-geometry.js';
import { RecordTexture } from '../gpu/record-texture.js';
import { bindMaterial, type VertexFactory } from '../materials/index.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../proxy.js';
import { EmitterFrames, snapToGrid } from './emitter-frames.js';

export interface QuadBatchOptions {
  material: number;
  factory: VertexFactory;
  /** Besides `records`, `blend` and those of the emitters' frames. */
  uniforms: Record<string, IUniform>;
  recordWords: number;
  order: number;
}

/** The records of the last snapshot, where they lie in the heap. */
export interface BatchRecords {
  pointer: number;
  count: number;
  /** Goes up with each snapshot. */
  version: number;
}

const box = new Box3();

/** Draws a quad for each record of a batch of emitters. A batch that is out of view uploads nothing. */
export class QuadBatchProxy implements RenderProxy {
  protected readonly frames: EmitterFrames;
  protected readonly latest: BatchRecords = { pointer: 0, count: 0, version: 0 };
  private readonly mesh: Mesh<QuadGeometry>;
  private readonly binding: ReturnType<typeof bindMaterial>;
  private readonly table: RecordTexture;
  private readonly blend = { value: 1 };
  private readonly bounds = new Sphere();
  private writtenTick = 0;
  private uploadedVersion = 0;

  constructor(
    protected readonly context: ProxyContext,
    private readonly options: QuadBatchOptions,
  ) {
    this.frames = new EmitterFrames(context);
    this.table = new RecordTexture(context.renderer, 'uvec2');
    this.mesh = new Mesh(new QuadGeometry(context));
    this.mesh.renderOrder = options.order;
    this.mesh.visible = false;
    const uniforms = {
      ...options.uniforms,
      records: { value: this.table.texture },
      blend: this.blend,
      emitterFrames: { value: this.frames.texture },
      gridOrigin: { value: this.mesh.position },
    };
    this.binding = bindMaterial(context, this.mesh, { material: options.material, factory: options.factory, uniforms });
    this.binding.onBeforeDraw = (camera) => this.beforeDraw(camera);
    context.root.add(this.mesh);
  }

  records(range: Readonly<RecordRange>): void {
    if (range.channel === BATCH_CHANNEL.frames) {
      this.frames.receive(range);
      return;
    }
    const { latest, mesh } = this;
    const { f64 } = this.context.heap;
    latest.pointer = range.pointer + BATCH_HEADER.stride * 8;
    latest.count = (range.bytes - BATCH_HEADER.stride * 8) / (this.options.recordWords * 4);
    latest.version++;
    this.writtenTick = range.tick;
    mesh.geometry.setQuadCount(latest.count);
    mesh.visible = latest.count > 0;
    box.min.fromArray(f64, range.pointer / 8 + BATCH_HEADER.min);
    box.max.fromArray(f64, range.pointer / 8 + BATCH_HEADER.max);
    box.getBoundingSphere(this.bounds);
    mesh.frustumCulled = Number.isFinite(this.bounds.radius);
  }

  update(frame: Readonly<Frame>): boolean {
    this.blend.value = blendFor(frame, this.writtenTick);
    return this.frames.update(frame) || this.blend.value < 1;
  }

  /** The mesh's own space follows the camera, so that what is near it is precise. */
  prepare(): void {
    const { position, geometry, frustumCulled } = this.mesh;
    snapToGrid(position.setFromMatrixPosition(this.context.camera.matrixWorld));
    const sphere = geometry.boundingSphere as Sphere;
    sphere.radius = this.bounds.radius;
    if (frustumCulled) sphere.center.subVectors(this.bounds.center, position);
    else sphere.center.set(0, 0, 0);
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.binding.dispose();
    this.mesh.geometry.dispose();
    this.table.dispose();
    this.frames.dispose();
  }

  protected beforeDraw(_camera: Camera): void {
    const { pointer, count, version } = this.latest;
    if (version !== this.uploadedVersion)
      this.table.upload(this.context.heap, pointer, count * this.options.recordWords * 4);
    this.uploadedVersion = version;
  }
}
