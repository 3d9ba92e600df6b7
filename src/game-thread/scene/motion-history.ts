import { Vector3 } from 'three';
import { MOTION, POSE } from '../../shared/pose.js';
import { applyPose, createPose, halfway, type Pose } from './pose-math.js';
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
    for (let index = 0; index < POSE.stride; index++) {
      values[offset + MOTION.previous + index] = jumped ? pose[index] : poses[index];
      values[offset + MOTION.current + index] = pose[index];
    }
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
    this.keep(node.worldPose, 0);
    if (!node.parent) return;
    let offset = POSE.stride;
    for (let level: TransformNode | undefined = node; level; level = level.parent, offset += POSE.stride) {
      this.keep(level.local, offset);
    }
  }

  private keep(pose: Pose, offset: number): void {
    const { poses } = this;
    // One store past the end would make the engine take its slow path for every store here.
    if (offset === poses.length) poses.push(...pose);
    for (let index = 0; index < POSE.stride; index++) poses[offset + index] = pose[index];
  }
}
