import { Vector3 } from 'three';
import { MOTION, POSE } from '../../shared/pose.js';
import { applyPose, copyPose, createPose, halfway } from './pose-math.js';
import type { TransformNode } from './transform-node.js';

const middlePose = createPose();
const middle = new Vector3();

/** Remembers where a node was, to write the `MOTION` from there to where it is. */
export class MotionHistory {
  /** The world pose, then for a child its local pose and that of each ancestor. */
  private readonly poses = createPose();
  private stay: unknown;
  private teleports = -1;
  private grafts = -1;

  /** `stay` stands for the node's present time in a world. A new one starts without motion. */
  write(node: TransformNode, stay: unknown, values: Float64Array, offset: number): void {
    const { poses } = this;
    const pose = node.worldPose;
    const jumped = node.teleports !== this.teleports || stay !== this.stay;
    copyPose(jumped ? pose : poses, values, offset + MOTION.previous);
    copyPose(pose, values, offset + MOTION.current);
    const bends = node.parent !== undefined && !jumped && node.grafts === this.grafts;
    if (bends) this.findMiddle(node);
    for (let axis = 0; axis < 3; axis++) {
      const straight = (poses[POSE.position + axis] + pose[POSE.position + axis]) / 2;
      values[offset + MOTION.bend + axis] = bends ? middle.getComponent(axis) - straight : 0;
    }
    this.stay = stay;
    this.remember(node);
  }

  /** Where the node is when it and each of its ancestors are halfway through their own moves. */
  private findMiddle(node: TransformNode): void {
    middle.set(0, 0, 0);
    let offset = POSE.stride;
    for (let level: TransformNode | undefined = node; level; level = level.parent, offset += POSE.stride) {
      halfway(this.poses, offset, level.local, middlePose);
      applyPose(middlePose, middle);
    }
  }

  private remember(node: TransformNode): void {
    this.teleports = node.teleports;
    this.grafts = node.grafts;
    copyPose(node.worldPose, this.poses);
    if (!node.parent) return;
    let offset = POSE.stride;
    for (let level: TransformNode | undefined = node; level; level = level.parent, offset += POSE.stride) {
      copyPose(level.local, this.poses, offset);
    }
  }
}
