/**
 * Typed views of the whole heap. A pointer is a byte offset: the float at `pointer` is `f32[pointer / 4]`.
 * A view keeps its old length when the heap grows, so read it from here again after anything that allocates.
 */
export class HeapViews {
  u8!: Uint8Array;
  u32!: Uint32Array;
  i32!: Int32Array;
  f32!: Float32Array;
  f64!: Float64Array;

  /** @internal */
  constructor(readonly memory: WebAssembly.Memory) {
    this.rebuild();
  }

  /** Makes sure that the views reach byte `end`, which another thread may have grown the heap to. */
  cover(end: number): void {
    if (end <= this.u8.length) return;
    // An engine may tell this thread of another's growth late. Growing by nothing makes it check now.
    this.memory.grow(0);
    this.rebuild();
  }

  private rebuild(): void {
    const { buffer } = this.memory;
    this.u8 = new Uint8Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}
