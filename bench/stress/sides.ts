import type { SharedLink } from '../../src/shared/handoff/shared-link.js';
import type { Abuse } from './abuse.js';
import { Board, type BoardMemory } from './board.js';
import { GameSide } from './game-side.js';
import { RenderSide } from './render-side.js';

/** What a stress worker answers to. Either worker could play either side. */
export class Sides {
  private game: GameSide | undefined;
  private renderer: RenderSide | undefined;

  beginGame(memory: BoardMemory, abuse: Abuse, seed: number): SharedLink {
    if (!this.game || abuse.growth) {
      this.game?.dispose();
      this.game = new GameSide(new Board(memory));
    }
    return this.game.begin(abuse, seed);
  }

  beginRenderer(memory: BoardMemory, link: SharedLink, abuse: Abuse, seed: number): void {
    this.renderer = new RenderSide(new Board(memory), link, abuse, seed);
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
