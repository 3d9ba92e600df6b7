import { checkFunction } from '../../../shared/check.js';

/** The stages of a tick, in order. Input is latched before them, and the snapshot is published after. */
export const STAGE_NAMES = ['tick', 'simulate', 'renderers', 'postSystemTick', 'complete', 'endOfTick'] as const;

export type StageName = (typeof STAGE_NAMES)[number];

/** Gets the fixed step, in seconds. */
export type TickCallback = (dt: number) => void;

/** The callbacks of one stage. One that is added while the stage runs starts with the next tick. */
export class StageCallbacks {
  private entries: { callback: TickCallback | undefined }[] = [];
  private removedCount = 0;
  private next = 0;
  /** Negative unless a run is under way, or was cut short by a throw. */
  private end = -1;

  add(callback: TickCallback): () => void {
    const entry: (typeof this.entries)[number] = { callback: checkFunction('callback', callback) };
    this.entries.push(entry);
    return () => {
      if (!entry.callback) return;
      entry.callback = undefined;
      this.removedCount++;
      this.sweep();
    };
  }

  /** After a throw, the next run goes on behind the callback that threw, so each runs once in every tick. */
  run(dt: number): void {
    if (this.end < 0) this.end = this.entries.length;
    while (this.next < this.end) this.entries[this.next++].callback?.(dt);
    this.next = 0;
    this.end = -1;
    this.sweep();
  }

  private sweep(): void {
    if (this.end >= 0 || this.removedCount * 2 <= this.entries.length) return;
    this.entries = this.entries.filter(({ callback }) => callback);
    this.removedCount = 0;
  }
}
