import { MOTION, POSE } from '../../shared/pose.js';
import { followMove, type LastMove } from './last-move.js';
import { createPose } from './pose-math.js';
import type { TransformNode } from './transform-node.js';

/** Remembers where a node was, to write the `MOTION` from there to where it is. */
export class MotionHistory {
  private readonly pose = createPose();
  private link: unknown;
  private teleports = -1;
  private move: LastMove | undefined;
  private moveCount = 0;

  /** A component gets a new `link` each time it is added, and then starts without motion. */
  write(node: TransformNode, link: unknown, values: Float64Array, offset: number): void {
    const { pose: previous } = this;
    const { worldPose: pose, teleports } = node;
    const jumped = teleports !== this.teleports || link !== this.link;
    const move = node.parent && followMove(node);
    const bends = move?.isKnown && !jumped && move === this.move && move.count === this.moveCount + 1;
    for (let axis = 0; axis < 3; axis++) {
      const at = POSE.position + axis;
      values[offset + MOTION.bend + axis] = bends ? move.middle[at] - (previous[at] + pose[at]) / 2 : 0;
    }
    for (let index = 0; index < POSE.stride; index++) {
      values[offset + MOTION.previous + index] = jumped ? pose[index] : previous[index];
      values[offset + MOTION.current + index] = previous[index] = pose[index];
    }
    this.link = link;
    this.teleports = teleports;
    this.move = move;
    this.moveCount = move?.count ?? 0;
  }
}
