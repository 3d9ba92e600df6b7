import type { RecordRange } from '../../shared/handoff/transport.js';
import { isMirrored, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { POSED_MESH, POSED_OPCODE, type PosedBatchDescription } from '../../shared/skeletal/skeletal-mesh.js';
import { findModel } from '../assets/drawn-model.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { COPY_BOUNDS, CopyPage, type CopySource, MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { paintUniforms } from '../paint/paint-uniforms.js';
import { NodePoser } from './node-poser.js';
import { PoseTable } from './pose-table.js';
import { PoseWindings } from './pose-windings.js';
import { posedFactory } from './posed-factory.js';
import { createRigGroups } from './rig-groups.js';

const PAGE_ROWS = 64;

/** The meshes of one style that each have a pose of their own: skeletal ones, or static ones whose nodes have changed. */
export class SkeletalMeshProxy implements RenderProxy, CopySource {
  readonly pages: CopyPage[] = [];
  private readonly table: PoseTable;
  private readonly windings: PoseWindings;
  private readonly renderer: CopyRenderer;
  /** Whether each row is drawn. It ends with the last that is. */
  private readonly shown: boolean[] = [];
  private readonly stalePages = new Set<number>();
  /** The snapshot's list: where it lies in the heap's doubles, and the blend at which it was last drawn. */
  private readonly listed = { first: 0, end: 0, tick: 0, blend: 1 };

  constructor(
    private readonly context: ProxyContext,
    private readonly description: PosedBatchDescription,
  ) {
    const rig = context.shared(createRigGroups, findModel(context, description.model));
    const table = new PoseTable(context.renderer, rig.model);
    this.table = table;
    this.windings = new PoseWindings(rig);
    this.renderer = new CopyRenderer(context, description, {
      source: this,
      poser: new NodePoser(table, { rig, frames: table.frames, windings: this.windings.all }, description),
      factory: posedFactory(description.factory, false),
      uniforms: { posedMeshes: { value: table.meshes.texture } },
      groupUniforms: paintUniforms,
    });
  }

  command(opcode: number, pointer: number, bytes: number): void {
    const { f64 } = this.context.heap;
    const end = (pointer + bytes) / 8;
    if (opcode === POSED_OPCODE.remove) {
      for (let at = pointer / 8; at < end; at++) this.hide(f64[at]);
    } else {
      this.show(pointer / 8, end, 1);
      this.write(pointer / 8, end, 1, 1);
    }
  }

  records({ pointer, bytes, tick }: Readonly<RecordRange>): void {
    const { listed } = this;
    listed.first = pointer / 8;
    listed.end = (pointer + bytes) / 8;
    listed.tick = tick;
    listed.blend = NaN;
  }

  update(frame: Readonly<Frame>): boolean {
    const { listed } = this;
    const blend = blendFor(frame, listed.tick);
    if (Number.isNaN(listed.blend)) this.show(listed.first, listed.end, 2);
    if (blend !== listed.blend) this.write(listed.first, listed.end, 2, blend);
    listed.blend = blend;
    if (this.stalePages.size > 0) this.refresh();
    return blend < 1 && listed.end > listed.first;
  }

  prepare(): void {
    this.renderer.prepare();
    this.table.flush(this.renderer.anchor.position);
  }

  readPose(row: number, pose: Float64Array): boolean {
    for (let field = 0; field < POSE.stride; field++) pose[field] = this.table.poses[row * POSE.stride + field];
    return true;
  }

  /** Each mesh is culled by the reach of its present pose, and its LOD is chosen from the model's size. */
  readBounds(page: CopyPage, start: number, count: number, step: number, bounds: Float64Array): number {
    const { table } = this;
    const { poses } = table;
    for (let read = 0, at = 0; read < count; read++, at += COPY_BOUNDS.stride) {
      const row = page.indexAt(start + read * step);
      const position = row * POSE.stride + POSE.position;
      const scale = row * POSE.stride + POSE.scale;
      const size = Math.max(Math.abs(poses[scale]), Math.abs(poses[scale + 1]), Math.abs(poses[scale + 2]));
      for (let axis = 0; axis < 3; axis++) bounds[at + SPHERE.x + axis] = poses[position + axis];
      bounds[at + SPHERE.radius] = table.reachOf(row) * size;
      bounds[at + COPY_BOUNDS.lodRadius] = this.description.sphere[SPHERE.radius] * size;
      bounds[at + COPY_BOUNDS.mirrored] = Number(isMirrored(poses, scale));
      bounds[at + COPY_BOUNDS.index] = row;
    }
    return count;
  }

  dispose(): void {
    this.renderer.dispose();
    this.table.dispose();
  }

  private strideOf(frameCount: number): number {
    return POSED_MESH.stride + (frameCount * this.table.frameFloats) / 2;
  }

  /** Takes in new records, before they are first written. */
  private show(first: number, end: number, frameCount: number): void {
    const { shown, windings } = this;
    const { f32, f64 } = this.context.heap;
    for (let record = first; record < end; record += this.strideOf(frameCount)) {
      const row = f64[record + POSED_MESH.row];
      while (shown.length < row) shown.push(false);
      shown[row] = true;
      windings.set(row, f32, (record + POSED_MESH.stride) * 2, frameCount, f64[record + POSED_MESH.mayMirror] !== 0);
    }
    this.table.reserve(shown.length);
  }

  private write(first: number, end: number, frameCount: number, blend: number): void {
    const { heap } = this.context;
    let page = -1;
    for (let record = first; record < end; record += this.strideOf(frameCount)) {
      const row = heap.f64[record + POSED_MESH.row];
      this.table.write(row, heap, record, frameCount, blend);
      if (page === Math.floor(row / PAGE_ROWS)) continue;
      page = Math.floor(row / PAGE_ROWS);
      this.stalePages.add(page);
    }
  }

  private hide(row: number): void {
    const { shown } = this;
    if (!shown[row]) return;
    shown[row] = false;
    while (shown.at(-1) === false) shown.pop();
    this.windings.delete(row);
    this.stalePages.add(Math.floor(row / PAGE_ROWS));
  }

  private refresh(): void {
    const { pages, shown, table } = this;
    const pageCount = Math.ceil(shown.length / PAGE_ROWS);
    while (pages.length < pageCount)
      pages.push(Object.assign(new CopyPage(0), { indices: new Uint32Array(PAGE_ROWS) }));
    pages.length = pageCount;
    for (const index of this.stalePages) {
      const page = pages[index];
      if (!page?.indices) continue;
      page.count = page.windings = 0;
      page.bounds = 'stale';
      for (let row = index * PAGE_ROWS; row < Math.min((index + 1) * PAGE_ROWS, shown.length); row++) {
        if (!shown[row]) continue;
        page.indices[page.count++] = row;
        page.windings |= isMirrored(table.poses, row * POSE.stride + POSE.scale) ? MIRRORED : UNMIRRORED;
      }
    }
    this.stalePages.clear();
    table.reserve(shown.length);
    this.windings.update();
    this.renderer.refresh();
  }
}
