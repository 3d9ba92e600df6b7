/** Which pages of an array have changed, so that only those are copied or uploaded. The owner chooses a page's size. */
export class DirtyPages {
  private flags: Uint8Array;
  private list: Uint32Array;
  private listed = 0;

  /** It grows to any page that is marked. `pageCount` only saves the growing. */
  constructor(pageCount = 0) {
    this.flags = new Uint8Array(pageCount);
    this.list = new Uint32Array(pageCount);
  }

  get count(): number {
    return this.listed;
  }

  /** True if the page was clean. */
  mark(page: number): boolean {
    if (page >= this.flags.length) this.grow(Math.max(page + 1, this.flags.length * 2));
    if (this.flags[page]) return false;
    this.flags[page] = 1;
    this.list[this.listed++] = page;
    return true;
  }

  /** The dirty pages in rising order, which are clean from now on. The list is valid until the next `mark`. */
  take(): Uint32Array {
    const pages = this.list.subarray(0, this.listed).sort();
    for (let index = 0; index < pages.length; index++) this.flags[pages[index]] = 0;
    this.listed = 0;
    return pages;
  }

  /** As `take`, in runs from `first` up to `end`. A run bridges up to `gap` clean pages. `visit` must not mark. */
  takeRuns(visit: (first: number, end: number) => void, gap = 0): void {
    if (this.listed === 0) return;
    const pages = this.take();
    for (let index = 0; index < pages.length; index++) {
      const first = pages[index];
      while (index + 1 < pages.length && pages[index + 1] - pages[index] <= gap + 1) index++;
      visit(first, pages[index] + 1);
    }
  }

  private grow(pageCount: number): void {
    const { flags, list } = this;
    this.flags = new Uint8Array(pageCount);
    this.list = new Uint32Array(pageCount);
    this.flags.set(flags);
    this.list.set(list);
  }
}
