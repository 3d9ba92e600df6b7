import { TwinloopError } from '../../shared/errors.js';
import type { Sender } from '../../shared/handoff/transport.js';

/** The heap blocks that one component holds, and which of them its renderer has been given. */
export class LinkBlocks {
  /** Says of each block whether the renderer may read it. */
  readonly all = new Map<number, boolean>();
  private readonly unsent = new Set<number>();

  /** Returns whether the block was not shared before. */
  share(pointer: number): boolean {
    this.check(pointer);
    if (this.all.get(pointer)) return false;
    this.all.set(pointer, true);
    this.unsent.add(pointer);
    return true;
  }

  delete(pointer: number): void {
    this.check(pointer);
    this.all.delete(pointer);
    this.unsent.delete(pointer);
  }

  send(sender: Sender): void {
    if (this.unsent.size === 0) return;
    for (const pointer of this.unsent) sender.share?.(pointer);
    this.unsent.clear();
  }

  /** For a new proxy, whose renderer may have none of them. */
  markUnsent(): void {
    for (const [pointer, isShared] of this.all) if (isShared) this.unsent.add(pointer);
  }

  private check(pointer: number): void {
    if (!this.all.has(pointer)) throw new TwinloopError('INVALID_STATE', `block ${pointer} is not this link's.`);
  }
}
