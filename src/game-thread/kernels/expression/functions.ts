// wasm SIMD has no transcendental instructions, so these are series over a reduced range. Each is good to about 1e-6.
import { floatToBits } from './node.js';
import { wrapClocks } from './rounding.js';
import { constant, Float, type Vec3, Vec4 } from './values.js';

const MANTISSA_BITS = 23;
const EXPONENT_BIAS = 127;

/** `coefficient(0) + coefficient(1) x + ...` */
function series(x: Float, terms: number, coefficient: (index: number) => number): Float {
  let sum = constant(coefficient(terms - 1));
  for (let index = terms - 2; index >= 0; index--) sum = sum.mul(x).add(constant(coefficient(index)));
  return sum;
}

function factorial(count: number): number {
  return count < 2 ? 1 : count * factorial(count - 1);
}

export function exp(x: Float): Float {
  const power = x.mul(Math.LOG2E).clamp(-126, 127);
  const whole = power.round();
  const scale = whole.toInt().add(EXPONENT_BIAS).shl(MANTISSA_BITS).asFloat();
  return series(power.sub(whole), 7, (index) => Math.LN2 ** index / factorial(index)).mul(scale);
}

/** For `x` above 0. */
export function log(x: Float): Float {
  // Splits x into a power of two and a factor between the square roots of a half and of two.
  const shifted = x.bits().add(floatToBits(1) - floatToBits(Math.SQRT1_2));
  const exponent = shifted.shr(MANTISSA_BITS).sub(EXPONENT_BIAS);
  const factor = x.bits().sub(exponent.shl(MANTISSA_BITS)).asFloat();
  const ratio = factor.sub(1).div(factor.add(1));
  const ofFactor = series(ratio.mul(ratio), 4, (index) => 2 / (2 * index + 1)).mul(ratio);
  return exponent.toFloat().mul(Math.LN2).add(ofFactor);
}

/** For `base` of 0 or more. */
export function pow(base: Float, exponent: Float | number): Float {
  return exp(log(base.max(1e-37)).mul(exponent));
}

/** The sine of `halfTurns` times pi. */
function sinOfHalfTurns(halfTurns: Float): Float {
  const whole = halfTurns.round();
  const rest = halfTurns.sub(whole);
  const odd = (index: number) => ((-1) ** index * Math.PI ** (2 * index + 1)) / factorial(2 * index + 1);
  const magnitude = series(rest.mul(rest), 6, odd).mul(rest);
  return magnitude.bits().xor(whole.toInt().shl(31)).asFloat();
}

function toHalfTurns(radians: Float): Float {
  return new Float([wrapClocks(radians.nodes[0], 2 * Math.PI)]).mul(constant(1 / Math.PI));
}

export function sin(radians: Float): Float {
  return sinOfHalfTurns(toHalfTurns(radians));
}

export function cos(radians: Float): Float {
  return sinOfHalfTurns(toHalfTurns(radians).add(constant(0.5)));
}

export function atan2(y: Float, x: Float): Float {
  const slope = x.abs().min(y.abs()).div(x.abs().max(y.abs()).max(1e-37));
  // Halving the angle once makes the series converge fast.
  const half = slope.div(slope.mul(slope).add(1).sqrt().add(1));
  const inOctant = series(half.mul(half), 7, (index) => (2 * (-1) ** index) / (2 * index + 1)).mul(half);
  const inQuadrant = y
    .abs()
    .gt(x.abs())
    .select(constant(Math.PI / 2).sub(inOctant), inOctant);
  const inHalf = x.lt(0).select(constant(Math.PI).sub(inQuadrant), inQuadrant);
  return y.lt(0).select(inHalf.negate(), inHalf);
}

/** Turns `vector` by a unit quaternion. */
export function rotate(vector: Vec3, quaternion: Vec4): Vec3 {
  const twice = quaternion.xyz.cross(vector).mul(constant(2));
  return vector.add(twice.mul(quaternion.w)).add(quaternion.xyz.cross(twice));
}

/** The turn `second` followed by the turn `first`. */
export function multiplyQuaternions(first: Vec4, second: Vec4): Vec4 {
  const axis = second.xyz.mul(first.w).add(first.xyz.mul(second.w)).add(first.xyz.cross(second.xyz));
  return new Vec4([...axis.nodes, ...first.w.mul(second.w).sub(first.xyz.dot(second.xyz)).nodes]);
}

/** The turn by `radians` about a unit `axis`. */
export function axisAngle(axis: Vec3, radians: Float): Vec4 {
  const half = radians.mul(constant(0.5));
  return new Vec4([...axis.mul(sin(half)).nodes, ...cos(half).nodes]);
}
