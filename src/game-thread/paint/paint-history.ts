import { PAGE_FLOATS, PaintLayer } from './paint-layer.js';

/** A saved page, with an allowance for the objects that hold it. */
const SAVED_PAGE_BYTES = PAGE_FLOATS * 4 + 256;
/** How many copies of the layer the oversized steps may hold together. */
const OVERSIZED_LAYERS = 2;

interface Step {
  /** The pages that it changed, as they are on its other side. Undoing and redoing both swap them with the layer's. */
  readonly pages: Map<number, Float32Array>;
  /** Whether it leaves the mesh with no paint of its own. */
  readonly clears: boolean;
}

const spare = new Float32Array(PAGE_FLOATS);

/** Undo and redo within a budget of bytes. The oldest steps go first. */
export class PaintHistory {
  bytes = 0;
  /** While set, the ends of calls do not end the step. */
  grouping = false;
  private budget = 0;
  private readonly done: Step[] = [];
  private readonly undone: Step[] = [];
  /** The last of `done` while it takes more pages. */
  private open: Step | undefined;
  /** Steps larger than the whole budget. They have their own, since no earlier step can be undone without them. */
  private readonly oversized = new Set<Step>();
  private oversizedBytes = 0;
  private oversizedBudget = 0;

  get limit(): number {
    return this.budget;
  }

  set limit(bytes: number) {
    if (bytes === this.budget) return;
    this.endStep();
    for (const step of this.oversized) if (bytes < this.budget || bytesOf(step) <= bytes) this.unmarkOversized(step);
    this.budget = bytes;
    this.trim();
  }

  /** Call it before a page changes. */
  save(layer: PaintLayer, page: number): void {
    if (this.budget === 0 || this.open?.pages.has(page)) return;
    this.record(layer, page, false);
  }

  /** Makes a step of a layer that was dropped: its pages that differ from the model's own colours. */
  saveCleared(layer: PaintLayer): void {
    if (this.budget === 0) return;
    this.endStep();
    const { colors } = new PaintLayer(layer.model);
    for (let at = 0; at < colors.length; at++) {
      if (colors[at] === layer.colors[at]) continue;
      const page = Math.floor(at / PAGE_FLOATS);
      this.record(layer, page, true);
      at = (page + 1) * PAGE_FLOATS - 1;
    }
    this.endStep();
  }

  endCall(): void {
    if (!this.grouping) this.endStep();
  }

  /** Only now is it known whether the step fits the budget, so only now do older ones make room. */
  endStep(): void {
    if (this.open && bytesOf(this.open) > this.budget) {
      this.oversized.add(this.open);
      this.oversizedBytes += bytesOf(this.open);
    }
    this.open = undefined;
    this.trim();
  }

  /** The step that would be undone or redone next. */
  peek(action: 'undo' | 'redo'): Step | undefined {
    return (action === 'undo' ? this.done : this.undone).at(-1);
  }

  /** Undoes or redoes the step that `peek` gives. */
  swap(action: 'undo' | 'redo', layer: PaintLayer): void {
    const [from, to] = action === 'undo' ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.pop() as Step;
    for (const [page, saved] of step.pages) {
      const present = layer.colors.subarray(page * PAGE_FLOATS, (page + 1) * PAGE_FLOATS);
      spare.set(present);
      present.set(saved);
      saved.set(spare);
      layer.markChanged(page);
    }
    to.push(step);
  }

  private record({ colors }: PaintLayer, page: number, clears: boolean): void {
    if (!this.open) {
      while (this.undone.length > 0) this.forget(this.undone.pop() as Step);
      this.open = { pages: new Map(), clears };
      this.done.push(this.open);
      this.oversizedBudget = OVERSIZED_LAYERS * Math.ceil(colors.length / PAGE_FLOATS) * SAVED_PAGE_BYTES;
    }
    this.open.pages.set(page, colors.slice(page * PAGE_FLOATS, (page + 1) * PAGE_FLOATS));
    this.bytes += SAVED_PAGE_BYTES;
  }

  private trim(): void {
    while (this.bytes - this.oversizedBytes > this.budget || this.oversizedBytes > this.oversizedBudget) {
      this.forget((this.done.shift() ?? this.undone.shift()) as Step);
    }
  }

  private forget(step: Step): void {
    this.bytes -= bytesOf(step);
    this.unmarkOversized(step);
  }

  private unmarkOversized(step: Step): void {
    if (this.oversized.delete(step)) this.oversizedBytes -= bytesOf(step);
  }
}

function bytesOf(step: Step): number {
  return step.pages.size * SAVED_PAGE_BYTES;
}
