import { LINE, ORIGIN } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../component-link.js';
import type { SnapshotChannel } from '../handoff/snapshot-channel.js';
import type { VectorLike } from '../values/vector.js';
import { LineBatch } from './line-batch.js';
import type { LineStyle } from './line-style.js';

const { stride: LINE_WORDS } = LINE;
const FIRST_LINES = 256;

/** The lines that one tick draws. They are written straight into the snapshot. */
export class TickBatch extends LineBatch {
  /** Word offsets in the heap. A line fits while `next` is below `end`, and all are 0 until a tick's first line. */
  private start = 0;
  private next = 0;
  private end = 0;
  private showsLines = false;
  private commitDue = false;
  private channel!: SnapshotChannel;

  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    this.channel = link.openChannel('the lines of one tick');
  }

  /** Adds a line if there is room and its ends are vectors, and says whether it did. */
  add(from: VectorLike, to: VectorLike, style: LineStyle): boolean {
    const { next } = this;
    if (next >= this.end || !this.writeLine(next, from, to, style)) return false;
    this.next = next + LINE_WORDS;
    return true;
  }

  /** Opens the batch for this tick, or doubles it. */
  makeRoom({ heap, world }: ComponentLink): void {
    const { channel } = this;
    const usedWords = this.next - this.start;
    if (usedWords > 0) channel.resize(channel.capacity * 2, usedWords * 4);
    this.start = channel.begin(FIRST_LINES * LINE_WORDS * 4) / 4;
    this.next = this.start + (usedWords || ORIGIN.stride);
    this.end = this.start + channel.capacity / 4 - LINE_WORDS + 1;
    this.floats = heap.f32;
    this.words = heap.i32;
    // Floats are finest near their origin, and it is near the camera that an error would show.
    if (usedWords === 0) this.writeOrigin(this.start, world.camera.worldPose);
    this.askToCommit();
  }

  /** Ends the lines that are on screen with the next publication. Those written since replace them. */
  expire(): void {
    if (this.showsLines) this.askToCommit();
  }

  clear(): void {
    this.start = this.next = this.end = 0;
    this.expire();
  }

  override publish(): void {
    // A new renderer gets the committed lines by itself, and a paused world must keep them.
    if (!this.commitDue) return;
    const bytes = (this.next - this.start) * 4;
    this.channel.commit(bytes);
    this.showsLines = bytes > 0;
    this.commitDue = false;
    this.start = this.next = this.end = 0;
  }

  private askToCommit(): void {
    this.commitDue = true;
    this.markChanged();
  }
}
