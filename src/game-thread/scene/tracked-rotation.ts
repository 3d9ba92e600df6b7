import { Euler, Quaternion } from 'three';
import { invalid } from '../../shared/check.js';
import { POSE } from '../../shared/pose.js';
import type { TrackedValues } from './tracked-vector.js';

const X = POSE.quaternion;

/** A `Quaternion` that writes each change into a pose, and keeps an `Euler` in step once one is asked for. */
export class TrackedRotation extends Quaternion {
  readonly #source: TrackedValues;
  #euler: Euler | undefined;
  /** The angles that were last accepted. Others give the same rotation, but turn on from it differently. */
  #angles: Euler | undefined;
  #keepEuler = false;

  constructor(source: TrackedValues) {
    const { local } = source;
    super(local[X], local[X + 1], local[X + 2], local[X + 3]);
    this.#source = source;
  }

  get euler(): Euler {
    this.#euler ??= this.#createEuler();
    return this.#euler;
  }

  override clone(): this {
    return new Quaternion().copy(this) as this;
  }

  /** The hook that three calls after each change, for its own `Object3D`. Its typings leave it out. */
  _onChangeCallback(): void {
    const { x, y, z, w } = this;
    const { local } = this.#source;
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    if (!Number.isFinite(length)) {
      this.#keepEuler = true;
      if (this.#angles) Object.assign(this.euler, this.#angles);
      this.fromArray(local, X);
      this.#keepEuler = false;
      throw invalid('the rotation', 'finite', [x, y, z, w]);
    }
    if (!this.#keepEuler) this.#euler?.setFromQuaternion(this, undefined, false);
    this.#angles?.copy(this.euler);
    // Setting the parts one by one may pass through zero.
    if (length === 0) return;
    const factor = Math.abs(length - 1) < 1e-12 ? 1 : 1 / length;
    const sameAxis = local[X] === x * factor && local[X + 1] === y * factor && local[X + 2] === z * factor;
    if (sameAxis && local[X + 3] === w * factor) return;
    local[X] = x * factor;
    local[X + 1] = y * factor;
    local[X + 2] = z * factor;
    local[X + 3] = w * factor;
    this.#source.markMoved();
  }

  #createEuler(): Euler {
    const euler = new Euler().setFromQuaternion(this);
    this.#angles = euler.clone();
    const _onChangeCallback = () => {
      this.#keepEuler = true;
      this.setFromEuler(euler);
      this.#keepEuler = false;
    };
    return Object.assign(euler, { _onChangeCallback });
  }
}
