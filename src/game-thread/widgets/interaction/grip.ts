import type { Panel } from '../panel/panel.js';
import type { Aim, Pixel } from './aim.js';

/**
 * Where a drag is, on its panel as that lay at the press. Measured on the panel as it lies now, a slider that moves
 * or bends it would move under the pointer, and so drag itself.
 */
export class Grip {
  private frozen: () => Pixel | undefined;
  /** Where the aim last met the frozen panel, and the real one. */
  private held: Pixel | undefined;
  private live: Pixel | undefined;
  /** From the frozen panel's pixels to the drag's. */
  private offset: Pixel;

  constructor(
    private readonly aim: Aim,
    private readonly panel: Panel,
    private position: Pixel,
  ) {
    this.frozen = aim.freeze(panel);
    this.held = this.frozen();
    this.live = position;
    this.offset = subtract(position, this.held ?? position);
  }

  follow(): Pixel {
    const { aim, panel } = this;
    let held = this.frozen();
    const live = aim.isRay ? aim.hit(panel, true) : undefined;
    // A ray that has moved less on the real panel travels with it, as in a cockpit, and takes the frozen one along.
    if (live && this.live && distance(live, this.live) < distance(held, this.held)) {
      this.offset = subtract(this.position, this.live);
      this.frozen = aim.freeze(panel);
      held = live;
    }
    if (held) this.position = { x: held.x + this.offset.x, y: held.y + this.offset.y };
    this.held = held;
    this.live = live;
    return this.position;
  }
}

function subtract(first: Pixel, second: Pixel): Pixel {
  return { x: first.x - second.x, y: first.y - second.y };
}

function distance(first: Pixel | undefined, second: Pixel | undefined): number {
  return first && second ? Math.hypot(first.x - second.x, first.y - second.y) : Infinity;
}
