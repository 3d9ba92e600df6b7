import { Object3D } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { blendFor, type Frame, type ProxyContext } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';

/** A space for copies that moves as a whole, as a batch, a character or an emitter does. */
export class MovingSpace extends Object3D {
  override matrixAutoUpdate = false;
  /** Whether it has yet to reach the newest record's pose. */
  isMoving = false;
  private readonly motion = { offset: 0, tick: 0 };

  constructor(private readonly context: ProxyContext) {
    super();
    context.root.add(this);
  }

  /** Takes records that start with a `MOTION`. */
  receive({ pointer, tick }: Readonly<RecordRange>): void {
    this.motion.offset = pointer / 8;
    this.motion.tick = tick;
    this.isMoving = true;
  }

  /** Returns whether it moved. It updates its matrices, because culling comes before three would. */
  move(frame: Readonly<Frame>): boolean {
    if (!this.isMoving) return false;
    const blend = blendFor(frame, this.motion.tick);
    applyMotion(this, this.context.heap.f64, this.motion.offset, blend);
    this.updateMatrix();
    this.updateMatrixWorld();
    this.isMoving = blend < 1;
    return true;
  }
}
