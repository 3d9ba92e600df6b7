// Positive floats sort as their bits do, and integer min and max are one instruction on every CPU. Float ones are not.
import { DISPLACEMENT } from '../../../shared/packing.js';
import { floatToBits, node } from './node.js';
import { type Float, Int, type Vec3 } from './values.js';

const MANTISSA_BITS = 23;
const EXPONENT_MASK = 0x7f80_0000;
/** Adding this rounds a float to an integer, and leaves that integer in the sum's low bits. */
const ROUNDER = 1.5 * 2 ** MANTISSA_BITS;

const powerBits = (exponent: number) => floatToBits(2 ** exponent);

/** The largest magnitude among the components. */
export function largestMagnitude(vector: Vec3): Float {
  const [x, y, z] = vector.abs().components.map((magnitude) => magnitude.bits());
  return x.max(y).max(z).asFloat();
}

/** Lays the low `bits` of each field side by side. The last is not masked, because its excess is shifted out. */
function join(fields: Int[], bits: number): Int {
  const masked = fields.map((field, index) => ((index + 1) * bits === 32 ? field : field.and(2 ** bits - 1)));
  return masked.reduce((word, field, index) => word.or(field.shl(index * bits)));
}

/** A vector in one word, for GLSL's `unpackDisplacement`. */
export function packDisplacement(vector: Vec3): Int {
  const { mantissaBits, leastExponent, exponentBits } = DISPLACEMENT;
  // The margin keeps the largest component from rounding up past its field.
  const margin = 1 << (MANTISSA_BITS - mantissaBits + 2);
  const power = largestMagnitude(vector)
    .bits()
    .add(margin)
    .and(EXPONENT_MASK)
    .max(powerBits(leastExponent))
    .min(powerBits(leastExponent + 2 ** exponentBits - 1));
  const rounder = power.add(floatToBits(ROUNDER * 2 ** (2 - mantissaBits)) - powerBits(0)).asFloat();
  const mantissas = vector.add(rounder).components.map((sum) => sum.bits());
  return join(mantissas, mantissaBits).or(power.sub(powerBits(leastExponent)).shl(3 * mantissaBits - MANTISSA_BITS));
}

function toUnorm(value: Float, bits: number): Int {
  return value
    .bits()
    .max(0)
    .min(powerBits(0))
    .asFloat()
    .mul(2 ** bits - 1)
    .add(ROUNDER)
    .bits();
}

/** Two or four values from 0 to 1 in one word. */
export function packUnorms(values: readonly Float[]): Int {
  const bits = 32 / values.length;
  return join(
    values.map((value) => toUnorm(value, bits)),
    bits,
  );
}

/** Two or four values from -1 to 1 in one word. */
export function packSnorms(values: readonly Float[]): Int {
  const bits = 32 / values.length;
  return join(
    values.map((value) =>
      value
        .clamp(-1, 1)
        .mul(2 ** (bits - 1) - 1)
        .add(ROUNDER)
        .bits(),
    ),
    bits,
  );
}

/** Two floats cut to their high 16 bits, in one instruction. They keep their whole range, and 8 bits of precision. */
export function packCoarse(low: Float, high: Float): Int {
  return new Int(node('highHalves', [...low.nodes, ...high.nodes]));
}

/** Two half floats in one word. Magnitudes stop at 65,504, and those below 2^-14 are coarse. */
export function packHalves(low: Float, high: Float): Int {
  const least = powerBits(-15);
  const halves = [low, high].map((value) => {
    const magnitude = value.abs().bits().max(least).min(floatToBits(65_504));
    return magnitude
      .sub(least - 2 ** 12)
      .shr(13)
      .or(value.bits().shr(16).and(0x8000));
  });
  return halves[0].or(halves[1].shl(16));
}
