import type { RecordRange } from '../../shared/handoff/transport.js';
import { type BatchDescription, MESH_OPCODE, MOVING_MESH, RESTING_MESH } from '../../shared/meshes/mesh-records.js';
import { isMirrored, placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { blendMotion } from '../../shared/pose-blend.js';
import { type DrawnModel, findModel } from '../assets/drawn-model.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { type CopyPage, type CopySource, MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import { createPartGroups } from '../copies/part-groups.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { paintUniforms } from '../paint/paint-uniforms.js';
import { MeshCells } from './mesh-cells.js';
import { MESH_FACTORIES } from './mesh-factory.js';
import { createMeshPool, type MeshPool, PAGE_RECORDS } from './mesh-pool.js';

const pose = new Float64Array(POSE.stride);
const placed = new Float64Array(SPHERE.stride);
const resting = new Float64Array(RESTING_MESH.stride);
const restingPose = resting.subarray(RESTING_MESH.pose);

/** The static meshes of one style. Those at rest lie in cells, and the movers in pages that each frame rewrites. */
export class MeshBatchProxy implements RenderProxy, CopySource {
  pages: CopyPage[] = [];
  private readonly pool: MeshPool;
  private readonly unmirrored: MeshCells;
  private readonly mirrored: MeshCells;
  private readonly moverPages: CopyPage[] = [];
  private readonly movers = { record: 0, count: 0, tick: 0 };
  private readonly renderer: CopyRenderer;
  private readonly model: DrawnModel;
  private pagesChanged = false;

  constructor(
    private readonly context: ProxyContext,
    description: BatchDescription,
  ) {
    this.pool = context.shared(createMeshPool);
    this.unmirrored = new MeshCells(this.pool, UNMIRRORED);
    this.mirrored = new MeshCells(this.pool, MIRRORED);
    this.model = findModel(context, description.model);
    const poser = context.shared(createPartGroups, this.model);
    this.renderer = new CopyRenderer(context, description, {
      source: this,
      poser,
      factory: MESH_FACTORIES.forModel(poser),
      uniforms: { meshes: { value: this.pool.texture.texture } },
      groupUniforms: paintUniforms,
      sphere: description.sphere.map((value, index) => value - (this.model.farOrigin?.[index] ?? 0)),
    });
    this.pool.users.add(this.renderer);
  }

  command(opcode: number, pointer: number, bytes: number): void {
    const { f64 } = this.context.heap;
    const end = pointer + bytes;
    this.pagesChanged = true;
    if (opcode === MESH_OPCODE.remove) {
      for (let at = pointer / 8; at < end / 8; at++) {
        this.unmirrored.remove(f64[at]);
        this.mirrored.remove(f64[at]);
      }
    } else {
      for (let record = pointer / 8; record < end / 8; record += RESTING_MESH.stride) {
        for (let field = 0; field < RESTING_MESH.stride; field++) resting[field] = f64[record + field];
        this.centre(restingPose);
        (isMirrored(restingPose) ? this.mirrored : this.unmirrored).insert(resting);
      }
    }
  }

  records({ pointer, bytes, tick }: RecordRange): void {
    const { movers, moverPages, pool } = this;
    movers.record = pointer / 8;
    movers.count = bytes / 8 / MOVING_MESH.stride;
    movers.tick = tick;
    const pageCount = Math.ceil(movers.count / PAGE_RECORDS);
    if (pageCount !== moverPages.length) this.pagesChanged = true;
    while (moverPages.length < pageCount) moverPages.push(pool.takePage());
    while (moverPages.length > pageCount) pool.givePage(moverPages.pop() as CopyPage);
  }

  update(frame: Frame): boolean {
    const blend = blendFor(frame, this.movers.tick);
    for (let index = 0; index < this.moverPages.length; index++) this.blendMovers(index, blend);
    if (this.pagesChanged) {
      const cells = [...this.unmirrored.cells, ...this.mirrored.cells].map(({ page }) => page);
      this.pages = cells.concat(this.moverPages);
      this.pagesChanged = false;
    }
    this.renderer.refresh();
    return blend < 1 && this.movers.count > 0;
  }

  prepare(): void {
    this.pool.flush();
    this.renderer.prepare();
  }

  readPose(index: number, target: Float64Array): boolean {
    return this.pool.readPose(index, target);
  }

  dispose(): void {
    this.pool.users.delete(this.renderer);
    this.renderer.dispose();
    this.unmirrored.dispose();
    this.mirrored.dispose();
    for (const page of this.moverPages) this.pool.givePage(page);
  }

  /** Moves a pose's position to where it puts the model's `origin`, while there are doubles to do that in. */
  private centre(target: Float64Array): void {
    const { farOrigin } = this.model;
    if (!farOrigin) return;
    placeSphere(farOrigin, target, placed);
    for (let axis = 0; axis < 3; axis++) target[POSE.position + axis] = placed[SPHERE.x + axis];
  }

  private blendMovers(pageIndex: number, blend: number): void {
    const { movers, pool } = this;
    const { f64 } = this.context.heap;
    const page = this.moverPages[pageIndex];
    page.count = Math.min(movers.count - pageIndex * PAGE_RECORDS, PAGE_RECORDS);
    page.windings = 0;
    for (let index = 0; index < page.count; index++) {
      const record = movers.record + (pageIndex * PAGE_RECORDS + index) * MOVING_MESH.stride;
      blendMotion(f64, record + MOVING_MESH.motion, blend, pose);
      this.centre(pose);
      pool.write(page.first + index, pose, 0, f64, record + MOVING_MESH.surface);
      page.windings |= isMirrored(pose) ? MIRRORED : UNMIRRORED;
    }
    pool.touch(page);
  }
}
