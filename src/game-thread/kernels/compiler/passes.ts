import { floatToBits, inOrder, isKnown, type Node, node } from '../expression/node.js';
import { fold } from '../expression/operations.js';

/** The second argument that leaves the first as it is, to the bit. Adding 0 is not one: it turns -0 into 0. */
const IDENTITIES: Partial<Record<Node['op'], number>> = {
  mul: floatToBits(1),
  div: floatToBits(1),
  sub: 0,
  iadd: 0,
  isub: 0,
  imul: 1,
  and: -1,
  or: 0,
  xor: 0,
};

const COMMUTATIVE = new Set<string>(['add', 'mul', 'eq', 'iadd', 'imul', 'imin', 'imax', 'ieq', 'and', 'or', 'xor']);

/** Rebuilds graphs from the leaves up, visiting a shared node once over all calls. */
export function rewriter(rewrite: (node: Node) => Node): (root: Node) => Node {
  const done = new Map<Node, Node>();
  return (root) => {
    for (const old of inOrder([root], done)) {
      done.set(old, rewrite({ ...old, args: old.args.map((argument) => done.get(argument) as Node) }));
    }
    return done.get(root) as Node;
  };
}

/** Folds constants, drops operations that do nothing, and makes equal nodes one. No result changes by a bit. */
export function simplifier(): (root: Node) => Node {
  const numbers = new Map<Node, number>();
  const byKey = new Map<string, Node>();
  return rewriter((original) => {
    const reduced = reduce(original);
    if (numbers.has(reduced)) return reduced;
    // A number goes by how it was worked out, so two that happen to be equal stay two.
    const { op, value, args } = reduced.op === 'number' ? original : reduced;
    const operands = args.map((argument) => numbers.get(argument) as number);
    const key = `${op} ${op === 'number' ? numbers.size : value} ${COMMUTATIVE.has(op) ? operands.sort() : operands}`;
    const known = byKey.get(key);
    if (known) return known;
    byKey.set(key, reduced);
    numbers.set(reduced, numbers.size);
    return reduced;
  });
}

function reduce(original: Node): Node {
  const { op, args, value } = original;
  if (args.length === 0 || op === 'load' || op === 'attribute') return original;
  const [first, second, third] = args;
  const is = (argument: Node | undefined, bits?: number) => argument?.op === 'constant' && argument.value === bits;
  if (is(second, IDENTITIES[op]) || ((op === 'shl' || op === 'shr') && value === 0)) return first;
  if (COMMUTATIVE.has(op) && is(first, IDENTITIES[op])) return second;
  if (op === 'and' && (is(first, 0) || is(second, 0))) return is(first, 0) ? first : second;
  if (op === 'select' && (is(first, -1) || second === third)) return second;
  if (op === 'select' && is(first, 0)) return third;
  if (args.every(isKnown)) {
    const kind = args.some((argument) => argument.op === 'number') ? 'number' : 'constant';
    return node(kind, [], fold(original, first.value, second?.value ?? 0, third?.value ?? 0) | 0);
  }
  return original;
}

/** Splits nodes, in order, into those that are the same for all particles and those that are not. */
export function hoist(nodes: readonly Node[]): { uniform: Node[]; varying: Node[] } {
  const varying = new Set<Node>();
  for (const node of nodes) {
    if (node.op === 'column' || node.op === 'index' || node.args.some((argument) => varying.has(argument))) {
      varying.add(node);
    }
  }
  return { uniform: nodes.filter((node) => !varying.has(node)), varying: [...varying] };
}
