import { roundUp } from '../../../shared/layout.js';
import { type GpuKernel, TEXEL } from '../../../shared/particles/gpu/effect.js';
import { GlslEncoder } from '../../kernels/compiler/glsl-encoder.js';
import { encodeKernel } from '../../kernels/compiler/wasm-encoder.js';
import { inOrder, intConstant, isKnown, type Node } from '../../kernels/expression/node.js';
import { fold } from '../../kernels/expression/operations.js';
import { BLOCK } from '../effect/emitter-block.js';

/** What a shader does to one slot. Its `column` nodes are words of the slot's state. */
export interface SlotProgram {
  /** Where it is false, an update leaves the slot dead, and a birth leaves it as it is. */
  runs: Node;
  isBirth: boolean;
  /** Every word of the state, and then of the records. */
  words: Node[];
  /** For births from events: the values of `EVENT_SEARCH`. */
  search?: Node[];
}

export interface EncodedKernel extends GpuKernel {
  /** A wasm kernel that writes the row for particle 0, where the block's `rowWord` points. */
  rowCode: Uint8Array<ArrayBuffer>;
}

/** What a kernel needs to know of its emitter's block. */
export interface BlockFacts {
  /** The bits of a word that is the same for every system in every tick. */
  fixed(word: number): number | undefined;
  rowWord: number;
  /** Where the table that a word points to starts among the GPU's, in bytes. */
  tableOffset(word: number): number | undefined;
}

/** Where a slot's state holds an event: its `EVENT` words, and then a mask that says whether it happened. */
export const EVENT_FLAG = 17;

/** What a sub-emitter's kernel is told of its source, in the order of `findEvent`'s arguments. */
export const EVENT_SEARCH = [
  'base',
  'ring',
  'first',
  'slots',
  'phase',
  'groups',
  'perEvent',
  'amount',
  'layer',
] as const;

/**
 * A sub-emitter's slots lie in groups, one for each event, and its source's slots take the groups in turn. So a slot can
 * look for the event that is its own, and nothing has to be counted or read back.
 */
const FIND_EVENT_GLSL = /* glsl */ `
int eventSlot, eventLayer;
bool findEvent(int base, int ring, int first, int slots, int phase, int groups, int perEvent, int amount, int layer) {
  int group = index / perEvent;
  int birth = index - group * perEvent;
  eventLayer = layer;
  if (group >= groups) return false;
  for (int offset = group - phase + (group < phase ? groups : 0); offset < slots; offset += groups) {
    eventSlot = base + first + offset - (first + offset < ring ? 0 : ring);
    uvec4 last = fetchSource(eventSlot, layer + ${EVENT_FLAG >> 2});
    if (last[${EVENT_FLAG & 3}] == 0u) continue;
    index = int(last[${(EVENT_FLAG - 1) & 3}]) * perEvent + birth;
    // The last birth of a fractional amount comes at that share of the events, by the golden ratio of their ids.
    float share = float(last[${(EVENT_FLAG - 1) & 3}] * 0x9e3779b9u >> 8) / 16777216.0;
    if (float(birth) + share < intBitsToFloat(amount)) return true;
  }
  return false;
}`;

const componentOf = (word: number) => 'xyzw'[word % TEXEL];

/**
 * Splits a program in three. What is the same in every tick is worked out now. What is the same for all of a system's
 * particles is worked out in wasm, to the bit as on the CPU, and travels as a row. The rest becomes the shader.
 */
export function encodeGpuKernel({ runs, isBirth, words, search = [] }: SlotProgram, block: BlockFacts): EncodedKernel {
  const roots = [...search, runs, ...words];
  const tableOffset = ({ op, value }: Node) => (op === 'uniform' ? block.tableOffset(value) : undefined);
  const varying = new Set<Node>();
  const fixed = new Map<Node, number>();
  for (const node of inOrder(roots)) {
    const { op, args, value } = node;
    // Wasm would work out a table's address in the heap, so those are left to the shader too.
    const inShader = (each: Node) => varying.has(each) || tableOffset(each) !== undefined;
    if (['column', 'index', 'load', 'event', 'depth'].includes(op) || args.some(inShader)) {
      varying.add(node);
    } else if (args.every((each) => fixed.has(each))) {
      const [a, b, c] = args.map((each) => fixed.get(each) as number);
      const bits = op === 'uniform' ? block.fixed(value) : isKnown(node) ? value : fold(node, a, b, c);
      if (bits !== undefined) fixed.set(node, bits);
    }
  }

  const encoder: GlslEncoder = new GlslEncoder(({ op, value }, args) => {
    const texel = (fetch: string) => `${encoder.declare('uvec4', fetch)}.${componentOf(value)}`;
    if (op === 'column') return texel(`fetchState(${value >> 2})`);
    if (op === 'event') return texel(`fetchSource(eventSlot, eventLayer + ${value >> 2})`);
    if (op === 'depth') return texel(`sceneHit(${args.join(', ')})`);
    return op === 'load' ? `fetchTable(${args[0]})` : 'uint(index)';
  });
  const numbers: number[] = [];
  const row: Node[] = [];
  const inputs = new Set([...roots, ...[...varying].flatMap(({ args }) => args)].filter((node) => !varying.has(node)));
  for (const input of inputs) {
    const bits = tableOffset(input) ?? fixed.get(input);
    if (input.op === 'constant') continue;
    const at = bits === undefined ? row.push(input) - 1 : numbers.push(bits) - 1;
    encoder.bind(input, `${bits === undefined ? `row${at >> 2}` : `numbers[${at >> 2}]`}.${componentOf(at)}`);
  }
  while (row.length % TEXEL !== 0 || row.length === 0) row.push(intConstant(0));

  const { lines } = encoder;
  for (let texel = 0; texel < row.length / TEXEL; texel++) lines.push(`uvec4 row${texel} = fetchRow(${texel});`);
  if (search.length > 0) lines.push(`if (!findEvent(${search.map((node) => `int(${encoder.word(node)})`)})) discard;`);
  lines.push(`if (${encoder.word(runs)} == 0u) ${isBirth ? 'discard' : 'return'};`);
  for (let word = 0; word < words.length; word += TEXEL) {
    lines.push(`layer${word / TEXEL} = uvec4(${words.slice(word, word + TEXEL).map((node) => encoder.word(node))});`);
  }
  const records = [{ pointerWord: block.rowWord, words: row }];
  const padded = new Uint32Array(roundUp(numbers.length || 1, TEXEL));
  padded.set(numbers);
  return {
    glsl: `${search.length > 0 ? FIND_EVENT_GLSL : ''}\nvoid run() {\n${lines.join('\n')}\n}`,
    numbers: padded,
    rowWords: row.length,
    rowCode: encodeKernel(
      { stores: [], records, alive: intConstant(-1), events: [], extremes: [] },
      { count: 0, pointerWord: BLOCK.columns, bytesWord: BLOCK.columnBytes },
    ),
  };
}
