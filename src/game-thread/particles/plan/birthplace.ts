import { node } from '../../kernels/expression/node.js';
import { constant, Float, type Int, Vec3, Vec4 } from '../../kernels/expression/values.js';
import { BLOCK, blockNodes, EVENT } from '../effect/emitter-block.js';
import { blockFloat, blockInt, blockVec3, type SourceEvent } from '../effect/module-context.js';

const blockVec4 = (word: number) => new Vec4(blockNodes(word, 4));

/** The system's pose a `share` of the way through the tick. The scale's `w` is the factor on sizes. */
export function systemPoseAt(share: Float): { position: Vec3; turn: Vec4; scale: Vec4 } {
  // A slerp from the middle of the arc, with a Padé fraction for the angle's tangent.
  const angle = blockFloat(BLOCK.turnAngle).mul(share.add(share).sub(1));
  const square = angle.mul(angle);
  const middle = blockVec4(BLOCK.turnMiddle).mul(constant(15).sub(square.mul(6)));
  return {
    position: blockVec3(BLOCK.birthFrom).mix(blockVec3(BLOCK.birthTo), share),
    turn: middle.add(blockVec4(BLOCK.turnTangent).mul(constant(15).sub(square).mul(angle))).normalize(),
    scale: blockVec4(BLOCK.scaleFrom).mix(blockVec4(BLOCK.scaleTo), share),
  };
}

/** The event that gives birth to a newborn, and the seconds from it to the end of this tick. */
export function eventOf(birthIndex: Int): SourceEvent & { timeLeft: Float } {
  const index = birthIndex
    .toFloat()
    .add(0.5)
    .mul(blockFloat(BLOCK.eventsPerBirth))
    .toInt()
    .min(blockInt(BLOCK.lastEvent));
  const record = index.mul(EVENT.stride * 4).add(blockInt(BLOCK.events));
  const load = (field: number, width: number) =>
    Array.from({ length: width }, (_, component) => node('load', [record.add((field + component) * 4).word]));
  return {
    position: new Vec3(load(EVENT.position, 3)),
    velocity: new Vec3(load(EVENT.velocity, 3)),
    normal: new Vec3(load(EVENT.normal, 3)),
    color: new Vec4(load(EVENT.color, 4)),
    size: new Float(load(EVENT.size, 1)),
    timeLeft: new Float(load(EVENT.timeLeft, 1)).add(blockFloat(BLOCK.eventDelay)),
  };
}
