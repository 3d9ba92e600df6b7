import { invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { floatConstant, intConstant, type Node, node, numberNode } from './node.js';
import type { Operation } from './operations.js';
import { wrapClocks } from './rounding.js';

/** What arithmetic on `Self` takes: one of its own kind, or a single number for every component. */
type Operand<Self> = Self | Float | number;

abstract class Expression {
  /** @internal JavaScript's operators ask for this, and would go on with a wrong answer. */
  valueOf(): never {
    const remedy = 'Use methods such as .mul(), .gt() and .select() in place of operators.';
    throw new TwinloopError('INVALID_ARGUMENT', `an expression has no value until its kernel runs. ${remedy}`);
  }
}

/** An expression of one or more floats. Arithmetic works on each component. */
export abstract class Numeric extends Expression {
  /** @internal */
  constructor(
    /** @internal */
    public nodes: readonly Node[],
  ) {
    super();
  }

  add(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('add', other);
  }

  sub(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('sub', other);
  }

  mul(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('mul', other);
  }

  div(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('div', other);
  }

  min(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('min', other);
  }

  max(other: Operand<Plain<this>>): Plain<this> {
    return this.apply('max', other);
  }

  clamp(low: Operand<Plain<this>>, high: Operand<Plain<this>>): Plain<this> {
    return this.apply('max', low).apply('min', high) as Plain<this>;
  }

  /** This at `amount` 0, and `other` at 1. */
  mix(other: Operand<Plain<this>>, amount: Operand<Plain<this>>): Plain<this> {
    const difference = fromNodes(this.spread(other)).apply('sub', this);
    return this.apply('add', difference.apply('mul', amount));
  }

  negate(): Plain<this> {
    return this.apply('negate');
  }

  abs(): Plain<this> {
    return this.apply('abs');
  }

  sqrt(): Plain<this> {
    return this.apply('sqrt');
  }

  floor(): Plain<this> {
    return this.apply('floor');
  }

  round(): Plain<this> {
    return this.apply('round');
  }

  fract(): Plain<this> {
    const wrapped = fromNodes(this.nodes.map((component) => wrapClocks(component, 1)));
    return wrapped.apply('sub', wrapped.floor()) as Plain<this>;
  }

  /** @internal */
  get components(): Float[] {
    return this.nodes.map((component) => new Float([component]));
  }

  /** @internal */
  apply(op: Operation, ...others: unknown[]): Plain<this> {
    const operands = others.map((other) => this.spread(other));
    const nodes = this.nodes.map((first, index) => node(op, [first, ...operands.map((operand) => operand[index])]));
    return fromNodes(nodes) as Plain<this>;
  }

  /** @internal The nodes of an operand, one for each of this value's components. */
  spread(operand: unknown): readonly Node[] {
    const width = this.nodes.length;
    const isNumber = typeof operand === 'number' && !Number.isNaN(operand);
    const nodes = isNumber ? [numberNode(operand)] : operand instanceof Numeric ? operand.nodes : [];
    if (nodes.length === width) return nodes;
    if (nodes.length === 1) return Array(width).fill(nodes[0]);
    throw invalid('an operand', width === 1 ? 'a number or a Float' : `a number, a Float or a Vec${width}`, operand);
  }
}

/** The result of arithmetic, which cannot be assigned to even if its operand could. */
export type Plain<Value> = Value extends Float
  ? Float
  : Value extends Vec3
    ? Vec3
    : Value extends Vec4
      ? Vec4
      : Numeric;

export class Float extends Numeric {
  declare readonly width: 1;

  lt(other: Float | number): Bool {
    return new Bool(node('lt', [this.nodes[0], this.spread(other)[0]]));
  }

  le(other: Float | number): Bool {
    return new Bool(node('le', [this.nodes[0], this.spread(other)[0]]));
  }

  gt(other: Float | number): Bool {
    return new Float(this.spread(other)).lt(this);
  }

  ge(other: Float | number): Bool {
    return new Float(this.spread(other)).le(this);
  }

  eq(other: Float | number): Bool {
    return new Bool(node('eq', [this.nodes[0], this.spread(other)[0]]));
  }

  /** Rounds toward zero. */
  toInt(): Int {
    return new Int(node('toInt', this.nodes));
  }

  /** The same 32 bits, read as an integer. */
  bits(): Int {
    return new Int(this.nodes[0]);
  }
}

abstract class Vector extends Numeric {
  get x(): Float {
    return this.components[0];
  }

  get y(): Float {
    return this.components[1];
  }

  get z(): Float {
    return this.components[2];
  }

  dot(other: Plain<this>): Float {
    return this.apply('mul', other).components.reduce((sum, term) => sum.add(term));
  }

  length(): Float {
    return this.dot(this as never).sqrt();
  }

  /** A zero vector stays zero. */
  normalize(): Plain<this> {
    return this.apply('mul', constant(1).div(this.length().max(constant(1e-18))));
  }
}

export class Vec3 extends Vector {
  declare readonly width: 3;

  cross(other: Vec3): Vec3 {
    const shift = (vector: readonly Node[], by: number) => new Vec3([0, 1, 2].map((axis) => vector[(axis + by) % 3]));
    const right = this.spread(other);
    return shift(this.nodes, 1)
      .mul(shift(right, 2))
      .sub(shift(this.nodes, 2).mul(shift(right, 1)));
  }
}

export class Vec4 extends Vector {
  declare readonly width: 4;

  get w(): Float {
    return this.components[3];
  }

  get xyz(): Vec3 {
    return new Vec3(this.nodes.slice(0, 3));
  }
}

/** A condition for each particle. To JavaScript it is an object, and so always true: choose with `select`, not `? :`. */
export class Bool extends Expression {
  /** For the compiler alone. It has no value. TypeScript refuses a condition whose type has a `then`, as a promise does. */
  // biome-ignore lint/suspicious/noThenProperty: it is only a type
  declare readonly then: (useSelect: (value: unknown) => void) => void;

  /** @internal */
  constructor(
    /** @internal */
    readonly mask: Node,
  ) {
    super();
  }

  and(other: Bool): Bool {
    return new Bool(node('and', [this.mask, maskOf(other)]));
  }

  or(other: Bool): Bool {
    return new Bool(node('or', [this.mask, maskOf(other)]));
  }

  not(): Bool {
    return new Bool(node('xor', [this.mask, intConstant(-1)]));
  }

  /** `ifTrue` where this holds, and `ifFalse` elsewhere. Both are always computed. */
  select<Value extends Numeric>(ifTrue: Value, ifFalse: Operand<Plain<Value>>): Plain<Value>;
  select(ifTrue: number, ifFalse: Float | number): Float;
  select(ifTrue: Numeric | number, ifFalse: unknown): Numeric {
    const first = ifTrue instanceof Numeric ? ifTrue : number(ifTrue);
    const others = first.spread(ifFalse);
    return fromNodes(first.nodes.map((chosen, index) => node('select', [this.mask, chosen, others[index]])));
  }
}

/** A signed 32-bit integer, for ids, hashes and packed records. Arithmetic wraps. */
export class Int extends Expression {
  /** @internal */
  constructor(
    /** @internal */
    readonly word: Node,
  ) {
    super();
  }

  add(other: Int | number): Int {
    return this.apply('iadd', other);
  }

  sub(other: Int | number): Int {
    return this.apply('isub', other);
  }

  mul(other: Int | number): Int {
    return this.apply('imul', other);
  }

  min(other: Int | number): Int {
    return this.apply('imin', other);
  }

  max(other: Int | number): Int {
    return this.apply('imax', other);
  }

  and(other: Int | number): Int {
    return this.apply('and', other);
  }

  or(other: Int | number): Int {
    return this.apply('or', other);
  }

  xor(other: Int | number): Int {
    return this.apply('xor', other);
  }

  shl(bits: number): Int {
    return new Int(node('shl', [this.word], bits & 31));
  }

  /** Shifts zeros in. */
  shr(bits: number): Int {
    return new Int(node('shr', [this.word], bits & 31));
  }

  lt(other: Int | number): Bool {
    return new Bool(this.apply('ilt', other).word);
  }

  eq(other: Int | number): Bool {
    return new Bool(this.apply('ieq', other).word);
  }

  toFloat(): Float {
    return new Float([node('toFloat', [this.word])]);
  }

  /** The same 32 bits, read as a float. */
  asFloat(): Float {
    return new Float([this.word]);
  }

  private apply(op: Operation, other: Int | number): Int {
    if (!(other instanceof Int || Number.isInteger(other))) throw invalid('an operand', 'an integer or an Int', other);
    return new Int(node(op, [this.word, other instanceof Int ? other.word : intConstant(other)]));
  }
}

/** A value that is the same in every effect, so that the compiler may shape the kernel by it. */
export function constant(value: number): Float {
  return new Float([floatConstant(value)]);
}

/** One of an effect's own numbers, as a plain operand is. */
export function number(value: number): Float {
  if (typeof value !== 'number' || Number.isNaN(value)) throw invalid('a constant', 'a number', value);
  return new Float([numberNode(value)]);
}

export function int(value: number): Int {
  return new Int(intConstant(value));
}

/** @internal A `Float`, `Vec3` or `Vec4`, by the number of nodes. */
export function fromNodes(nodes: readonly Node[]): Numeric {
  return new (nodes.length === 1 ? Float : nodes.length === 3 ? Vec3 : Vec4)(nodes);
}

function maskOf(condition: Bool): Node {
  if (condition instanceof Bool) return condition.mask;
  throw invalid('a condition', 'a Bool, such as p.age.gt(1)', condition);
}
