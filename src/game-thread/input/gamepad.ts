import { checkChoice, checkNumber, FRACTION, type NumberRule } from '../../shared/check.js';
import type { InputEvent } from '../../shared/input.js';
import { Buttons } from './buttons.js';

/** In the order of the browsers' standard mapping. The face buttons are named by place, as their labels differ. */
const BUTTON_NAMES = [
  'south',
  'east',
  'west',
  'north',
  'leftShoulder',
  'rightShoulder',
  'leftTrigger',
  'rightTrigger',
  'select',
  'start',
  'leftStick',
  'rightStick',
  'up',
  'down',
  'left',
  'right',
  'home',
] as const;

/** A name of the standard mapping, or an index. */
export type GamepadButton = (typeof BUTTON_NAMES)[number] | number;

/** How far an analogue button goes before it counts as held. */
const PRESS_DEPTH = 0.25;
const INDEX_RULE: NumberRule = { integer: true, min: 0 };

/** A game controller, as one tick sees it. */
export class Gamepad extends Buttons<GamepadButton> {
  /** The browser's description of it. */
  id = '';
  /** From -1 to 1, with +X to the right and +Y down. Zero inside the dead zone. */
  readonly leftStick = { x: 0, y: 0 };
  readonly rightStick = { x: 0, y: 0 };
  /** Every axis as the browser gives it, with no dead zone. */
  axes: readonly number[] = [];
  /** @internal Whether it is unplugged. It is listed for one more tick, which sees its release. */
  gone = false;
  private deadShare = 0.15;
  private values: readonly number[] = [];
  private next = { values: this.values, axes: this.axes };

  /** @internal */
  constructor(
    /** The browser's number for it, which it keeps while it is connected. */
    readonly index: number,
  ) {
    super();
  }

  /** The share of a stick's travel that counts as rest. */
  get deadZone(): number {
    return this.deadShare;
  }

  set deadZone(share: number) {
    this.deadShare = checkNumber('deadZone', share, FRACTION);
  }

  /** How far a button or a trigger is pressed, from 0 to 1. */
  value(button: GamepadButton): number {
    this.check(button);
    return this.values[typeof button === 'number' ? button : BUTTON_NAMES.indexOf(button)] ?? 0;
  }

  /** @internal */
  update({ id, buttons: values, axes }: Extract<InputEvent, { type: 'gamepad' }>): void {
    this.id = id;
    this.next = { values, axes };
    for (const [index, value] of values.entries()) {
      this.set(index, value >= PRESS_DEPTH);
      if (index < BUTTON_NAMES.length) this.set(BUTTON_NAMES[index], value >= PRESS_DEPTH);
    }
  }

  /** @internal */
  override releaseAll(): void {
    super.releaseAll();
    this.next = { values: [], axes: [] };
  }

  /** @internal */
  override latch(paused: boolean): void {
    super.latch(paused);
    ({ values: this.values, axes: this.axes } = this.next);
    this.readStick(this.leftStick, 0);
    this.readStick(this.rightStick, 2);
  }

  /** @internal */
  protected check(button: GamepadButton): GamepadButton {
    const name = "a gamepad's button";
    return typeof button === 'number' ? checkNumber(name, button, INDEX_RULE) : checkChoice(name, button, BUTTON_NAMES);
  }

  /** The dead zone is round, and travel starts from zero at its edge, so that slow and diagonal moves are possible. */
  private readStick(stick: { x: number; y: number }, firstAxis: number): void {
    const x = this.axes[firstAxis] ?? 0;
    const y = this.axes[firstAxis + 1] ?? 0;
    const tilt = Math.hypot(x, y);
    const travel = (Math.min(tilt, 1) - this.deadZone) / (1 - this.deadZone);
    stick.x = travel > 0 ? (x / tilt) * travel : 0;
    stick.y = travel > 0 ? (y / tilt) * travel : 0;
  }
}
