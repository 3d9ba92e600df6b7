import { DirtyPages } from '../../shared/dirty-pages.js';
import { defineLayout } from '../../shared/layout.js';
import { MESH_SURFACE } from '../../shared/meshes/mesh-records.js';
import { POSE } from '../../shared/pose.js';
import { RecordTexture } from '../backend/record-texture.js';
import { CopyPage } from '../copies/copy-source.js';
import type { ProxyContext } from '../core/proxy.js';

export const PAGE_RECORDS = 256;

/** In floats, as five texels. A position is whole metres and a rest, so that one batch can be both near and far. */
export const MESH_RECORD = defineLayout({
  metres: 3,
  roughness: 1,
  rest: 3,
  metalness: 1,
  quaternion: 4,
  scale: 3,
  seed: 1,
  color: 4,
});

const RECORD_BYTES = MESH_RECORD.stride * 4;

/** A pool of more pages than this is packed once three quarters of them are vacant. */
const LEAST_PACKED_PAGES = 16;

/** The records of all of a renderer's static meshes, in one texture. Batches take pages of it. */
export class MeshPool {
  readonly texture: RecordTexture;
  f32 = new Float32Array(0);
  /** Each is told when pages have moved. */
  readonly users = new Set<{ refresh(): void }>();
  /** Those in use, by number. */
  private readonly pages = new Map<number, CopyPage>();
  private pageCount = 0;
  private readonly vacant: number[] = [];
  private readonly dirty = new DirtyPages();

  constructor({ renderer }: ProxyContext) {
    this.texture = new RecordTexture(renderer, 'vec4');
  }

  takePage(): CopyPage {
    const first = this.vacant.pop() ?? this.pageCount++ * PAGE_RECORDS;
    const length = (first + PAGE_RECORDS) * MESH_RECORD.stride;
    if (length > this.f32.length) {
      const grown = new Float32Array(Math.max(length, this.f32.length * 2));
      grown.set(this.f32);
      this.f32 = grown;
    }
    const page = new CopyPage(first);
    this.pages.set(first / PAGE_RECORDS, page);
    return page;
  }

  givePage(page: CopyPage): void {
    this.pages.delete(page.first / PAGE_RECORDS);
    if (this.vacant.push(page.first) < this.pageCount) return;
    this.pageCount = this.vacant.length = 0;
    this.f32 = new Float32Array(0);
    this.texture.reserve(0);
  }

  /** Notes that a page's records have changed. */
  touch(page: CopyPage): void {
    page.bounds = 'stale';
    this.markDirty(page);
  }

  write(index: number, values: Float64Array, pose: number, surfaces: Float64Array, surface: number): void {
    const { f32 } = this;
    const at = index * MESH_RECORD.stride;
    for (let axis = 0; axis < 3; axis++) {
      const coordinate = values[pose + POSE.position + axis];
      const metres = Math.fround(Math.floor(coordinate));
      f32[at + MESH_RECORD.metres + axis] = metres;
      f32[at + MESH_RECORD.rest + axis] = coordinate - metres;
      f32[at + MESH_RECORD.scale + axis] = values[pose + POSE.scale + axis];
    }
    for (let part = 0; part < 4; part++) {
      f32[at + MESH_RECORD.quaternion + part] = values[pose + POSE.quaternion + part];
      f32[at + MESH_RECORD.color + part] = surfaces[surface + MESH_SURFACE.color + part];
    }
    f32[at + MESH_RECORD.roughness] = surfaces[surface + MESH_SURFACE.roughness];
    f32[at + MESH_RECORD.metalness] = surfaces[surface + MESH_SURFACE.metalness];
    f32[at + MESH_RECORD.seed] = surfaces[surface + MESH_SURFACE.seed];
  }

  readPose(index: number, pose: Float64Array): boolean {
    const { f32 } = this;
    const at = index * MESH_RECORD.stride;
    for (let axis = 0; axis < 3; axis++) {
      pose[POSE.position + axis] = f32[at + MESH_RECORD.metres + axis] + f32[at + MESH_RECORD.rest + axis];
      pose[POSE.scale + axis] = f32[at + MESH_RECORD.scale + axis];
    }
    for (let part = 0; part < 4; part++) pose[POSE.quaternion + part] = f32[at + MESH_RECORD.quaternion + part];
    return true;
  }

  move(from: number, to: number): void {
    this.f32.copyWithin(to * MESH_RECORD.stride, from * MESH_RECORD.stride, (from + 1) * MESH_RECORD.stride);
  }

  /** Uploads the pages that changed. */
  flush(): void {
    if (this.pageCount > Math.max(this.pages.size * 4, LEAST_PACKED_PAGES)) this.pack();
    if (this.dirty.count === 0) return;
    if (this.texture.reserve(this.pageCount * PAGE_RECORDS * RECORD_BYTES))
      for (const page of this.pages.values()) this.markDirty(page);
    this.dirty.takeRuns(this.upload);
  }

  dispose(): void {
    this.texture.dispose();
  }

  /** Moves the pages to the front, so that the room of those that have gone can be given back. */
  private pack(): void {
    const pageLength = PAGE_RECORDS * MESH_RECORD.stride;
    const packed = new Float32Array(this.pages.size * pageLength);
    this.pageCount = this.vacant.length = 0;
    const pages = [...this.pages.values()];
    this.pages.clear();
    for (const page of pages) {
      const start = page.first * MESH_RECORD.stride;
      packed.set(this.f32.subarray(start, start + pageLength), this.pageCount * pageLength);
      page.first = this.pageCount * PAGE_RECORDS;
      this.pages.set(this.pageCount++, page);
      // The bounds that a page keeps name its records.
      this.touch(page);
    }
    this.f32 = packed;
    for (const user of this.users) user.refresh();
  }

  private markDirty(page: CopyPage): void {
    this.dirty.mark(page.first / PAGE_RECORDS);
  }

  /** Up to the last record in use. */
  private readonly upload = (firstPage: number, endPage: number): void => {
    if (firstPage >= this.pageCount) return;
    const last = Math.min(endPage, this.pageCount) - 1;
    const start = firstPage * PAGE_RECORDS * RECORD_BYTES;
    const end = (last * PAGE_RECORDS + (this.pages.get(last)?.count ?? 0)) * RECORD_BYTES;
    this.texture.write(this, start, end - start, start);
  };
}

export const createMeshPool = (context: ProxyContext) => new MeshPool(context);
