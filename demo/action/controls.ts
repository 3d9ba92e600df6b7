import { Vector2 } from 'three';
import type { World } from 'twinloop/game';
import { ThumbStick } from '../arena/thumb-stick.js';

const RADIANS_A_PIXEL = 0.0025;
const STICK_RADIANS_A_SECOND = 2.6;

/** What the keys, the mouse, a gamepad and two thumbs ask for in this tick. */
export class Controls {
  /** As on the screen, with +Y down, and up to 1 long. */
  readonly move = new Vector2();
  /** Radians to the right and down. */
  readonly look = new Vector2();
  attack = false;
  swap = false;
  use = false;
  private readonly thumbs: ThumbStick[];

  constructor(private readonly world: World) {
    this.thumbs = [new ThumbStick(world, 'left'), new ThumbStick(world, 'right')];
  }

  read(dt: number): void {
    const { keys, pointer, pointerLocked, gamepads } = this.world.input;
    const { move, look } = this;
    const held = (letter: string, arrow: string) => Number(keys.held(`Key${letter}`) || keys.held(`Arrow${arrow}`));
    const [left, right] = this.thumbs;
    move.set(held('D', 'Right') - held('A', 'Left'), held('S', 'Down') - held('W', 'Up')).add(left.read());
    look.copy(right.read());
    this.attack = keys.held('Space') || keys.pressed('Space') || right.down;
    this.swap = keys.pressed('KeyQ');
    this.use = keys.pressed('KeyE');
    for (const pad of gamepads) {
      move.add(pad.leftStick);
      look.add(pad.rightStick);
      this.attack ||= pad.held('rightTrigger') || pad.held('west');
      this.swap ||= pad.pressed('north');
      this.use ||= pad.pressed('south');
    }
    move.clampLength(0, 1);
    look.multiplyScalar(STICK_RADIANS_A_SECOND * dt);

    if (!pointer || !pointerLocked) return;
    look.set(look.x + pointer.dx * RADIANS_A_PIXEL, look.y + pointer.dy * RADIANS_A_PIXEL);
    this.attack ||= pointer.held('left') || pointer.pressed('left');
  }
}
