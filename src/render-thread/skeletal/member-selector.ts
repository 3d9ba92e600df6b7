import type { HeapViews } from '../../shared/heap-views.js';
import { MEMBER } from '../../shared/skeletal/crowd.js';
import { listIndex } from '../copies/copy-selector.js';
import { type CopyPage, MIRRORED, type Selection } from '../copies/copy-source.js';
import type { LodChoice } from '../copies/lod-choice.js';
import type { ViewVolume } from '../copies/view-volume.js';
import { CuttingPlanes, PLANE_COUNT } from './cutting-planes.js';
import { EXPONENT_SHIFT, LONGEST_MOVES, type MemberRange } from './member-range.js';

/** Members are listed this many at a time, so that the lists' scratch stays in the cache. */
const CHUNK = 2048;
const { position: POSITION, displacement: DISPLACEMENT, size: SIZE, steps: STEPS } = MEMBER;

/** In a smaller crowd each picture would serve too few members, and a lighter model's levels cost no more than one. */
export const IMPOSTOR_MINIMUM = { members: 128, triangles: 1000 };

/** Draws far members some other way. */
export interface StandIns {
  /** Called at the start of every selection. */
  clear(volume: ViewVolume): void;
  /** Returns the distance over size from which to offer it any of `count` members. */
  begin(volume: ViewVolume, count: number): number;
  /** Returns whether it will draw the member. */
  take(index: number, record: number): boolean;
}

const cutting = new CuttingPlanes();
/** By LOD: the members of a chunk, and how many they are. */
let listed = new Uint32Array(0);
let lengths = new Int32Array(0);
/** By LOD: the least and the greatest square of distance over size at which a member keeps it. */
let spans = new Float64Array(0);

/**
 * Culls a crowd's members and gives each its LOD, in one pass over their records. Members come in no order that a CPU
 * could predict, so the one branch is on what is rare: that a member has left the LOD that it had.
 */
export class MemberSelector {
  standIns: StandIns | undefined = undefined;
  /** The square of what `standIns.begin` gave. */
  private farLimit = Infinity;
  /** By record. Records move when members die, and the LOD that one then finds here is only a poor guess. */
  private readonly lastLods = { viewer: new Uint8Array(0), other: new Uint8Array(0) };

  constructor(
    private readonly heap: HeapViews,
    private readonly range: MemberRange,
    private readonly lodRadius: number,
  ) {}

  /** For records with no shape. No vertex is further than `reach` from a member of size 1. */
  select(page: CopyPage, selection: Selection, reach: number): boolean {
    const { choices, lists, hysteresis } = selection;
    const [{ count: limitCount, limits }] = choices;
    if (!isEven(choices[0])) return false;
    this.farLimit = (this.standIns?.begin(selection.volume, page.count) ?? Infinity) ** 2;
    cutting.find(this.heap.f32, this.range, page, selection.volume, choices[0].volume.eye);
    const lodCount = lists.length / 2;
    if (lengths.length < lodCount) {
      listed = new Uint32Array(lodCount * CHUNK);
      lengths = new Int32Array(lodCount);
      spans = new Float64Array(lodCount * 2);
    }
    spans.fill(NaN);
    for (let lod = 0; lod <= limitCount; lod++) {
      spans[lod * 2] = lod > 0 ? (limits[lod - 1] * this.lodRadius) ** 2 : -1;
      spans[lod * 2 + 1] = lod < limitCount ? (limits[lod] * this.lodRadius * hysteresis) ** 2 : Infinity;
    }
    const memory = hysteresis > 1 ? 'viewer' : 'other';
    if (this.lastLods[memory].length < this.range.count) this.lastLods[memory] = new Uint8Array(this.range.count * 2);
    const lods = this.lastLods[memory];
    for (let start = 0; start < page.count; start += CHUNK) {
      lengths.fill(0);
      this.selectChunk(page, start, Math.min(start + CHUNK, page.count), selection, reach, lods);
      for (let lod = 0; lod < lodCount; lod++) {
        lists[listIndex(lod, page.windings === MIRRORED)].addSingles(listed, lod * CHUNK, lengths[lod]);
      }
    }
    return true;
  }

  private selectChunk(
    page: CopyPage,
    start: number,
    end: number,
    selection: Selection,
    reach: number,
    lods: Uint8Array,
  ) {
    const { f32, u32 } = this.heap;
    const { first, stride } = this.range;
    const { lodRadius, farLimit, standIns } = this;
    const { indices } = page;
    const { margin, hysteresis, choices } = selection;
    const [viewer, light] = choices;
    const { perspective, eye } = viewer.volume;
    const { x: eyeX, y: eyeY, z: eyeZ } = eye;
    const lightLods = light.count;
    const culls = margin < Infinity;
    const [chunk, counts, kept, moves, shift] = [listed, lengths, spans, LONGEST_MOVES, EXPONENT_SHIFT];
    const { planes: p, count: cuttingCount } = cutting;
    const nearest = perspective ? cutting.nearest : 0;
    // In locals, since a compiler must assume that each store below may change an array.
    const [ax, ay, az, aw, bx, by, bz, bw] = [p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]];
    const [cx, cy, cz, cw, dx, dy, dz, dw] = [p[8], p[9], p[10], p[11], p[12], p[13], p[14], p[15]];
    const [ex, ey, ez, ew, fx, fy, fz, fw] = [p[16], p[17], p[18], p[19], p[20], p[21], p[22], p[23]];
    for (let place = page.first + start, last = page.first + end; place < last; place++) {
      const index = indices === undefined ? place : indices[place];
      const record = (first + Math.imul(index, stride)) | 0;
      const x = f32[(record + POSITION) | 0];
      const y = f32[(record + POSITION + 1) | 0];
      const z = f32[(record + POSITION + 2) | 0];
      // The size's step is the upper half of its word. The lower half, read with it, only adds a little.
      const size = Math.abs(f32[(record + SIZE) | 0]) + Math.abs(f32[(record + STEPS) | 0]);

      const square = perspective ? (x - eyeX) * (x - eyeX) + (y - eyeY) * (y - eyeY) + (z - eyeZ) * (z - eyeZ) : 1;
      let lod = lods[index];
      if (!(square > size * size * kept[lod * 2] && square <= size * size * kept[lod * 2 + 1])) {
        lod = lods[index] = viewer.lodAfter(lod, Math.sqrt(square), size * lodRadius, hysteresis);
      }
      if (lightLods > lod) lod = Math.max(lod, light.lodAt(light.distanceTo(x, y, z), size * lodRadius));

      let seen = 1;
      const planeCount = square < nearest ? PLANE_COUNT : cuttingCount;
      if (culls && planeCount > 0) {
        let clearance = Math.min(ax * x + ay * y + az * z + aw, bx * x + by * y + bz * z + bw);
        if (planeCount > 2) clearance = Math.min(clearance, cx * x + cy * y + cz * z + cw);
        if (planeCount > 3) clearance = Math.min(clearance, dx * x + dy * y + dz * z + dw);
        if (planeCount > 4)
          clearance = Math.min(clearance, ex * x + ey * y + ez * z + ew, fx * x + fy * y + fz * z + fw);
        const radius = reach * size + moves[u32[(record + DISPLACEMENT) | 0] >>> shift] + margin;
        seen = +(clearance + radius >= 0);
      }
      if (square > size * size * farLimit && seen && standIns?.take(index, record)) continue;
      const length = counts[lod];
      chunk[lod * CHUNK + length] = index;
      counts[lod] = length + seen;
    }
  }
}

/** Whether distances in the crowd's space are those that the camera goes by, as they are unless it is squashed. */
function isEven({ volume }: LodChoice): boolean {
  const { x, y, z } = volume.eye;
  return Math.abs(volume.distanceTo(x + 1, y + 1, z + 1) ** 2 - 3) < 1e-3;
}
