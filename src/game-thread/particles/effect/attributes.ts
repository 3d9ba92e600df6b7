import { invalid } from '../../../shared/check.js';
import type { Float, Numeric, Vec3, Vec4 } from '../../kernels/expression/values.js';
import { refuseExtra } from './arguments.js';

/** Something that each particle has. It gets a column only in an emitter that writes it, and else reads as `initial`. */
export class Attribute<Value extends Numeric = Numeric> {
  /** For the compiler alone. It has no value. */
  declare readonly type: Value;
  private earlier: Attribute<Value> | undefined;

  /** @internal */
  constructor(
    readonly name: string,
    readonly initial: readonly number[],
    /** @internal Whether it starts every tick as `initial`. Such an attribute usually needs no column. */
    readonly perTick = false,
    /** @internal The attribute whose earlier value this one holds. */
    readonly previousOf?: Attribute<Value>,
  ) {}

  /** Its value at the end of the last tick, or at birth. */
  get previous(): Attribute<Value> {
    this.earlier ??= new Attribute(`previous ${this.name}`, this.initial, true, this);
    return this.earlier;
  }
}

/**
 * Declares an attribute of your own. Its starting value gives its type.
 *
 * @example
 * const HEALTH = attribute('health', 100);
 */
export function attribute(name: string, initial: number): Attribute<Float>;
export function attribute(name: string, initial: readonly [number, number, number]): Attribute<Vec3>;
export function attribute(name: string, initial: readonly [number, number, number, number]): Attribute<Vec4>;
export function attribute(name: string, initial: number | readonly number[], ...extra: []): Attribute {
  refuseExtra('attribute', extra);
  const values = [initial].flat();
  if (![1, 3, 4].includes(values.length) || values.some((value) => typeof value !== 'number' || Number.isNaN(value))) {
    throw invalid(`the starting value of attribute "${name}"`, 'one, three or four numbers', initial);
  }
  return new Attribute(name, values);
}

const builtIn = <Value extends Numeric>(name: string, ...initial: number[]) => new Attribute<Value>(name, initial);
const perTick = <Value extends Numeric>(name: string, ...initial: number[]) =>
  new Attribute<Value>(name, initial, true);

/** What every particle can have. `attribute` declares more. */
export const ATTRIBUTES = {
  /** In the emitter's frame. */
  position: builtIn<Vec3>('position', 0, 0, 0),
  velocity: builtIn<Vec3>('velocity', 0, 0, 0),
  age: builtIn<Float>('age', 0),
  /** The particle dies when its age reaches this. */
  lifetime: builtIn<Float>('lifetime', Infinity),
  /** A sprite's width in metres, and a factor for a mesh. */
  size: builtIn<Float>('size', 1),
  /** Linear, and not premultiplied. */
  color: builtIn<Vec4>('color', 1, 1, 1, 1),
  /** A sprite's turn about the line of sight, in radians. */
  rotation: builtIn<Float>('rotation', 0),
  /** A mesh's turn, as a quaternion. */
  orientation: builtIn<Vec4>('orientation', 0, 0, 0, 1),
  /** A mesh's scale along its own axes. */
  scale: builtIn<Vec3>('scale', 1, 1, 1),
  /** A flipbook's frame. */
  frame: builtIn<Float>('frame', 0),
  /** Four numbers for a material's hooks. */
  dynamic: builtIn<Vec4>('dynamic', 0, 0, 0, 0),
  /** This tick's factors on size and colour. Modules multiply into them, so that several can stack. */
  sizeFactor: perTick<Float>('sizeFactor', 1),
  colorFactor: perTick<Vec4>('colorFactor', 1, 1, 1, 1),
  /** The normal of what the particle hit in this tick, and zero if it hit nothing. */
  hitNormal: perTick<Vec3>('hitNormal', 0, 0, 0),
};

/** @internal Its column holds integers. */
export const ID = builtIn<Float>('id', 0);

/** @internal 1 in the tick of a particle's birth. */
export const NEWBORN = perTick<Float>('newborn', 0);

/** @internal Seconds of the tick that are left after the particle's last move, which a contact or death cut short. */
export const TIME_LEFT = builtIn<Float>('time left', 0);

/** @internal Seconds that a life shorter than a tick stood still, to be drawn once. Its events are that much older. */
export const TIME_HELD = builtIn<Float>('time held', 0);

/** @internal Seconds that it took from its previous position to its present one. */
export const TRAVEL_TIME = perTick<Float>('travel time', 0);

/** @internal 1 if the nearest thing that it has met in this tick kills. A nearer surface may still save it. */
export const LETHAL_CONTACT = perTick<Float>('lethal contact', 0);
