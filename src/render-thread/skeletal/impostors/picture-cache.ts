import type { StoredClip } from '../baked-clips-proxy.js';
import { frameAt } from '../clip-cells.js';
import { BLOCK_SIZE, type Block, type ImpostorAtlas } from './impostor-atlas.js';
import { ATLAS_SIZE, BORDER, PICTURE } from './picture.js';

/** Large cells leave some blocks to the small, which serve many more members. */
const CELLS = [
  { size: 16, reserve: 0 },
  { size: 24, reserve: 16 },
  { size: 32, reserve: 40 },
  { size: 48, reserve: 80 },
];
export const MOST_TEXELS = 48 - 2 * BORDER;
/** A member needs a cell whose texels are within the pixel error. While there is room, it gets one this much finer. */
const OVERSAMPLING = 2;
/** There is room while more blocks than this are free. */
const ROOM = 300;
/** In texels: how far the outermost point may be off for the picture's angle, and again for its frame. */
const SLACK = 0.8;
/** Past every frame, so that a clip that has ended stays at its last one, whatever the stride. */
const ENDED = 2 ** 29;

/** How a member is seen. One record serves all, since numbers passed to a call are boxed one by one. */
export interface Sight {
  /** The time in its clip. */
  seconds: number;
  /** How many pixel errors it spans. */
  texels: number;
  azimuth: number;
  elevation: number;
}

export interface Picture {
  readonly block: Block;
  /** A `PICTURE` record, with its frame. */
  readonly values: readonly number[];
  isBaked: boolean;
}

/** The pictures of one clip in cells of one size. */
class Series {
  readonly pictures = new Map<number, Picture>();
  readonly texels: number;
  /** Steps to half a turn, and frames from one picture to the next. With 0, the baked frames are too far apart. */
  readonly steps: number;
  readonly stride: number;

  constructor(clip: StoredClip, size: number) {
    this.texels = size - 2 * BORDER;
    const gap = (2 * SLACK * spanOf(clip)) / this.texels;
    // Even, so that one picture looks straight ahead and level.
    this.steps = 2 * Math.max(Math.ceil((Math.PI * clip.girth) / gap / 2), 2);
    this.stride = Math.min(Math.floor(gap / clip.longestMove), clip.frameCount * 2);
  }
}

/** The width or the height of what a clip stays in, whichever is more. */
export function spanOf({ girth, bottom, top }: StoredClip): number {
  return Math.max(2 * girth, top - bottom);
}

/**
 * The pictures that one crowd's members have needed. All views of all frames would not fit, but a crowd shows few of
 * them, and many members share each. One that is missing is queued, and its member is a mesh meanwhile.
 */
export class PictureCache {
  /** `PICTURE` records that wait to be baked. */
  readonly queue = { f32: new Float32Array(0), pictures: [] as Picture[] };
  /** Whether a picture was lost that a list may hold. */
  hasLost = false;
  private readonly series: Series[][] = [];
  private readonly blocks = new Set<Block>();
  /** By size of cell: the block that is being filled, and what has gone into it. */
  private readonly open: ({ block: Block; keys: [Series, number][] } | undefined)[] = [];

  constructor(
    private readonly atlas: ImpostorAtlas,
    private readonly mostQueued: number,
  ) {
    this.queue.f32 = new Float32Array(mostQueued * PICTURE.stride);
  }

  /** The baked picture of a clip, if there is one. */
  find(clip: StoredClip, sight: Sight): Picture | undefined {
    const { seconds, texels } = sight;
    const all = this.series[clip.clip] ?? this.addSeries(clip);
    let least = 0;
    while (least < CELLS.length && all[least].texels < texels) least++;
    if (!(all[least]?.stride > 0)) return undefined;
    let best = least;
    while (best + 1 < CELLS.length && all[best].texels < texels * OVERSAMPLING && all[best + 1].stride > 0) best++;

    const { duration, frameCount } = clip;
    const frame =
      seconds < duration ? frameAt(clip.cells, Math.min(seconds + duration / (2 * frameCount), duration)) : ENDED;
    const fine = this.lookUp(clip, best, frame, sight, best === least);
    if (fine || best === least) return fine;
    // Coarse pictures come first, since each serves more members.
    const coarse = this.lookUp(clip, least, frame, sight, true);
    if (coarse && this.atlas.freeCount > ROOM) this.lookUp(clip, best, frame, sight, true);
    return coarse;
  }

  /** Call it once the queue has been drawn into the atlas. */
  finishQueue(): void {
    for (const picture of this.queue.pictures) picture.isBaked = true;
    this.queue.pictures.length = 0;
  }

  /** For a frame that shows the pictures of the one before. */
  keepAll(): void {
    for (const block of this.blocks) block.lastUse = this.atlas.frame;
  }

  clear(): void {
    for (const block of this.blocks) this.atlas.release(block);
  }

  private addSeries(clip: StoredClip): Series[] {
    this.series[clip.clip] = CELLS.map(({ size }) => new Series(clip, size));
    return this.series[clip.clip];
  }

  private lookUp(clip: StoredClip, cell: number, nearest: number, sight: Sight, wants: boolean) {
    const { pictures, steps, stride } = this.series[clip.clip][cell];
    const frame = Math.min(Math.round(nearest / stride) * stride, clip.frameCount - 1);
    const around = Math.round((sight.azimuth / Math.PI + 2) * steps) % (2 * steps);
    const above = Math.round((sight.elevation / Math.PI + 0.5) * steps);
    const key = (frame * (steps + 1) + above) * 2 * steps + around;
    const picture = pictures.get(key);
    if (picture) picture.block.lastUse = this.atlas.frame;
    else if (wants && key >= 0) this.request(clip, cell, key, frame, around, above);
    return picture?.isBaked ? picture : undefined;
  }

  private request(clip: StoredClip, cell: number, key: number, frame: number, around: number, above: number) {
    const { queue } = this;
    if (queue.pictures.length >= this.mostQueued) return;
    const { size, reserve } = CELLS[cell];
    const across = BLOCK_SIZE / size;
    let open = this.open[cell];
    if (!open || open.keys.length >= across ** 2) {
      if (this.atlas.freeCount <= reserve) return;
      open = this.openBlock(cell);
    }
    const { block, keys } = open;
    const series = this.series[clip.clip][cell];
    const values = Array<number>(PICTURE.stride).fill(0.5);
    values[PICTURE.subject] = clip.firstFrame + frame;
    values[PICTURE.corner] =
      block.corner + (Math.floor(keys.length / across) * ATLAS_SIZE + (keys.length % across)) * size;
    values[PICTURE.cellSize] = size;
    values[PICTURE.girth] = clip.girth;
    values[PICTURE.azimuth] = (around / series.steps) * Math.PI;
    values[PICTURE.elevation] = (above / series.steps - 0.5) * Math.PI;
    values[PICTURE.middle] = (clip.top + clip.bottom) / 2;
    values[PICTURE.halfHeight] = (clip.top - clip.bottom) / 2;
    const picture = { block, values, isBaked: false };
    block.lastUse = this.atlas.frame;
    keys.push([series, key]);
    series.pictures.set(key, picture);
    queue.f32.set(values, queue.pictures.length * PICTURE.stride);
    queue.pictures.push(picture);
  }

  private openBlock(cell: number) {
    const keys: [Series, number][] = [];
    const block: Block = this.atlas.take(() => this.lose(block, keys, cell));
    this.blocks.add(block);
    this.open[cell] = { block, keys };
    return this.open[cell];
  }

  private lose(block: Block, keys: readonly [Series, number][], cell: number): void {
    const { queue } = this;
    for (const [series, key] of keys) series.pictures.delete(key);
    if (this.open[cell]?.block === block) this.open[cell] = undefined;
    this.blocks.delete(block);
    this.hasLost = true;
    queue.pictures = queue.pictures.filter((picture) => picture.block !== block);
    for (const [at, { values }] of queue.pictures.entries()) queue.f32.set(values, at * PICTURE.stride);
  }
}
