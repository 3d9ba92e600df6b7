import { type BufferGeometry, type Camera, type IUniform, type Mesh, type Points, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import type { HeapViews } from '../../shared/heap-views.js';
import { BATCH_CHANNEL } from '../../shared/particles/emitter-batch.js';
import { RecordTexture } from '../backend/record-texture.js';
import { Anchor } from '../copies/anchor.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { type BindingOptions, bindMaterial, type MaterialBinding } from '../materials/index.js';
import { EmitterBounds } from './emitter-bounds.js';
import { EmitterFrames } from './emitter-frames.js';
import type { RecordSource } from './record-source.js';

/** The records of the last snapshot, where they lie in the heap. */
export interface BatchRecords {
  pointer: number;
  count: number;
  /** Goes up with each snapshot. */
  version: number;
}

/** One object of a batch, and the sphere in the root's space by which three culls and sorts it. */
export interface BatchDraw<Geometry extends BufferGeometry = BufferGeometry> {
  readonly object: Mesh<Geometry> | Points<Geometry>;
  readonly binding: MaterialBinding;
  bounds: Sphere;
}

/** What the proxies of all emitter batches share. A batch that no camera sees uploads nothing. */
export abstract class BatchProxy implements RenderProxy {
  readonly frames: EmitterFrames;
  readonly bounds: EmitterBounds;
  readonly latest: BatchRecords = { pointer: 0, count: 0, version: 0 };
  protected readonly anchor = new Anchor();
  private readonly draws: BatchDraw[] = [];
  private readonly table: RecordTexture;
  protected readonly uniforms: Record<string, IUniform>;
  /** With no tick before the last, nothing says where the particles came from, so they are not culled. */
  protected isFirstTick = false;
  private writtenTick = 0;
  private uploadedVersion = 0;

  constructor(
    protected readonly context: ProxyContext,
    private readonly recordWords: number,
    /** With one, nothing is uploaded, and `receiveSpans` says what there is to draw. */
    readonly source?: RecordSource,
  ) {
    this.frames = new EmitterFrames(context);
    this.bounds = new EmitterBounds(context.heap, recordWords);
    this.table = new RecordTexture(context.renderer, 'uvec2');
    this.uniforms = {
      records: { value: this.table.texture },
      recordWords: { value: recordWords },
      blend: { value: 1 },
      emitterFrames: { value: this.frames.texture },
      gridOrigin: { value: this.anchor.position },
      ...source?.uniforms,
    };
    this.anchor.visible = false;
    context.root.add(this.anchor);
  }

  records(range: Readonly<RecordRange>): void {
    if (range.channel === BATCH_CHANNEL.frames) this.frames.receive(range);
    else this.receiveSpans(this.context.heap, range);
  }

  /** Takes a range that ends with the emitters' spans. It must stay valid until the next. */
  receiveSpans(views: Pick<HeapViews, 'f32' | 'u32'>, range: Pick<RecordRange, 'pointer' | 'bytes' | 'tick'>): void {
    const { latest } = this;
    this.isFirstTick = latest.count === 0;
    latest.pointer = range.pointer;
    latest.count = this.bounds.receive(range, views);
    latest.version++;
    this.writtenTick = range.tick;
    this.anchor.visible = latest.count > 0;
    // An empty batch is not drawn, so no upload would shrink the texture.
    if (latest.count === 0) this.table.reserve(0);
    this.setCount(latest.count);
  }

  update(frame: Readonly<Frame>): boolean {
    const blend = blendFor(frame, this.writtenTick);
    this.uniforms.blend.value = blend;
    const moving = this.frames.update(frame);
    this.bounds.update(this.frames);
    this.isFirstTick &&= blend < 1;
    return moving || blend < 1;
  }

  prepare(): void {
    const { anchor } = this;
    anchor.followCamera(this.context.camera);
    for (const { object, bounds } of this.draws) {
      const sphere = (object.geometry.boundingSphere as Sphere).copy(bounds);
      object.frustumCulled = Number.isFinite(bounds.radius) && !this.isFirstTick;
      if (Number.isFinite(bounds.center.lengthSq())) sphere.center.sub(anchor.position).multiply(object.scale);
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
  protected addDraw<Geometry extends BufferGeometry>(
    object: BatchDraw<Geometry>['object'],
    options: BindingOptions,
    beforeDraw?: (camera: Camera) => void,
  ): BatchDraw<Geometry> {
    object.geometry.boundingSphere = new Sphere();
    const binding = bindMaterial(this.context, object, {
      ...options,
      uniforms: { ...this.uniforms, ...options.uniforms },
    });
    binding.onBeforeDraw = (camera) => {
      this.upload();
      beforeDraw?.(camera);
    };
    this.anchor.add(object);
    const draw = { object, binding, bounds: this.bounds.all };
    this.draws.push(draw);
    return draw;
  }

  /** Uploads the latest records, once. */
  protected upload(): void {
    const { pointer, count, version } = this.latest;
    if (version !== this.uploadedVersion && !this.source)
      this.table.upload(this.context.heap, pointer, count * this.recordWords * 4);
    this.uploadedVersion = version;
  }
}
