import { inOrder, type Node } from '../expression/node.js';
import type { Operation } from '../expression/operations.js';

type Type = 'float' | 'uint' | 'int';
type Form = [result: Type, operands: Type, write: (a: string, b: string) => string];

const infix = (type: Type, operator: string): Form => [type, type, (a, b) => `${a} ${operator} ${b}`];
const call = (type: Type, name: string): Form => [type, type, (a, b) => `${name}(${b ? `${a}, ${b}` : a})`];
const test = (type: Type, operator: string): Form => ['uint', type, (a, b) => `${a} ${operator} ${b} ? ~0u : 0u`];

const FORMS: Record<Exclude<Operation, 'select' | 'shl' | 'shr'>, Form> = {
  add: infix('float', '+'),
  sub: infix('float', '-'),
  mul: infix('float', '*'),
  div: infix('float', '/'),
  // GLSL's own leave it open which argument a NaN gives.
  min: ['float', 'float', (a, b) => `${b} < ${a} ? ${b} : ${a}`],
  max: ['float', 'float', (a, b) => `${a} < ${b} ? ${b} : ${a}`],
  negate: ['float', 'float', (a) => `-${a}`],
  abs: call('float', 'abs'),
  sqrt: call('float', 'sqrt'),
  floor: call('float', 'floor'),
  round: call('float', 'roundEven'),
  lt: test('float', '<'),
  le: test('float', '<='),
  eq: test('float', '=='),
  toInt: [
    'int',
    'float',
    (a) => `abs(${a}) < 2147483648.0 ? int(${a}) : ${a} > 0.0 ? 0x7fffffff : int(${a} < 0.0) << 31`,
  ],
  toFloat: ['float', 'int', (a) => `float(${a})`],
  iadd: infix('uint', '+'),
  isub: infix('uint', '-'),
  imul: infix('uint', '*'),
  imin: call('int', 'min'),
  imax: call('int', 'max'),
  ilt: test('int', '<'),
  ieq: test('uint', '=='),
  and: infix('uint', '&'),
  or: infix('uint', '|'),
  xor: infix('uint', '^'),
  highHalves: ['uint', 'uint', (a, b) => `${a} >> 16 | ${b} & 0xffff0000u`],
};

/** Gives the `uint` expression of a node that reads something, from those of its arguments. */
export type SourceReader = (node: Node, args: string[]) => string;

/**
 * Writes nodes as GLSL statements, for one particle. Every name in them is made here, so no text of a user's gets in.
 * The shader must declare `uniform uint zero`, and leave it 0.
 */
export class GlslEncoder {
  readonly lines: string[] = [];
  private readonly values = new Map<Node, [name: string, type: Type]>();
  private readonly declared = new Map<string, string>();

  constructor(private readonly read: SourceReader) {}

  /** Gives a node a `uint` expression that was worked out elsewhere. */
  bind(node: Node, expression: string): void {
    this.values.set(node, [expression, 'uint']);
  }

  /** The node's bits. What they need is written first, once. */
  word(root: Node): string {
    for (const node of inOrder([root], this.values)) {
      const [expression, type] = this.encode(node);
      this.values.set(node, [this.declare(type, expression), type]);
    }
    return this.valueOf(root, 'uint');
  }

  /** The name of a variable that holds the expression. Equal expressions share one. */
  declare(type: string, expression: string): string {
    let name = this.declared.get(expression);
    if (!name) {
      name = `v${this.declared.size}`;
      this.declared.set(expression, name);
      this.lines.push(`${type} ${name} = ${expression};`);
    }
    return name;
  }

  private encode(node: Node): [expression: string, type: Type] {
    const { op, args, value } = node;
    const words = () => args.map((argument) => this.valueOf(argument, 'uint'));
    if (op === 'constant' || op === 'number') return [`${value >>> 0}u`, 'uint'];
    if (op === 'shl' || op === 'shr') return [`${words()[0]} ${op === 'shl' ? '<<' : '>>'} ${value}`, 'uint'];
    if (op === 'select') {
      // An integer must never pass through a float, which may flush it to zero.
      const type = args.slice(1).every((argument) => this.values.get(argument)?.[1] === 'float') ? 'float' : 'uint';
      return [`${words()[0]} != 0u ? ${this.valueOf(args[1], type)} : ${this.valueOf(args[2], type)}`, type];
    }
    if (!(op in FORMS)) return [this.read(node, words()), 'uint'];
    const [result, operands, write] = FORMS[op as keyof typeof FORMS];
    const [a, b] = args.map((argument) =>
      mustStayRounded(argument, node)
        ? `uintBitsToFloat(${this.valueOf(argument, 'uint')} ^ zero)`
        : this.valueOf(argument, operands),
    );
    return [write(a, b), result];
  }

  private valueOf(node: Node, wanted: Type): string {
    const [name, type] = this.values.get(node) as [string, Type];
    if (type === wanted) return name;
    if (type === 'float') return `floatBitsTo${wanted === 'int' ? 'Int' : 'Uint'}(${name})`;
    return wanted === 'float' ? `${type}BitsToFloat(${name})` : `${wanted}(${name})`;
  }
}

/**
 * Ages and clocks find what rounding lost by subtracting. A shader compiler may regroup or fuse such sums, or
 * cancel terms across a comparison. GLSL ES has no `precise`, so their terms pass through an integer operation that it cannot see through.
 */
function mustStayRounded({ op: inner }: Node, { op: outer }: Node): boolean {
  if (outer === 'add') return inner === 'sub';
  return ['sub', 'lt', 'le', 'eq'].includes(outer) && ['add', 'sub', 'mul'].includes(inner);
}
