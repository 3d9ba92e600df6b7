import { Object3D } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import {
  COLUMN_STRIDES,
  type ColumnView,
  countPages,
  INSTANCE_STATE,
  type InstanceBatchDescription,
  LOOK,
  LOOK_COLUMN,
  PAGE_SIZE,
  readInstancePose,
  SAMPLE,
  STATE_CHANNEL,
  versionsOffset,
} from '../../shared/meshes/instance-records.js';
import { RecordTexture } from '../gpu/record-texture.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../proxy.js';
import { applyMotion } from '../scene/motion.js';
import { BatchRenderer } from './batch-renderer.js';
import { CopyPage, type CopySource, MIRRORED, UNMIRRORED } from './copy-page.js';
import { INSTANCE_FACTORY } from './instance-factory.js';

const BYTES_PER_INSTANCE = COLUMN_STRIDES.reduce((sum, stride) => sum + stride * 4, 0);

/**
 * Uploads the pages of each column that changed, and leaves interpolation to the vertex shader. While a page moves it
 * has no bounds, because measuring light instances would cost more than drawing them.
 */
export class InstanceBatchProxy implements RenderProxy, CopySource {
  readonly pages: CopyPage[];
  private readonly capacity: number;
  private readonly texture: RecordTexture;
  private readonly space = new Object3D();
  private readonly columns: ColumnView[] = [];
  /** For each column, the newest version of a page that has been uploaded. */
  private readonly versions = COLUMN_STRIDES.map(() => 0);
  /** For each page, when its last sample is due. NaN until the state that came with its change has been read. */
  private readonly restTimes: Float64Array;
  private readonly uniforms;
  private renderer: BatchRenderer;
  private state = 0;
  private stateTick = 0;

  constructor(
    private readonly context: ProxyContext,
    description: InstanceBatchDescription,
  ) {
    this.capacity = description.capacity;
    this.pages = Array.from({ length: countPages(this.capacity) }, (_, page) => new CopyPage(page * PAGE_SIZE));
    this.restTimes = new Float64Array(this.pages.length);
    this.texture = new RecordTexture(context.renderer, 'uvec2');
    this.texture.reserve(this.capacity * BYTES_PER_INSTANCE);
    this.uniforms = {
      instances: { value: this.texture.texture },
      capacity: { value: this.capacity },
      now: { value: 0 },
      span: { value: 1 },
    };
    this.space.matrixAutoUpdate = false;
    context.root.add(this.space);
    this.renderer = this.createRenderer(description);
  }

  /** A new style. */
  message(description: InstanceBatchDescription): void {
    const replaced = this.renderer;
    this.renderer = this.createRenderer(description);
    replaced.dispose();
  }

  records({ channel, pointer, tick }: RecordRange): void {
    if (channel !== STATE_CHANNEL) return void this.takeColumn(channel, pointer);
    this.state = pointer / 8;
    this.stateTick = tick;
  }

  update(frame: Frame): boolean {
    const { space, state, uniforms, restTimes } = this;
    const { f64 } = this.context.heap;
    const blend = blendFor(frame, this.stateTick);
    applyMotion(space, f64, state + INSTANCE_STATE.motion, blend);
    space.visible = f64[state + INSTANCE_STATE.shown] !== 0;
    space.updateMatrix();
    space.updateMatrixWorld();
    const epoch = f64[state + INSTANCE_STATE.epoch];
    const lastDue = f64[state + INSTANCE_STATE.lastDue];
    const now = Math.max(frame.tick - 1 + frame.blend - epoch, f64[state + INSTANCE_STATE.floor]);
    uniforms.now.value = now;
    uniforms.span.value = f64[state + INSTANCE_STATE.span];
    const extent = f64[state + INSTANCE_STATE.extent];
    for (let index = 0; index < this.pages.length; index++) {
      const page = this.pages[index];
      page.count = Math.min(Math.max(extent - page.first, 0), PAGE_SIZE);
      if (page.bounds !== 'unknown') continue;
      // A tick late, so that a page that is written in every tick is never measured.
      if (Number.isNaN(restTimes[index])) restTimes[index] = epoch + lastDue + 1;
      if (epoch + now >= restTimes[index]) page.bounds = 'stale';
    }
    this.renderer.refresh();
    return blend < 1 || now < lastDue + 1;
  }

  prepare(): void {
    this.renderer.prepare();
  }

  readPose(id: number, pose: Float64Array): boolean {
    const { columns, uniforms } = this;
    if (columns[LOOK_COLUMN].floats[id * LOOK.stride + LOOK.shown] === 0) return false;
    readInstancePose(columns, id, uniforms.now.value, uniforms.span.value, pose);
    return true;
  }

  dispose(): void {
    this.renderer.dispose();
    this.texture.dispose();
    this.space.removeFromParent();
  }

  private createRenderer(description: InstanceBatchDescription): BatchRenderer {
    const { context, uniforms, space } = this;
    return new BatchRenderer(context, description, { source: this, factory: INSTANCE_FACTORY, uniforms, space });
  }

  private takeColumn(column: number, pointer: number): void {
    const { capacity, pages } = this;
    const { heap } = this.context;
    const { buffer } = heap.u8;
    const stride = COLUMN_STRIDES[column];
    const floats = new Float32Array(buffer, pointer, capacity * stride);
    this.columns[column] = { floats, shorts: new Int16Array(buffer, pointer, floats.length * 2) };
    const versions = (pointer + versionsOffset(capacity, stride)) / 8;
    const known = this.versions[column];
    for (let index = 0, runStart = 0; index <= pages.length; index++) {
      const version = index < pages.length ? heap.f64[versions + index] : 0;
      if (version > known) {
        this.versions[column] = Math.max(this.versions[column], version);
        this.notePage(index, column);
        continue;
      }
      if (index > runStart) {
        const start = runStart * PAGE_SIZE * stride * 4;
        const end = Math.min(index * PAGE_SIZE, capacity) * stride * 4;
        this.texture.write(heap, pointer + start, end - start, column * capacity * SAMPLE.stride * 4 + start);
      }
      runStart = index + 1;
    }
  }

  private notePage(index: number, column: number): void {
    const page = this.pages[index];
    if (column !== LOOK_COLUMN) {
      page.bounds = 'unknown';
      this.restTimes[index] = NaN;
      return;
    }
    if (page.bounds === 'measured') page.bounds = 'stale';
    const { floats } = this.columns[column];
    const end = Math.min(page.first + PAGE_SIZE, this.capacity) * LOOK.stride;
    page.windings = 0;
    for (let at = page.first * LOOK.stride; at < end; at += LOOK.stride) {
      if (floats[at + LOOK.shown] === 0) continue;
      const volume = floats[at + LOOK.scale] * floats[at + LOOK.scale + 1] * floats[at + LOOK.scale + 2];
      page.windings |= volume < 0 ? MIRRORED : UNMIRRORED;
    }
  }
}

export function createInstanceBatchProxy(context: ProxyContext, description: InstanceBatchDescription): RenderProxy {
  return new InstanceBatchProxy(context, description);
}
