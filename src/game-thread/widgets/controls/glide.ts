import { MathUtils } from 'three';
import type { ComponentLink } from '../../core/component-link.js';

/** Rates of decay, a second: of the memory of a finger's speed, and of the speed once it has let go. */
const [FORGETTING, FRICTION] = [25, 3];
/** In pixels a second. */
const LEAST_SPEED = 20;

/** Follows the speed at which a finger scrolls a view, and carries the view on when the finger lifts. */
export class Glide {
  readonly stop: () => void;
  held = true;

  /** `scrollTo` returns whether the view moved. */
  constructor(link: ComponentLink, position: () => number, scrollTo: (position: number) => boolean) {
    let [speed, last] = [0, position()];
    this.stop = link.on('tick', (dt) => {
      if (this.held) {
        speed = MathUtils.damp(speed, (position() - last) / dt, FORGETTING, dt);
        last = position();
      } else {
        speed = MathUtils.damp(speed, 0, FRICTION, dt);
        if (Math.abs(speed) < LEAST_SPEED || !scrollTo(position() + speed * dt)) this.stop();
      }
    });
  }
}
