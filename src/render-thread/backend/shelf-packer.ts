import { roundUp } from '../../shared/layout.js';

export interface Cell {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface Shelf {
  y: number;
  height: number;
  /** The free stretches, from left to right. */
  gaps: { x: number; width: number }[];
}

/** Hands out rectangles of a texture, on shelves of similar heights. Every corner is a multiple of `step`. */
export class ShelfPacker {
  private readonly shelves: Shelf[] = [];

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly step = 1,
  ) {}

  get usedHeight(): number {
    const last = this.shelves.at(-1);
    return last ? last.y + last.height : 0;
  }

  allocate(leastWidth: number, leastHeight: number): Cell | undefined {
    const width = roundUp(leastWidth, this.step);
    const height = roundUp(leastHeight, this.step);
    const shelf = this.findShelf(width, height);
    const index = shelf?.gaps.findIndex((gap) => gap.width >= width) ?? -1;
    if (!shelf || index < 0) return undefined;
    const gap = shelf.gaps[index];
    const cell = { x: gap.x, y: shelf.y, width, height };
    gap.x += width;
    gap.width -= width;
    if (gap.width === 0) shelf.gaps.splice(index, 1);
    return cell;
  }

  free({ x, y, width }: Cell): void {
    const { shelves } = this;
    const shelf = shelves.find((candidate) => candidate.y === y) as Shelf;
    const gaps = [...shelf.gaps, { x, width }].sort((first, second) => first.x - second.x);
    shelf.gaps = [];
    for (const gap of gaps) {
      const last = shelf.gaps.at(-1);
      if (last && last.x + last.width === gap.x) last.width += gap.width;
      else shelf.gaps.push(gap);
    }
    while (shelves.length > 0 && this.isEmpty(shelves[shelves.length - 1])) shelves.pop();
  }

  clear(): void {
    this.shelves.length = 0;
  }

  private findShelf(width: number, height: number): Shelf | undefined {
    // Four classes for each doubling, so that a shelf wastes a fifth of its height at most.
    const wanted = roundUp(height, Math.max(this.step, 2 ** Math.floor(Math.log2(height) - 2)));
    const known =
      this.shelves.find((shelf) => shelf.height === wanted && shelf.gaps.some((gap) => gap.width >= width)) ??
      this.shelves.find((shelf) => shelf.height > wanted && this.isEmpty(shelf));
    if (known || width > this.width || this.usedHeight + wanted > this.height) return known;
    const shelf = { y: this.usedHeight, height: wanted, gaps: [{ x: 0, width: this.width }] };
    this.shelves.push(shelf);
    return shelf;
  }

  private isEmpty({ gaps }: Shelf): boolean {
    return gaps[0]?.width === this.width;
  }
}
