import { DIRECTORY_ENTRY } from '../../../shared/handoff/frame-directory.js';
import { SLOT_COUNT } from '../../../shared/handoff/snapshot-ring.js';
import type { Directory } from '../../../shared/handoff/transport.js';
import type { Publisher } from './publisher.js';
import type { SnapshotChannel } from './snapshot-channel.js';

const LEAST_CAPACITY = 64;
const BYTES_PER_CHANNEL = SLOT_COUNT * DIRECTORY_ENTRY.stride * 8;
/** Publications between two searches for room that channels no longer need. */
const TRIM_PERIOD = 64;

/** The open channels of a world. It keeps room to list them all in every slot, so that a publication takes none. */
export class ChannelTable implements Directory {
  pointer: number;
  capacity = LEAST_CAPACITY;
  /** Those that may have room to give back. */
  readonly grown = new Set<SnapshotChannel>();
  private count = 0;

  constructor(private readonly publisher: Publisher) {
    this.pointer = publisher.heap.allocate(this.capacity * BYTES_PER_CHANNEL, 'the snapshot ring');
  }

  add(owner: string): void {
    const capacity = this.count * 2;
    if (this.count === this.capacity)
      this.move(this.publisher.heap.allocate(capacity * BYTES_PER_CHANNEL, owner), capacity);
    this.count++;
  }

  remove(channel: SnapshotChannel): void {
    this.count--;
    this.grown.delete(channel);
  }

  /** Gives back the room that a period had no use for. Once the heap has refused anything, all that is not in use. */
  trim(): void {
    const { heap, publication } = this.publisher;
    if (heap.hasRefused || publication % TRIM_PERIOD === 0) {
      for (const channel of this.grown) if (!channel.trim(heap.hasRefused)) this.grown.delete(channel);
      heap.hasRefused = false;
    }
    if (this.capacity === LEAST_CAPACITY || this.count * 4 > this.capacity) return;
    const capacity = Math.max(this.count * 2, LEAST_CAPACITY);
    const pointer = heap.tryAllocate(capacity * BYTES_PER_CHANNEL);
    if (pointer) this.move(pointer, capacity);
  }

  private move(pointer: number, capacity: number): void {
    this.publisher.retire([this.pointer]);
    this.pointer = pointer;
    this.capacity = capacity;
  }
}
