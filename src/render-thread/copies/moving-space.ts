import { Object3D } from 'three';
import { applyMotion } from '../scene/motion.js';

/** A space for copies that moves as a whole, as a batch, a character or an emitter does. */
export class MovingSpace extends Object3D {
  override matrixAutoUpdate = false;

  constructor(root: Object3D) {
    super();
    root.add(this);
  }

  /** Takes a pose from the `MOTION` record at `offset`. Culling comes before three would update the matrices. */
  move(values: Float64Array, offset: number, blend: number): void {
    applyMotion(this, values, offset, blend);
    this.updateMatrix();
    this.updateMatrixWorld();
  }
}
