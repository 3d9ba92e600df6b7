import { NO_SLOT, SlotPool } from './slot-pool.js';

/** One tick's particles. Each array has an element for each particle. */
export interface Candidates {
  ids: Uint32Array;
  /** What each has selected to be shown as. Only the listener knows what the number means. */
  selections: Float32Array;
  /** The slot that each holds. It starts at `NO_SLOT` and travels with the particle. Only the assigner writes it. */
  slots: Float32Array;
  /** If given, only those with a 1 here may take a slot. */
  newborn: Float32Array | undefined;
}

export interface SlotListener {
  isEligible(selection: number): boolean;
  /** The particle at `index` has just taken a slot, or holds one and may have a new selection. */
  applySelection(index: number, selection: number, isNew: boolean): void;
  onSlot(event: 'acquire' | 'release', slot: number): void;
}

/**
 * Gives slots to particles. It remembers the slot and the selection that it saw at each index, so particles that kept both
 * cost a comparison each, and the rest of the work grows only with births, deaths and changes.
 */
export class SlotAssigner {
  readonly pool: SlotPool;
  /** By slot: its holder's index among the particles, or `NO_SLOT`, and its holder's id. */
  readonly indices: Int32Array;
  readonly ids: Uint32Array;
  private readonly seenSlots: Float32Array;
  private readonly seenSelections: Float32Array;
  private readonly changed: Int32Array;
  /** The particles' slots and selections and the seen ones, read as doubles, which compares two particles at once. */
  private readonly pairs: Float64Array[];
  private seenCount = 0;
  /** Whether an eligible particle may have gone without. */
  private anyWaiting = false;

  constructor(
    capacity: number,
    private readonly particles: Candidates,
    private readonly listener: SlotListener,
  ) {
    this.pool = new SlotPool(capacity);
    this.indices = new Int32Array(capacity).fill(NO_SLOT);
    this.ids = new Uint32Array(capacity);
    this.seenSlots = new Float32Array(capacity).fill(NO_SLOT);
    this.seenSelections = new Float32Array(capacity).fill(NaN);
    this.changed = new Int32Array(capacity);
    this.pairs = [particles.slots, particles.selections, this.seenSlots, this.seenSelections].map(
      ({ buffer, byteOffset }) => new Float64Array(buffer, byteOffset, capacity >> 1),
    );
  }

  /** Makes the next assignment visit every particle, because selections now mean something else. */
  revisitAll(): void {
    this.seenSelections.fill(NaN);
  }

  /** A particle keeps its slot for as long as it is eligible. */
  assignById(count: number, limit: number, time: number): void {
    const { pool, indices, changed, seenSlots, seenSelections, listener } = this;
    const { slots, selections } = this.particles;
    const changedCount = this.findChanges(count);

    // A slot that has left its index has moved to another of the changed ones, or its holder is dead.
    for (let entry = 0; entry < changedCount; entry++) {
      const index = changed[entry];
      if (slots[index] !== NO_SLOT) indices[slots[index]] = index;
    }
    for (let index = count; index < this.seenCount; index++) this.forget(index, time);
    for (let entry = 0; entry < changedCount; entry++) {
      const index = changed[entry];
      if (seenSlots[index] !== slots[index]) this.forget(index, time);
      seenSlots[index] = slots[index];
      seenSelections[index] = selections[index];
      if (slots[index] === NO_SLOT) continue;
      if (listener.isEligible(selections[index])) listener.applySelection(index, selections[index], false);
      else this.evict(index, time);
    }
    for (let index = count - 1; pool.held > limit; index--) {
      if (slots[index] !== NO_SLOT) this.evict(index, time);
      this.anyWaiting = true;
    }
    this.seenCount = count;

    const everyone = this.anyWaiting;
    this.anyWaiting = false;
    for (let entry = 0, end = everyone ? count : changedCount; entry < end; entry++) {
      const index = everyone ? entry : changed[entry];
      if (slots[index] !== NO_SLOT || !listener.isEligible(selections[index])) continue;
      if (pool.held < limit && this.mayTake(index)) {
        this.assign(index, this.acquire(index));
        continue;
      }
      this.anyWaiting = true;
      if (pool.held >= limit) return;
    }
  }

  /** The first eligible particles take slots 0, 1, 2 and so on, whoever held them before. */
  assignInOrder(count: number, limit: number, time: number): void {
    const { pool, listener } = this;
    const { slots, selections, ids } = this.particles;
    let slot = 0;
    for (let index = 0; index < count; index++) {
      const allowed = slot < limit && (slots[index] !== NO_SLOT || this.mayTake(index));
      if (!allowed || !listener.isEligible(selections[index])) {
        slots[index] = NO_SLOT;
        continue;
      }
      // The pool hands out the slot that was freed last, so each comes back under its own index.
      if (slot < pool.held && this.ids[slot] !== ids[index]) this.release(slot, time);
      if (this.indices[slot] === NO_SLOT) this.acquire(index);
      this.assign(index, slot++);
    }
    while (pool.held > slot) this.release(pool.held - 1, time);
  }

  /** Frees every slot and gives it back. For when no particle is left. */
  clear(): void {
    for (let slot = this.indices.length - 1; this.pool.held > 0; slot--) {
      if (this.indices[slot] !== NO_SLOT) this.release(slot, 0);
    }
    this.pool.shrink(Infinity, 0);
    this.seenSlots.fill(NO_SLOT, 0, this.seenCount);
    this.seenSelections.fill(NaN, 0, this.seenCount);
    this.seenCount = 0;
  }

  private findChanges(count: number): number {
    const { seenSlots, seenSelections, changed } = this;
    const { slots, selections } = this.particles;
    const [slotPairs, selectionPairs, seenSlotPairs, seenSelectionPairs] = this.pairs;
    let found = 0;
    for (let pair = 0; pair * 2 < count; pair++) {
      const same = slotPairs[pair] === seenSlotPairs[pair] && selectionPairs[pair] === seenSelectionPairs[pair];
      if (same && pair < slotPairs.length) continue;
      for (let index = pair * 2; index < Math.min(pair * 2 + 2, count); index++) {
        if (slots[index] !== seenSlots[index] || selections[index] !== seenSelections[index]) changed[found++] = index;
      }
    }
    return found;
  }

  private mayTake(index: number): boolean {
    const { newborn } = this.particles;
    return !newborn || newborn[index] === 1;
  }

  /** Drops what was seen at `index`, and frees that slot unless its holder has turned up elsewhere. */
  private forget(index: number, time: number): void {
    const slot = this.seenSlots[index];
    if (slot !== NO_SLOT && this.indices[slot] === index) this.release(slot, time);
    this.seenSlots[index] = NO_SLOT;
    this.seenSelections[index] = NaN;
  }

  private evict(index: number, time: number): void {
    this.release(this.particles.slots[index], time);
    this.particles.slots[index] = this.seenSlots[index] = NO_SLOT;
  }

  private assign(index: number, slot: number): void {
    const { slots, selections } = this.particles;
    const isNew = slots[index] === NO_SLOT;
    slots[index] = this.seenSlots[index] = slot;
    this.indices[slot] = index;
    this.listener.applySelection(index, selections[index], isNew);
  }

  private acquire(index: number): number {
    const slot = this.pool.take();
    this.ids[slot] = this.particles.ids[index];
    this.listener.onSlot('acquire', slot);
    return slot;
  }

  private release(slot: number, time: number): void {
    this.listener.onSlot('release', slot);
    this.indices[slot] = NO_SLOT;
    this.pool.free(slot, time);
  }
}
