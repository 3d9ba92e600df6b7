import { RadixSort } from '../../shared/particles/radix-sort.js';

/** A run holds 64, 16, 4 or 1 copies. */
const RUN_BITS = [6, 4, 2, 0];
const SINGLES = RUN_BITS.length - 1;
/** A last section, which is not uploaded, has the sort keys of the singles. */
const KEYS = RUN_BITS.length;
/** From here a bulk copy is worth the view that it needs. */
const LONG_SECTION = 128;
const GREATEST_KEY = 2 ** 31 - 1;

/**
 * Declares `listedCopy(n)`, the index of the record of a draw's n-th copy. Runs of each length lie together in the
 * list, so that is a shift and one fetch, and the CPU lists a full page of copies with four words. A list that is one
 * range of records needs neither words nor a fetch.
 */
export const RUN_LIST_GLSL = /* glsl */ `
uniform highp usampler2D runs;
uniform ivec4 firstRuns;
uniform ivec4 firstCopies;
int listedCopy(int copy) {
  if (firstRuns.x < 0) return firstCopies.x + copy;
  // Selections, because indexing a vector by a variable is a loop on some GPUs.
  ivec3 section = copy >= firstCopies.w ? ivec3(firstRuns.w, firstCopies.w, ${RUN_BITS[3]})
    : copy >= firstCopies.z ? ivec3(firstRuns.z, firstCopies.z, ${RUN_BITS[2]})
    : copy >= firstCopies.y ? ivec3(firstRuns.y, firstCopies.y, ${RUN_BITS[1]}) : ivec3(firstRuns.x, 0, ${RUN_BITS[0]});
  int within = copy - section.y, run = section.x + (within >> section.z);
  uvec4 four = texelFetch(runs, texelOf(run >> 2), 0);
  uvec2 two = (run & 2) == 0 ? four.xy : four.zw;
  return int((run & 1) == 0 ? two.x : two.y) + (within & ((1 << section.z) - 1));
}
`;

const sorter = /* @__PURE__ */ new RadixSort();
const depthFloat = new Float32Array(1);
const depthBits = new Uint32Array(depthFloat.buffer);

/** The copies that one draw shows, as runs of neighbouring records. */
export class RunList {
  count = 0;
  /** For each length of run, where the first is in the list, and how many copies come before it. */
  readonly firstRuns = new Int32Array(RUN_BITS.length);
  readonly firstCopies = new Int32Array(RUN_BITS.length);
  private readonly sections = Array.from({ length: KEYS + 1 }, () => new Uint32Array(4));
  private readonly lengths = new Int32Array(KEYS + 1);
  /** The latest range, which stays open while ranges that adjoin it are added. */
  private rangeStart = 0;
  private rangeEnd = 0;

  get runCount(): number {
    const { lengths } = this;
    return lengths[0] + lengths[1] + lengths[2] + lengths[3];
  }

  clear(): void {
    this.count = this.rangeStart = this.rangeEnd = 0;
    this.lengths.fill(0);
  }

  addRange(first: number, count: number): void {
    if (first !== this.rangeEnd) {
      this.splitRange();
      this.rangeStart = first;
    }
    this.rangeEnd = first + count;
    this.count += count;
  }

  /** Adds one copy if `wanted` is 1. It takes no branch on that, which the CPU could not predict. */
  addIf(index: number, wanted: number): void {
    this.push(SINGLES, index);
    this.lengths[SINGLES] += wanted - 1;
    this.count += wanted;
  }

  /** Adds the copies that `count` of `indices` name. */
  addSingles(indices: Uint32Array, start: number, count: number): void {
    if (count === 0) return;
    const length = this.lengths[SINGLES];
    if (length + count > this.sections[SINGLES].length) this.grow(SINGLES, length + count);
    this.sections[SINGLES].set(indices.subarray(start, start + count), length);
    this.lengths[SINGLES] += count;
    this.count += count;
  }

  /** Adds one copy, for `finish` to sort. */
  addAtDepth(index: number, depth: number): void {
    // The bits of floats that are not negative sort as the floats do.
    depthFloat[0] = Math.max(depth, 0);
    this.push(KEYS, ~depthBits[0] & GREATEST_KEY);
    this.addIf(index, 1);
  }

  /** Call it after the last copy. A `sorted` list gets its farthest copy first. */
  finish(sorted: boolean): void {
    if (this.runCount === 0) {
      this.firstRuns[0] = -1;
      this.firstCopies[0] = this.rangeStart;
    } else if (sorted) {
      this.sort();
    } else {
      this.splitRange();
    }
  }

  /** The index of a sorted list's n-th copy. */
  sortedCopy(copy: number): number {
    return this.sections[SINGLES][copy];
  }

  /** Writes the runs from `start`, and returns where they end. */
  writeTo(words: Uint32Array, start: number): number {
    if (this.runCount === 0) return start;
    let next = start;
    for (let section = 0, copies = 0; section < RUN_BITS.length; section++) {
      const runs = this.sections[section];
      const length = this.lengths[section];
      this.firstRuns[section] = next;
      this.firstCopies[section] = copies;
      if (length > LONG_SECTION) words.set(runs.subarray(0, length), next);
      else for (let run = 0; run < length; run++) words[next + run] = runs[run];
      next += length;
      copies += length << RUN_BITS[section];
    }
    return next;
  }

  private sort(): void {
    const { sections, count } = this;
    const singles = sections[SINGLES];
    const keys = sections[KEYS];
    sorter.reset(count);
    for (let at = 0; at < count; at++) sorter.keys[at] = keys[at];
    sorter.sort(GREATEST_KEY);
    // The keys have served, so their room takes the result.
    for (let at = 0; at < count; at++) keys[at] = singles[sorter.order[at]];
    sections[SINGLES] = keys;
    sections[KEYS] = singles;
  }

  private splitRange(): void {
    const end = this.rangeEnd;
    for (let section = 0, next = this.rangeStart; next < end; section++) {
      const length = 1 << RUN_BITS[section];
      for (; next + length <= end; next += length) this.push(section, next);
    }
  }

  private push(section: number, value: number): void {
    const { sections } = this;
    const at = this.lengths[section]++;
    if (at === sections[section].length) this.grow(section, at);
    sections[section][at] = value;
  }

  private grow(section: number, length: number): void {
    const grown = new Uint32Array(length * 2);
    grown.set(this.sections[section]);
    this.sections[section] = grown;
  }
}
