import { MEGABYTE } from '../../../shared/heap.js';
import { assetError, checkSize } from '../asset-error.js';
import type { Download } from '../download.js';

/**
 * A file names a mesh, a skin or an accessor in a few bytes, so its size says little of its cost. These count what is
 * named, as often as it is named.
 */
const MAX_COUNTS = {
  nodes: 200_000,
  parts: 200_000,
  allParts: 1_000_000,
  primitives: 200_000,
  deformed: 50_000,
  indices: 1_000_000_000,
  weights: 2_000_000,
  offsets: 200_000_000,
  joints: 10_000_000,
  influences: 128,
  files: 10_000,
  channels: 1_000_000,
  variants: 1_000_000,
  extras: 2_000_000,
};

/** Any file may decode to this share of `sizeLimit`, and beyond that to this many times its own size. */
const SMALL_FILE_SHARE = 1 / 8;
const MAX_EXPANSION = 1000;

type Kind = keyof typeof MAX_COUNTS;

const MEANINGS: Record<Kind, string> = {
  nodes: 'nodes and instances',
  parts: 'parts (nodes times primitives)',
  allParts: 'parts in its levels of detail together',
  primitives: 'primitives',
  deformed: 'skinned or morphed parts',
  indices: 'vertices to draw in one level of detail (nodes times indices)',
  weights: 'morph weights (nodes times targets)',
  offsets: 'morph offsets (parts times vertices times targets)',
  joints: 'joints to pose (skinned parts times joints)',
  influences: 'joints on a vertex',
  files: 'linked files',
  channels: 'animation channels',
  variants: 'choices of a material (materials times variants)',
  extras: 'extras that nodes take from their meshes, lights and cameras',
};

/** What one load has cost so far. Each cost is counted before it is paid. */
export class Limits {
  private readonly counts = new Map<Kind, number>();
  private bytes = 0;

  constructor(
    private readonly name: string,
    private readonly download: Download,
  ) {}

  count(kind: Kind, more: number): void {
    const count = (this.counts.get(kind) ?? 0) + more;
    this.counts.set(kind, count);
    this.check(kind, count);
  }

  check(kind: Kind, count: number): void {
    if (Number.isNaN(count)) throw new TypeError(`the number of its ${MEANINGS[kind]} is not a number`);
    if (count <= MAX_COUNTS[kind]) return;
    const limit = `${MAX_COUNTS[kind].toLocaleString('en')} ${MEANINGS[kind]}`;
    throw assetError(
      this.name,
      `has more than ${limit}. Split it, or place the copies from game code.`,
      'LIMIT_REACHED',
    );
  }

  /** Counts memory that is made from the file's accessors. */
  spend(bytes: number): void {
    this.bytes += bytes;
    this.checkDecoded(this.bytes);
  }

  checkDecoded(bytes: number): void {
    if (Number.isNaN(bytes)) throw new TypeError('one of its sizes is not a number');
    const { sizeLimit, progress } = this.download;
    checkSize(`${this.name}, once decoded,`, bytes, sizeLimit);
    const inProportion = sizeLimit * SMALL_FILE_SHARE + (progress.loaded * MAX_EXPANSION) / MEGABYTE;
    checkSize(`${this.name}, which has only ${progress.loaded} bytes,`, bytes, inProportion);
  }
}
