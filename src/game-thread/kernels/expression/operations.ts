import { bitsToFloat, floatToBits, type Node } from './node.js';

type Rule = (a: number, b: number, c: number) => number;

const onFloats = (rule: Rule) => (a: number, b: number) => rule(bitsToFloat(a), bitsToFloat(b), 0);
const arithmetic = (rule: Rule) => (a: number, b: number) => floatToBits(rule(bitsToFloat(a), bitsToFloat(b), 0));
const mask = (condition: boolean) => (condition ? -1 : 0);

/**
 * What a back end must be able to do to 32-bit words. A node has no type of its own: each operation says how it reads
 * its arguments. A comparison gives all ones or all zeros.
 */
const RULES = {
  add: arithmetic((a, b) => a + b),
  sub: arithmetic((a, b) => a - b),
  mul: arithmetic((a, b) => a * b),
  div: arithmetic((a, b) => a / b),
  // A NaN in the second argument is ignored.
  min: (a, b) => (bitsToFloat(b) < bitsToFloat(a) ? b : a),
  max: (a, b) => (bitsToFloat(a) < bitsToFloat(b) ? b : a),
  negate: (a) => a ^ 0x8000_0000,
  abs: (a) => a & 0x7fff_ffff,
  sqrt: arithmetic(Math.sqrt),
  floor: arithmetic(Math.floor),
  // A tie goes to the even one.
  round: arithmetic((a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a))),
  lt: onFloats((a, b) => mask(a < b)),
  le: onFloats((a, b) => mask(a <= b)),
  eq: onFloats((a, b) => mask(a === b)),
  // Toward zero, saturating. NaN gives 0.
  toInt: onFloats((a) => Math.min(Math.max(a, -(2 ** 31)), 2 ** 31 - 1) | 0),
  toFloat: floatToBits,
  iadd: (a, b) => (a + b) | 0,
  isub: (a, b) => (a - b) | 0,
  imul: Math.imul,
  imin: (a, b) => Math.min(a, b),
  imax: (a, b) => Math.max(a, b),
  ilt: (a, b) => mask(a < b),
  ieq: (a, b) => mask(a === b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  highHalves: (a, b) => (a >>> 16) | (b & 0xffff_0000),
  select: (a, b, c) => (a & b) | (~a & c),
} satisfies Record<string, Rule>;

/** The shifts go by the node's `value`. */
export type Operation = keyof typeof RULES | 'shl' | 'shr';

/** The bits that an operation gives for arguments whose bits are known. */
export function fold({ op, value }: Node, a: number, b: number, c: number): number {
  if (op === 'shl') return a << value;
  if (op === 'shr') return (a >>> value) | 0;
  return RULES[op as keyof typeof RULES](a, b, c);
}
