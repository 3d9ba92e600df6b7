import type { RecordRange } from '../../shared/handoff/transport.js';
import { InstanceReader } from '../../shared/meshes/instance-reader.js';
import {
  COLUMN,
  countPages,
  INSTANCE_STATE,
  type InstanceBatchDescription,
  PAGE_SIZE,
  SCALE_AND_COLOR,
  STATE_CHANNEL,
  shapeColumns,
  TRACK,
} from '../../shared/meshes/instance-records.js';
import { isMirrored } from '../../shared/meshes/sphere.js';
import { findModel } from '../assets/drawn-model.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { CopyPage, type CopySource, MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import { MovingSpace } from '../copies/moving-space.js';
import { createPartGroups } from '../copies/part-groups.js';
import type { Frame, ProxyContext, RenderProxy } from '../core/proxy.js';
import { ColumnTexture } from './column-texture.js';
import { INSTANCE_FACTORIES } from './instance-factory.js';
import { InstancePoses } from './instance-poses.js';
import { createInterpolationPass, type InterpolationPass } from './interpolation-pass.js';

/**
 * Uploads the pages that changed, and leaves interpolation to the GPU. While a page moves it has no bounds,
 * because measuring light instances would cost more than drawing them.
 */
export class InstanceBatchProxy implements RenderProxy, CopySource {
  readonly pages: CopyPage[];
  waitsForTick = false;
  private readonly data: ColumnTexture;
  private readonly reader: InstanceReader;
  private readonly space: MovingSpace;
  /** For each page, the tick by which it is at rest. NaN until the state that came with its change has been read. */
  private readonly restTicks: Float64Array;
  private readonly poses: InstancePoses;
  private readonly interpolation: InterpolationPass;
  private readonly renderer: CopyRenderer;
  private state = 0;

  constructor(
    private readonly context: ProxyContext,
    description: InstanceBatchDescription,
  ) {
    const { capacity } = description;
    this.pages = Array.from({ length: countPages(capacity) }, (_, page) => new CopyPage(page * PAGE_SIZE));
    this.restTicks = new Float64Array(this.pages.length);
    this.data = new ColumnTexture(context, shapeColumns(capacity));
    this.reader = new InstanceReader(this.data.columns, capacity);
    this.poses = new InstancePoses(context, this.data, capacity);
    this.interpolation = context.service(createInterpolationPass);
    this.space = new MovingSpace(context);
    const poser = context.shared(createPartGroups, findModel(context, description.model));
    this.renderer = new CopyRenderer(context, description, {
      source: this,
      poser,
      factory: INSTANCE_FACTORIES.forModel(poser),
      uniforms: {
        instances: { value: this.data.texture.texture },
        poses: { value: this.poses.texels.texture },
        scaleAndColorColumn: { value: this.data.columns[COLUMN.scalesAndColors].firstTexel },
        seed: { value: description.seed },
      },
      space: this.space,
    });
  }

  message(style: InstanceBatchDescription): void {
    this.renderer.setStyle(style);
  }

  records(range: RecordRange): void {
    const { channel, pointer } = range;
    if (channel === STATE_CHANNEL) {
      this.state = pointer / 8;
      this.space.receive(range);
    } else {
      this.data.take(channel, pointer, this.notePage);
    }
  }

  update(frame: Frame): boolean {
    const { space, state, poses, interpolation, reader, restTicks } = this;
    const { f64 } = this.context.heap;
    space.move(frame);
    space.visible = f64[state + INSTANCE_STATE.shown] !== 0 && interpolation.isReady;
    const epoch = f64[state + INSTANCE_STATE.epoch];
    const now = Math.max(frame.tick - 1 + frame.blend - epoch, f64[state + INSTANCE_STATE.floor]);
    const isNewTime = now !== reader.now;
    reader.now = now;
    reader.span = f64[state + INSTANCE_STATE.span];
    poses.setTime(now, reader.span);
    // A tick late, so that a page that is written in every tick is never measured.
    const restTick = f64[state + INSTANCE_STATE.lastDue] + 1;
    const extent = f64[state + INSTANCE_STATE.extent];
    for (let index = 0; index < this.pages.length; index++) {
      const page = this.pages[index];
      page.count = Math.min(Math.max(extent - page.first, 0), PAGE_SIZE);
      if (page.bounds !== 'unknown') continue;
      if (isNewTime) poses.stalePages.mark(index);
      if (Number.isNaN(restTicks[index])) restTicks[index] = epoch + restTick;
      if (epoch + now >= restTicks[index]) page.bounds = 'stale';
    }
    if (space.visible && poses.stalePages.count > 0) interpolation.due.add(poses);
    this.renderer.refresh();
    this.waitsForTick = frame.blend === 1 && !interpolation.isLinking;
    return space.isMoving || now < restTick || interpolation.isLinking;
  }

  prepare(): void {
    this.renderer.prepare();
  }

  readPose(id: number, pose: Float64Array): boolean {
    const isShown = this.reader.isShown(id);
    if (isShown) this.reader.readPose(id, pose);
    return isShown;
  }

  dispose(): void {
    this.renderer.dispose();
    this.interpolation.due.delete(this.poses);
    this.poses.dispose();
    this.data.dispose();
    this.space.removeFromParent();
  }

  private readonly notePage = (index: number, column: number): void => {
    if (column === COLUMN.scalesAndColors) {
      this.findWindings(this.pages[index]);
    } else if (column % TRACK.stride !== TRACK.schedules) {
      this.pages[index].bounds = 'unknown';
      this.poses.stalePages.mark(index);
      this.restTicks[index] = NaN;
    }
  };

  private findWindings(page: CopyPage): void {
    const { floats } = this.data.columns[COLUMN.scalesAndColors];
    const end = Math.min((page.first + PAGE_SIZE) * SCALE_AND_COLOR.stride, floats.length);
    if (page.bounds === 'measured') page.bounds = 'stale';
    page.windings = 0;
    for (let at = page.first * SCALE_AND_COLOR.stride; at < end; at += SCALE_AND_COLOR.stride) {
      if (floats[at + SCALE_AND_COLOR.shown] === 0) continue;
      page.windings |= isMirrored(floats, at + SCALE_AND_COLOR.scale) ? MIRRORED : UNMIRRORED;
    }
  }
}
