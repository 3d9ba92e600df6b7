// After a few days, a 32-bit clock moves in steps of many ticks. So a clock's node carries what rounding took from it,
// and what repeats, such as a sine or a looping clip, puts that back once the whole periods are out.
import { floatConstant, intConstant, type Node, node, numberNode } from './node.js';

const ZERO = /* @__PURE__ */ floatConstant(0);
/** Keeps 12 bits of a float, so that products of its two parts are exact. */
const HIGH_PART = /* @__PURE__ */ intConstant(~0xfff);

const add = (a: Node, b: Node) => node('add', [a, b]);
const sub = (a: Node, b: Node) => node('sub', [a, b]);
const mul = (a: Node, b: Node) => node('mul', [a, b]);

const errors = new WeakMap<Node, Node | undefined>();

/** By its bits, since a shader compiler may take it that no float is a NaN. */
export function finiteMask(value: Node): Node {
  return node('ilt', [node('and', [value, intConstant(0x7fff_ffff)]), floatConstant(Infinity)]);
}

/** The exact value less the rounded one. None unless it is arithmetic on a clock. */
export function roundingErrorOf(value: Node): Node | undefined {
  if (!errors.has(value)) errors.set(value, value.roundingError ?? propagate(value));
  return errors.get(value);
}

/** Takes whole periods out of the clocks in a sum, exactly. What depends on no clock is left as it is. */
export function wrapClocks(value: Node, period: number): Node {
  const error = roundingErrorOf(value);
  if (!error) return value;
  // Term by term, so that a term which is the same for all particles is worked out once.
  if (!value.roundingError && ['add', 'sub', 'attribute'].includes(value.op)) {
    const terms = value.args.map((term) => wrapClocks(term, period));
    return terms[1] ? node(value.op, terms) : terms[0];
  }
  if (period === 1) return add(sub(value, node('round', [value])), error);
  const length = numberNode(period);
  const whole = mul(node('round', [node('div', [value, length])]), length);
  const excess = add(productError(whole), mul(whole.args[0], numberError(length)));
  return add(sub(value, whole), sub(error, excess));
}

function propagate(value: Node): Node | undefined {
  const { op, args } = value;
  if (!['add', 'sub', 'mul', 'div', 'negate', 'attribute'].includes(op) || !args.some(roundingErrorOf))
    return undefined;
  const [a, b] = args;
  const [errorA, errorB] = args.map((argument) => roundingErrorOf(argument) ?? numberError(argument));
  if (op === 'attribute') return errorA;
  if (op === 'negate') return node(op, [errorA]);
  if (op === 'mul') return add(productError(value), add(mul(errorA, b), mul(a, errorB)));
  if (op === 'div') {
    const product = mul(value, b);
    const remainder = add(sub(sub(a, product), productError(product)), sub(errorA, mul(value, errorB)));
    const error = node(op, [remainder, b]);
    // Dividing by an endless lifetime gives a NaN here, which must count as 0.
    return node('and', [error, finiteMask(error)]);
  }
  // Knuth's exact sum.
  const term = op === 'add' ? b : node('negate', [b]);
  const kept = sub(value, a);
  return add(add(sub(a, sub(value, kept)), sub(term, kept)), node(op, [errorA, errorB]));
}

/** What rounding took from a number. 0 for any other node. */
export function numberError({ exact }: Node): Node {
  return exact === undefined ? ZERO : numberNode(exact - Math.fround(exact) || 0);
}

/** Dekker's exact product, less the rounded one. */
function productError(product: Node): Node {
  const [a, b] = product.args.map((factor) => {
    const high = node('and', [factor, HIGH_PART]);
    return [high, sub(factor, high)];
  });
  return [mul(a[0], b[1]), mul(a[1], b[0]), mul(a[1], b[1])].reduce(add, sub(mul(a[0], b[0]), product));
}
