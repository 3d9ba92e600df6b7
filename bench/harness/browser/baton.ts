const GAME = 0;
const RENDER = 1;

/** One shared word that lets the game and render workers take turns, so that neither slows the other. */
export class Baton {
  private readonly word: Int32Array;

  constructor(buffer: SharedArrayBuffer) {
    this.word = new Int32Array(buffer);
  }

  /** Blocks the game worker while the render worker has its turn. */
  lendToRenderer(): void {
    this.pass(RENDER);
    while (Atomics.load(this.word, 0) === RENDER) Atomics.wait(this.word, 0, RENDER);
  }

  /** Gives the render worker's every turn to `turn`. Its event loop runs in between. */
  async serve(turn: () => void): Promise<never> {
    for (;;) {
      while (Atomics.load(this.word, 0) === GAME) await Atomics.waitAsync(this.word, 0, GAME).value;
      turn();
      this.pass(GAME);
    }
  }

  private pass(to: number): void {
    Atomics.store(this.word, 0, to);
    Atomics.notify(this.word, 0);
  }
}
