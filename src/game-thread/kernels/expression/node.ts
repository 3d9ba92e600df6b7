import type { Operation } from './operations.js';

/** What a graph reads. `value` is the bits of a constant or a number, or the index of a uniform or a column. */
export type Source =
  /** Part of an effect's structure: equal ones are one, and an operation that one makes idle is dropped. */
  | 'constant'
  /** One of an effect's own numbers. Its value never shapes a kernel. */
  | 'number'
  | 'uniform'
  | 'column'
  /** The particle's place in the range that the kernel runs over. */
  | 'index'
  /** The heap word at the byte address in the argument. */
  | 'load'
  /** On the GPU alone: a word of the event that gives birth, and one of the plane that the scene's depth puts in the way. */
  | 'event'
  | 'depth'
  /** Its argument, marked as a component of an attribute that varies. The passes drop the mark. */
  | 'attribute';

/** One word for each particle. Nodes are immutable, and may be shared. */
export interface Node {
  readonly op: Operation | Source;
  readonly args: readonly Node[];
  readonly value: number;
  /** The attribute, or the uniform with no number yet, that this is part of. `value` is then the component. */
  readonly owner?: object;
  /** For a number: its value before it was rounded to 32 bits. */
  readonly exact?: number;
  /** For a clock: what rounding to 32 bits took from it. */
  readonly roundingError?: Node;
}

export function node(op: Node['op'], args: readonly Node[] = [], value = 0): Node {
  return { op, args, value };
}

const floatWord = new Float32Array(1);
const intWord = new Int32Array(floatWord.buffer);

export function floatToBits(value: number): number {
  floatWord[0] = value;
  return intWord[0];
}

export function bitsToFloat(bits: number): number {
  intWord[0] = bits;
  return floatWord[0];
}

export function intConstant(bits: number): Node {
  return node('constant', [], bits | 0);
}

export function floatConstant(value: number): Node {
  return intConstant(floatToBits(value));
}

export function numberNode(exact: number): Node {
  return { op: 'number', args: [], value: floatToBits(exact), exact };
}

/** Whether its `value` is its bits. */
export function isKnown({ op }: Node): boolean {
  return op === 'constant' || op === 'number';
}

/** Every node that `roots` need, each after its arguments, but for those that are `known`. */
export function inOrder(roots: Iterable<Node>, known?: ReadonlyMap<Node, unknown>): Node[] {
  const ordered = new Set<Node>();
  // A stack of its own, because a long curve makes a deep graph.
  const stack = [...roots].filter((root) => !known?.has(root)).reverse();
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const missing = top.args.find((argument) => !ordered.has(argument) && !known?.has(argument));
    if (missing) stack.push(missing);
    else ordered.add(stack.pop() as Node);
  }
  return [...ordered];
}
