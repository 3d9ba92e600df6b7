import { STYLE } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { createFiniteScan, type FiniteScan } from '../kernels/finite-scan.js';
import { LineBatch } from './line-batch.js';
import type { LineStyle } from './line-style.js';

export type Point = readonly number[] & { x: number; y: number; z: number };

const FIRST_BYTES = 4096;
/** Whole lines, few enough to be checked while their copy is still in the cache. */
const PIECE_WORDS = 6 * 2048;
const WORLD_ORIGIN = [0, 0, 0];

/** The elements that one tick draws. They are written straight into the snapshot. */
export class TickBatch extends LineBatch {
  private readonly elements = new Cursor();
  private readonly styles = new Cursor();
  /** Whether the last style's origin is the world's, which is too coarse for any but points that were floats already. */
  private isAbsolute = false;
  private showsElements = false;
  private commitDue = false;
  private scan: FiniteScan | undefined;

  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    for (const cursor of [this.elements, this.styles]) cursor.channel = link.openChannel('the lines of one tick');
  }

  /**
   * Adds a line in the style of the last, if there is room and its ends are vectors, and says whether it did. This is
   * the path of nearly every line, and is kept small enough to be inlined into the caller's loop.
   */
  repeat(from: Point, to: Point): boolean {
    if (from === undefined || from === null || to === undefined || to === null) return false;
    if (from.length === 3 && to.length === 3) return this.append(from[0], from[1], from[2], to[0], to[1], to[2]);
    return this.append(from.x, from.y, from.z, to.x, to.y, to.z);
  }

  add(points: Float64Array, style: LineStyle): void {
    const record = this.open(this.elementWords, style, false);
    this.writeElement(record, points);
    this.elements.next += this.elementWords;
  }

  /** Adds lines by copying, since their ends are records as they are, if all are finite. Says whether they were. */
  addAll(ends: Float32Array, style: LineStyle): boolean {
    const record = this.open(ends.length, style, true);
    this.scan ??= createFiniteScan((this.link as ComponentLink).heap.memory);
    for (let first = 0; first < ends.length; first += PIECE_WORDS) {
      const piece = ends.subarray(first, first + PIECE_WORDS);
      this.floats.set(piece, record + first);
      if (!this.scan(record + first, record + first + piece.length)) return false;
    }
    this.elements.next += ends.length;
    return true;
  }

  /** Ends the elements that are on screen with the next publication. Those written since replace them. */
  expire(): void {
    if (this.showsElements) this.askToCommit();
  }

  clear(): void {
    this.elements.rewind();
    this.styles.rewind();
    this.expire();
  }

  override publish(): void {
    // A new renderer gets the committed records by itself, and a paused world must keep them.
    if (!this.commitDue) return;
    this.showsElements = this.elements.used > 0;
    this.commitDue = false;
    this.elements.commit();
    this.styles.commit();
  }

  /** Makes room for `wordCount` words in `style`, and returns where they go. */
  private open(wordCount: number, style: LineStyle, isAbsolute: boolean): number {
    const { elements, styles } = this;
    const { heap, world } = this.link as ComponentLink;
    // First, because room that was taken is given back only after a commit.
    if (!this.commitDue) this.askToCommit();
    elements.reserve(wordCount);
    styles.reserve(STYLE.stride);
    const { f32, i32 } = heap;
    this.floats = f32;
    this.words = i32;
    const last = styles.next - STYLE.stride;
    const isSame =
      styles.used > 0 &&
      isAbsolute === this.isAbsolute &&
      i32[last + STYLE.color] === style.color.word &&
      i32[last + STYLE.stroke] === style.stroke &&
      f32[last + STYLE.thickness] === Math.fround(style.thickness) &&
      f32[last + STYLE.period] === Math.fround(style.period);
    if (!isSame) {
      // Floats are finest near their origin, and it is near the camera that an error would show.
      this.writeStyle(styles.next, style, isAbsolute ? WORLD_ORIGIN : world.camera.worldPose);
      i32[styles.next + STYLE.first] = elements.used / this.elementWords;
      styles.next += STYLE.stride;
      this.isAbsolute = isAbsolute;
    }
    return elements.next;
  }

  private append(x: number, y: number, z: number, endX: number, endY: number, endZ: number): boolean {
    const { elements, floats, originX, originY, originZ } = this;
    const { next } = elements;
    // Only finite numbers give 0.
    const isValid = areNumbers(x, y, z) && areNumbers(endX, endY, endZ) && (x + y + z + (endX + endY + endZ)) * 0 === 0;
    if (!isValid || next + 6 > elements.end) return false;
    elements.next = next + 6;
    floats[next] = x - originX;
    floats[next + 1] = y - originY;
    floats[next + 2] = z - originZ;
    floats[next + 3] = endX - originX;
    floats[next + 4] = endY - originY;
    floats[next + 5] = endZ - originZ;
    return true;
  }

  private askToCommit(): void {
    this.commitDue = true;
    this.markChanged();
  }
}

function areNumbers(x: unknown, y: unknown, z: unknown): boolean {
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number';
}

/** Appends to a channel. Its places are word offsets in the heap, and all are 0 until a tick's first record. */
class Cursor {
  channel!: SnapshotChannel;
  next = 0;
  end = 0;
  private start = 0;

  get used(): number {
    return this.next - this.start;
  }

  reserve(wordCount: number): void {
    if (this.next + wordCount <= this.end) return;
    const { channel, used } = this;
    const bytes = Math.max((used + wordCount) * 4, FIRST_BYTES);
    // The shifts keep these small integers, which a division would turn into boxed doubles.
    this.start = channel.begin(bytes, used * 4) >>> 2;
    this.next = this.start + used;
    this.end = this.start + (channel.capacity >>> 2);
  }

  rewind(): void {
    this.start = this.next = this.end = 0;
  }

  commit(): void {
    this.channel.commit(this.used * 4);
    this.rewind();
  }
}
