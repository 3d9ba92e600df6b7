import { Box3, type BufferGeometry, type Camera, Group, type IUniform, type Mesh, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { BATCH_CHANNEL, BATCH_HEADER } from '../../shared/particles/emitter-batch.js';
import { RecordTexture } from '../backend/record-texture.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { type BindingOptions, bindMaterial, type MaterialBinding } from '../materials/index.js';
import { EmitterFrames, snapToGrid } from './emitter-frames.js';

/** The records of the last snapshot, where they lie in the heap. */
export interface BatchRecords {
  pointer: number;
  count: number;
  /** Goes up with each snapshot. */
  version: number;
}

const box = new Box3();

/** What the proxies of all emitter batches share. A batch that no camera sees uploads nothing. */
export abstract class BatchProxy implements RenderProxy {
  protected readonly frames: EmitterFrames;
  protected readonly latest: BatchRecords = { pointer: 0, count: 0, version: 0 };
  /** It follows the camera on the grid of origins, so that what is near the camera is precise. */
  private readonly anchor = new Group();
  private readonly draws: { object: Mesh; binding: MaterialBinding }[] = [];
  private readonly table: RecordTexture;
  private readonly uniforms: Record<string, IUniform>;
  private readonly bounds = new Sphere();
  private writtenTick = 0;
  private uploadedVersion = 0;

  constructor(
    protected readonly context: ProxyContext,
    private readonly recordWords: number,
  ) {
    this.frames = new EmitterFrames(context);
    this.table = new RecordTexture(context.renderer, 'uvec2');
    this.uniforms = {
      records: { value: this.table.texture },
      recordWords: { value: recordWords },
      blend: { value: 1 },
      emitterFrames: { value: this.frames.texture },
      gridOrigin: { value: this.anchor.position },
    };
    this.anchor.visible = false;
    context.root.add(this.anchor);
  }

  records(range: Readonly<RecordRange>): void {
    if (range.channel === BATCH_CHANNEL.frames) {
      this.frames.receive(range);
      return;
    }
    const { latest } = this;
    const { f64 } = this.context.heap;
    latest.pointer = range.pointer + BATCH_HEADER.stride * 8;
    latest.count = (range.bytes - BATCH_HEADER.stride * 8) / (this.recordWords * 4);
    latest.version++;
    this.writtenTick = range.tick;
    this.anchor.visible = latest.count > 0;
    // An empty batch is not drawn, so no upload would shrink the texture.
    if (latest.count === 0) this.table.reserve(0);
    this.setCount(latest.count);
    box.min.fromArray(f64, range.pointer / 8 + BATCH_HEADER.min);
    box.max.fromArray(f64, range.pointer / 8 + BATCH_HEADER.max);
    box.getBoundingSphere(this.bounds);
  }

  update(frame: Readonly<Frame>): boolean {
    const blend = blendFor(frame, this.writtenTick);
    this.uniforms.blend.value = blend;
    return this.frames.update(frame) || blend < 1;
  }

  prepare(): void {
    const { anchor, bounds } = this;
    snapToGrid(anchor.position.setFromMatrixPosition(this.context.camera.matrixWorld));
    for (const { object } of this.draws) {
      const sphere = (object.geometry.boundingSphere as Sphere).copy(bounds);
      object.frustumCulled = Number.isFinite(bounds.radius);
      if (object.frustumCulled) sphere.center.sub(anchor.position).multiply(object.scale);
      else sphere.center.set(0, 0, 0);
    }
  }

  dispose(): void {
    this.anchor.removeFromParent();
    for (const { binding, object } of this.draws) {
      binding.dispose();
      object.geometry.dispose();
    }
    this.table.dispose();
    this.frames.dispose();
  }

  /** Sizes the draws for `count` records. */
  protected abstract setCount(count: number): void;

  /** Adds an object whose factory uses `POINT_GLSL`. `beforeDraw` runs for each camera that sees it. */
  protected addDraw(
    object: Mesh<BufferGeometry>,
    options: BindingOptions,
    beforeDraw?: (camera: Camera) => void,
  ): void {
    object.geometry.boundingSphere = new Sphere();
    const binding = bindMaterial(this.context, object, {
      ...options,
      uniforms: { ...this.uniforms, ...options.uniforms },
    });
    binding.onBeforeDraw = (camera) => {
      const { pointer, count, version } = this.latest;
      if (version !== this.uploadedVersion) this.table.upload(this.context.heap, pointer, count * this.recordWords * 4);
      this.uploadedVersion = version;
      beforeDraw?.(camera);
    };
    this.anchor.add(object);
    this.draws.push({ object, binding });
  }
}
