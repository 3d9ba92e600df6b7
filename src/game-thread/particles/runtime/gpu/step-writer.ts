/** The words of the step that is being written. Its arrays are replaced when it grows. */
export class StepWriter {
  words = new Uint32Array(256);
  floats = new Float32Array(this.words.buffer);
  length = 0;

  /** Returns where `count` more words go. They hold what an earlier step left. */
  add(count: number): number {
    if (this.length + count > this.words.length) {
      const grown = new Uint32Array((this.length + count) * 2);
      grown.set(this.words);
      this.words = grown;
      this.floats = new Float32Array(grown.buffer);
    }
    this.length += count;
    return this.length - count;
  }

  copy(source: Uint32Array, first: number, count: number): void {
    const at = this.add(count);
    for (let word = 0; word < count; word++) this.words[at + word] = source[first + word];
  }
}
