import { Vector3 } from 'three';
import { invalid } from '../../shared/check.js';

const AXES = ['x', 'y', 'z'] as const;

// Vector3's methods without its constructor, whose plain fields would make V8 treat the object as a dictionary.
function VectorMethods(): void {}
VectorMethods.prototype = Vector3.prototype;

/** A `Vector3` that reports each change, so that nothing has to poll the components that stand still. */
export class TrackedVector extends (VectorMethods as unknown as typeof Vector3) {
  readonly #label: string;
  readonly #onChange: () => void;
  readonly #values: [number, number, number];

  constructor(label: string, initial: number, onChange: () => void) {
    super();
    this.#label = label;
    this.#onChange = onChange;
    this.#values = [initial, initial, initial];
    // As own properties, so that spreading, JSON and postMessage see x, y and z as on any other vector.
    Object.defineProperties(this, TrackedVector.#accessors);
  }

  override set(x: number, y: number, z = this.z): this {
    // All three are checked first, so that a bad one changes nothing.
    if (!Number.isFinite(x + y + z)) throw invalid(this.#label, 'three finite numbers', [x, y, z]);
    return super.set(x, y, z);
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
          return this.#values[index];
        },
        set(this: TrackedVector, value: number) {
          if (this.#values[index] === value) return;
          if (!Number.isFinite(value)) throw invalid(`${this.#label}.${axis}`, 'a finite number', value);
          this.#values[index] = value;
          this.#onChange();
        },
      },
    ]),
  );
}
