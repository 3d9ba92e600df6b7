import { openReceiver } from '../../src/render-thread/core/open-receiver.js';
import { type Abuse, createVitals } from './abuse.js';
import { Board, type BoardMemory } from './board.js';
import { GameSide } from './game-side.js';
import { RenderSide } from './render-side.js';

/** What a stress worker answers to. Either worker could play either side. */
export class Sides {
  private game: GameSide | undefined;
  private renderer: RenderSide | undefined;

  beginGame(memory: BoardMemory, abuse: Abuse, seed: number, port: MessagePort): Promise<void> {
    if (this.game?.abuse.transport !== abuse.transport || abuse.growth) {
      this.game?.dispose();
      this.game = new GameSide(new Board(memory), abuse);
    }
    return this.game.begin(abuse, seed, port);
  }

  async beginRenderer(memory: BoardMemory, abuse: Abuse, seed: number, port: MessagePort): Promise<void> {
    this.renderer = new RenderSide(new Board(memory), await openReceiver(port, createVitals(abuse)), abuse, seed);
  }

  endGame(): Promise<number> {
    return (this.game as GameSide).end();
  }

  endRenderer(lastTick: number): void {
    this.renderer?.end(lastTick);
  }

  /** Resolves once the worker has loaded. */
  ready(): void {}
}
