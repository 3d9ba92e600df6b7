import { EMITTER_INDEX_MASK } from '../../../shared/particles/emitter-batch.js';
import { packCoarse } from '../../kernels/expression/packing.js';
import { type Float, type Int, int, type Vec3, type Vec4 } from '../../kernels/expression/values.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import type { Particle } from '../effect/particle.js';
import type { IntUniform } from '../effect/uniforms.js';

export interface Point {
  position: Vec3;
  /** Since the last tick, or since birth. */
  displacement: Vec3;
  color: Vec4;
  size: Float;
}

/** A particle's place, last step, colour and size, for `pointWords`. */
export function pointOf(p: Particle): Point {
  const { position } = p;
  return {
    position,
    displacement: position.sub(p.previous(ATTRIBUTES.position)),
    color: p.currentColor,
    size: p.currentSize,
  };
}

/** The words of a `POINT`. `spare` must fit in 16 bits. */
export function pointWords(
  { position, displacement, color, size }: Point,
  emitter: IntUniform,
  spare = int(0),
): (Float | Int)[] {
  return [
    ...position.components,
    size.bits().and(~EMITTER_INDEX_MASK).or(emitter.value),
    packCoarse(color.x, color.y),
    packCoarse(color.z, color.w),
    packCoarse(displacement.x, displacement.y),
    displacement.z.bits().and(~0xffff).or(spare),
  ];
}
