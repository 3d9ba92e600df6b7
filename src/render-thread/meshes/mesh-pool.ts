import { defineLayout } from '../../shared/layout.js';
import { MESH_SURFACE } from '../../shared/meshes/mesh-records.js';
import { POSE } from '../../shared/pose.js';
import { RecordTexture } from '../backend/record-texture.js';
import { createCopyFactory } from '../copies/copy-factory.js';
import { CopyPage } from '../copies/copy-page.js';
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
/** Uploading this many unchanged records costs less than another call. */
const MERGED_GAP = 256;

/** A pool of more pages than this is packed once three quarters of them are vacant. */
const LEAST_PACKED_PAGES = 16;

const texel = (field: number) => `texelFetch(meshes, texelOf(first + ${field / 4}), 0)`;

export const MESH_FACTORY = /* @__PURE__ */ createCopyFactory(/* glsl */ `
uniform highp sampler2D meshes;
Copy fetchCopy(int index, inout Vertex vertex, out uint seed) {
  int first = index * ${MESH_RECORD.stride / 4};
  vec4 metres = ${texel(MESH_RECORD.metres)}, rest = ${texel(MESH_RECORD.rest)}, scale = ${texel(MESH_RECORD.scale)};
  seed = uint(scale.w);
  vertex.finish = vec2(metres.w, rest.w);
  // In integers, which no compiler may reorder with the sum that follows.
  vec3 position = vec3(ivec3(metres.xyz) - ivec3(anchor)) + rest.xyz;
  return Copy(position, ${texel(MESH_RECORD.quaternion)}, scale.xyz, ${texel(MESH_RECORD.color)});
}
`);

/** The records of all of a renderer's static meshes, in one texture. Batches take pages of it. */
export class MeshPool {
  readonly texture: RecordTexture;
  f32 = new Float32Array(0);
  readonly u32 = new Uint32Array(0);
  /** Each is told when pages have moved. */
  readonly users = new Set<{ refresh(): void }>();
  private readonly pages = new Set<CopyPage>();
  private pageCount = 0;
  private readonly vacant: number[] = [];
  private readonly changed = new Set<CopyPage>();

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
    this.pages.add(page);
    return page;
  }

  givePage(page: CopyPage): void {
    this.changed.delete(page);
    this.pages.delete(page);
    if (this.vacant.push(page.first) < this.pageCount) return;
    this.pageCount = this.vacant.length = 0;
    this.f32 = new Float32Array(0);
    this.texture.reserve(0);
  }

  /** Notes that a page's records have changed. */
  touch(page: CopyPage): void {
    page.bounds = 'stale';
    this.changed.add(page);
  }

  write(index: number, values: Float64Array, pose: number, looks: Float64Array, look: number): void {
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
      f32[at + MESH_RECORD.color + part] = looks[look + MESH_SURFACE.color + part];
    }
    f32[at + MESH_RECORD.roughness] = looks[look + MESH_SURFACE.roughness];
    f32[at + MESH_RECORD.metalness] = looks[look + MESH_SURFACE.metalness];
    f32[at + MESH_RECORD.seed] = looks[look + MESH_SURFACE.seed];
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
    if (this.changed.size === 0) return;
    const records = this.pageCount * PAGE_RECORDS;
    if (this.texture.reserve(records * RECORD_BYTES)) {
      this.upload(0, records);
    } else {
      let start = 0;
      let end = 0;
      for (const { first, count } of [...this.changed].sort((one, other) => one.first - other.first)) {
        if (first > end + MERGED_GAP || start === end) {
          this.upload(start, end);
          start = first;
        }
        end = first + count;
      }
      this.upload(start, end);
    }
    this.changed.clear();
  }

  dispose(): void {
    this.texture.dispose();
  }

  /** Moves the pages to the front, so that the room of those that have gone can be given back. */
  private pack(): void {
    const pageLength = PAGE_RECORDS * MESH_RECORD.stride;
    const packed = new Float32Array(this.pages.size * pageLength);
    this.pageCount = this.vacant.length = 0;
    for (const page of this.pages) {
      const start = page.first * MESH_RECORD.stride;
      packed.set(this.f32.subarray(start, start + pageLength), this.pageCount * pageLength);
      page.first = this.pageCount++ * PAGE_RECORDS;
      this.changed.add(page);
    }
    this.f32 = packed;
    for (const user of this.users) user.refresh();
  }

  private upload(start: number, end: number): void {
    if (end > start) this.texture.write(this, start * RECORD_BYTES, (end - start) * RECORD_BYTES, start * RECORD_BYTES);
  }
}

export const createMeshPool = (context: ProxyContext) => new MeshPool(context);
