// Positive floats sort as their bits do, and integer min and max are one instruction on every CPU. Float ones are not.
import { COLOR, DISPLACEMENT, SIZE } from '../../../shared/particles/packing.js';
import { floatToBits } from './node.js';
import type { Float, Int, Vec3, Vec4 } from './values.js';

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

/** The bits of the power of two at or below `magnitude`, within what the format's exponent can say. */
function sharedPower(magnitude: Int, { leastExponent, exponentBits }: typeof COLOR | typeof DISPLACEMENT): Int {
  return magnitude
    .and(EXPONENT_MASK)
    .max(powerBits(leastExponent))
    .min(powerBits(leastExponent + 2 ** exponentBits - 1));
}

/** A vector in one word, for GLSL's `unpackDisplacement`. */
export function packDisplacement(vector: Vec3): Int {
  const { mantissaBits, leastExponent } = DISPLACEMENT;
  // The margin keeps the largest component from rounding up past its field.
  const margin = 1 << (MANTISSA_BITS - mantissaBits + 2);
  const power = sharedPower(largestMagnitude(vector).bits().add(margin), DISPLACEMENT);
  const rounder = power.add(floatToBits(ROUNDER * 2 ** (2 - mantissaBits)) - powerBits(0)).asFloat();
  const mantissas = vector.add(rounder).components.map((sum) => sum.bits());
  return join(mantissas, mantissaBits).or(power.sub(powerBits(leastExponent)).shl(3 * mantissaBits - MANTISSA_BITS));
}

/** A linear colour for GLSL's `unpackColor`: four bytes, and a four-bit exponent to keep elsewhere. */
export function packColor(color: Vec4): { bytes: Int; exponent: Int } {
  const brightest = powerBits(COLOR.leastExponent + 2 ** COLOR.exponentBits);
  const channels = color.xyz.components.map((channel) => channel.bits().max(0).min(brightest));
  // One step down, so that a channel of exactly 1 fills its byte.
  const power = sharedPower(channels[0].max(channels[1]).max(channels[2]).sub(1), COLOR);
  const scale = power
    .xor(-1)
    .add(floatToBits(255 / 2) + powerBits(0) + 1)
    .asFloat();
  const fields = channels.map((channel) => channel.asFloat().mul(scale).add(ROUNDER).bits());
  const [red, green, blue, alpha] = [...fields, toUnorm(color.w, 8)];
  // Each field lies below 256 on the rounder's bits, so sums need no masks, and one constant takes those bits out.
  const rounders = Math.imul(floatToBits(ROUNDER), 0x0101_0101);
  const bytes = red.add(green.shl(8)).add(blue.shl(16)).add(alpha.shl(24)).sub(rounders);
  return { bytes, exponent: power.sub(powerBits(COLOR.leastExponent)).shr(MANTISSA_BITS) };
}

/** Fourteen bits for GLSL's `unpackSize`. */
export function packSize(size: Float): Int {
  const dropped = MANTISSA_BITS - SIZE.mantissaBits;
  const least = powerBits(SIZE.leastExponent);
  const most = powerBits(SIZE.leastExponent + 2 ** SIZE.exponentBits) - 2 ** dropped;
  return size
    .bits()
    .max(least)
    .min(most)
    .sub(least - 2 ** (dropped - 1))
    .shr(dropped);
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
