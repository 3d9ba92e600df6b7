import { Vector3, type Vector3Like } from 'three';
import { invalid } from '../../shared/check.js';

const AXES = ['x', 'y', 'z'] as const;

/** The methods of `Vector3` that write one axis after another. */
const WRITES_AXES =
  /^(add|apply|clamp|cross|divide|from|lerp|max|min|multiply|project|reflect|setFrom|setLength|sub|transform|unproject)/;
const draft = new Vector3();

type Method = (this: Vector3, ...args: unknown[]) => Vector3;

/** Numbers that a vector is a view of, and whom to tell when they change. */
export interface TrackedValues {
  readonly local: number[];
  markMoved(): void;
}

// Vector3's methods without its constructor, whose plain fields would make V8 treat the object as a dictionary.
function VectorMethods(): void {}
VectorMethods.prototype = Vector3.prototype;

/** A `Vector3` that reports each change, so that nothing has to poll the components that stand still. */
export class TrackedVector extends (VectorMethods as unknown as typeof Vector3) {
  readonly #label: string;
  readonly #source: TrackedValues;
  readonly #offset: number;

  constructor(label: string, source: TrackedValues, offset: number) {
    super();
    this.#label = label;
    this.#source = source;
    this.#offset = offset;
    // As own properties, so that spreading, JSON and postMessage see x, y and z as on any other vector.
    Object.defineProperties(this, TrackedVector.#accessors);
  }

  override set(x: number, y: number, z = this.z): this {
    // All three are checked first, so that a bad one changes nothing.
    if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) {
      throw invalid(this.#label, 'three finite numbers', [x, y, z]);
    }
    const { local } = this.#source;
    const offset = this.#offset;
    if (local[offset] === x && local[offset + 1] === y && local[offset + 2] === z) return this;
    local[offset] = x;
    local[offset + 1] = y;
    local[offset + 2] = z;
    this.#source.markMoved();
    return this;
  }

  override copy({ x, y, z }: Vector3Like): this {
    return this.set(x, y, z ?? NaN);
  }

  override add({ x, y, z }: Vector3Like): this {
    return this.set(this.x + x, this.y + y, this.z + z);
  }

  override addScaledVector({ x, y, z }: Vector3Like, scale: number): this {
    return this.set(this.x + x * scale, this.y + y * scale, this.z + z * scale);
  }

  override fromArray(values: ArrayLike<number>, offset = 0): this {
    return this.set(values[offset], values[offset + 1], values[offset + 2] ?? NaN);
  }

  override clone(): this {
    return new Vector3(this.x, this.y, this.z) as this;
  }

  static readonly #accessors: PropertyDescriptorMap = Object.fromEntries(
    AXES.map((axis, index) => [
      axis,
      {
        enumerable: true,
        get(this: TrackedVector) {
          return this.#source.local[this.#offset + index];
        },
        set(this: TrackedVector, value: number) {
          const { local } = this.#source;
          if (local[this.#offset + index] === value) return;
          if (!Number.isFinite(value)) throw invalid(`${this.#label}.${axis}`, 'a finite number', value);
          local[this.#offset + index] = value;
          this.#source.markMoved();
        },
      },
    ]),
  );
}

// Each works on a draft, so that a result which is refused for one axis changes none.
for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(Vector3.prototype))) {
  if (!WRITES_AXES.test(name) || Object.hasOwn(TrackedVector.prototype, name)) continue;
  const value: Method = function (first, second, third) {
    return this.copy((method as Method).call(draft.copy(this), first, second, third));
  };
  Object.defineProperty(TrackedVector.prototype, name, { value, writable: true, configurable: true });
}
