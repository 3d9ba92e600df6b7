import { inOrder, type Node } from '../expression/node.js';
import { hoist } from './passes.js';
import { type Program, rootsOf } from './program.js';
import {
  type Code,
  doWhile,
  either,
  get,
  I32,
  i32,
  i64,
  set,
  V128,
  v128,
  WasmFunction,
  when,
} from './wasm-assembly.js';

/** Particles in one vector. Columns and record arrays need room for `LANES - 1` more than they hold. */
export const LANES = 4;
const ALL_LANES = 2 ** LANES - 1;

/** How many columns there are, and the words that hold the first one's pointer and the bytes from one to the next. */
type Columns = Record<'count' | 'pointerWord' | 'bytesWord', number>;

/**
 * Encodes a program as `run(block, start, end)`, which returns the range's end after the dead have left.
 *
 * It walks the range backward, four particles at a time. So the last particle is always finished and alive, and can
 * fill a dead one's place while that is still in the cache: there is no second pass.
 */
export function encodeKernel(program: Program, columns: Columns): Uint8Array<ArrayBuffer> {
  return new KernelEncoder(program).encode(columns);
}

class KernelEncoder {
  private readonly wasm = new WasmFunction();
  private readonly block = get(this.wasm.parameters[0]);
  private readonly start = get(this.wasm.parameters[1]);
  private readonly end = this.wasm.parameters[2];
  /** The index of the vector's first particle, and the same in bytes of a column. */
  private readonly first = this.wasm.local(I32);
  private readonly columnOffset = this.wasm.local(I32);
  /** The lanes inside the range, as bits. Only the vector at the range's end lacks any. */
  private readonly validBits = this.wasm.local(I32);
  private readonly locals = new Map<Node, Code>();
  private columnPointers: Code[] = [];
  private code: Code[] = [];

  constructor(private readonly program: Program) {}

  encode({ count, pointerWord, bytesWord }: Columns): Uint8Array<ArrayBuffer> {
    const { program, first, end, start } = this;
    const { uniform, varying } = hoist(inOrder(rootsOf(program)));
    const columns = this.keep(I32, this.word(pointerWord));
    const columnBytes = this.keep(I32, this.word(bytesWord));
    this.columnPointers = Array.from({ length: count }, (_, column) =>
      this.keep(I32, i32.add(columns, i32.mul(columnBytes, i32.constant(column)))),
    );
    const recordPointers = program.records.map((records) => this.keep(I32, this.word(records.pointerWord)));
    const extremes = program.extremes.map(({ word }) => this.assign(V128, v128.loadSplat(word * 4, this.block)));
    for (const node of uniform) this.compute(node);
    const lastVector = i32.and(i32.sub(i32.sub(get(end), start), i32.constant(1)), i32.constant(-LANES));
    this.code.push(set(first, i32.add(start, lastVector)), set(this.validBits, v128.signBits(this.validMask())));
    const prologue = this.takeCode();

    this.code.push(set(this.columnOffset, i32.shl(get(first), i32.constant(2))));
    // Every column is read before any is written. The rest is computed as late as it can be, to spare registers.
    for (const node of varying) if (node.op === 'column') this.compute(node);
    for (const { column, value } of program.stores) {
      this.code.push(v128.store(0, this.columnAddress(column), this.compute(value)));
    }
    for (const [index, { words }] of program.records.entries()) this.storeRecords(recordPointers[index], words);
    for (const event of program.events) this.appendEvents(event);
    this.removeDead(this.updateExtremes(extremes), recordPointers);
    this.code.push(set(this.validBits, i32.constant(ALL_LANES)), set(first, i32.sub(get(first), i32.constant(LANES))));
    const loop = doWhile(this.takeCode(), i32.ge(get(first), start));

    this.storeExtremes(extremes);
    return this.wasm.toModule([when(i32.lt(start, get(end)), prologue, loop, this.takeCode()), get(end)]);
  }

  /** Code that gives the node's value. What it needs is emitted first, once. */
  private compute(root: Node): Code {
    for (const node of inOrder([root], this.locals)) this.locals.set(node, this.keep(V128, this.instruction(node)));
    return this.locals.get(root) as Code;
  }

  private instruction({ op, args, value }: Node): Code {
    const [a, b, c] = args.map((argument) => this.locals.get(argument) as Code);
    switch (op) {
      case 'constant':
      case 'number':
        return v128.splat(i32.constant(value));
      case 'uniform':
        return v128.loadSplat(value * 4, this.block);
      case 'column':
        return v128.load(0, this.columnAddress(value));
      case 'index':
        return v128.iadd(v128.splat(i32.sub(get(this.first), this.start)), v128.words(0, 1, 2, 3));
      case 'load':
        return [1, 2, 3].reduce<Code>(
          (vector, lane) => v128.loadLane(0, lane, v128.lane(a, lane), vector),
          v128.loadSplat(0, v128.lane(a, 0)),
        );
      case 'attribute':
        return a;
      case 'shl':
      case 'shr':
        return v128[op](a, i32.constant(value));
      case 'select':
        return v128.select(a, b, c);
      default:
        return v128[op as 'add'](a, b ?? []);
    }
  }

  /** Returns the lanes that are inside the range and alive, as bits. */
  private updateExtremes(accumulators: number[]): Code {
    const { alive, extremes } = this.program;
    const values = extremes.map(({ value }) => this.compute(value));
    const living = this.keep(I32, i32.and(v128.signBits(this.compute(alive)), get(this.validBits)));
    const update = (candidates: Code[]) =>
      extremes.map(({ op }, index) => set(accumulators[index], v128[op](get(accumulators[index]), candidates[index])));
    // All ones is a NaN, which min and max pass over. Few vectors need that.
    const ignored = v128.not(v128.and(this.compute(alive), this.validMask()));
    const masked = values.map((value) => v128.or(value, ignored));
    this.code.push(either(i32.xor(living, i32.constant(ALL_LANES)), update(masked), update(values)));
    return living;
  }

  private validMask(): Code {
    return v128.ilt(v128.words(0, 1, 2, 3), v128.splat(i32.sub(get(this.end), get(this.first))));
  }

  private storeExtremes(accumulators: number[]): void {
    for (const [index, { op, word }] of this.program.extremes.entries()) {
      const combine = (vector: Code, order: number[]) =>
        this.keep(V128, v128[op](vector, v128.shuffle(vector, vector, order)));
      const extreme = combine(combine(get(accumulators[index]), [2, 3, 0, 1]), [1, 0, 3, 2]);
      this.code.push(v128.storeLane(word * 4, 0, this.block, extreme));
    }
  }

  /** Transposes vectors of one word for four particles into four records, in the widest stores that fit. */
  private storeRecords(pointer: Code, words: Node[]): void {
    const bytes = words.length * 4;
    const address = this.keep(I32, i32.add(pointer, i32.mul(get(this.first), i32.constant(bytes))));
    // Interleaving words is one instruction on every CPU, which other shuffles are not.
    const zip = (a: Code, b: Code) =>
      [0, 2].map((lane) => this.keep(V128, v128.shuffle(a, b, [lane, lane + 4, lane + 1, lane + 5])));
    for (const [word, width] of pieces(words.length)) {
      const [a, b, c, d] = words.slice(word, word + width).map((value) => this.compute(value));
      const pairs = width === 1 ? [] : width === 2 ? zip(a, b) : [...zip(a, c), ...zip(b, d)];
      const rows = width === 4 ? [...zip(pairs[0], pairs[2]), ...zip(pairs[1], pairs[3])] : [];
      for (let lane = 0; lane < LANES; lane++) {
        const offset = lane * bytes + word * 4;
        if (width === 4) this.code.push(v128.store(offset, address, rows[lane]));
        else if (width === 2) this.code.push(v128.storeHalf(offset, lane & 1, address, pairs[lane >> 1]));
        else this.code.push(v128.storeLane(offset, lane, address, a));
      }
    }
  }

  private appendEvents({ cursorWord, endWord, when: condition, words }: Program['events'][number]): void {
    const values = words.map((word) => this.compute(word));
    const lanes = this.keep(I32, i32.and(v128.signBits(this.compute(condition)), get(this.validBits)));
    const cursor = this.wasm.local(I32);
    const append = (lane: number) =>
      when(
        i32.and(lanes, i32.constant(1 << lane)),
        set(cursor, this.word(cursorWord)),
        when(
          i32.lt(get(cursor), this.word(endWord)),
          values.map((value, word) => v128.storeLane(word * 4, lane, get(cursor), value)),
          i32.store(cursorWord * 4, this.block, i32.add(get(cursor), i32.constant(words.length * 4))),
        ),
      );
    this.code.push(when(lanes, [3, 2, 1, 0].map(append)));
  }

  /** Takes the highest dead lane first, so that the particle that replaces one is never dead itself. */
  private removeDead(living: Code, recordPointers: Code[]): void {
    const { end } = this;
    const dead = this.assign(I32, i32.xor(living, get(this.validBits)));
    const before = this.takeCode();
    const lane = this.keep(I32, i32.sub(i32.constant(31), i32.leadingZeros(get(dead))));
    const hole = this.keep(I32, i32.add(get(this.first), lane));
    this.code.push(
      set(dead, i32.xor(get(dead), i32.shl(i32.constant(1), lane))),
      set(end, i32.sub(get(end), i32.constant(1))),
    );
    const arrays = [
      ...this.columnPointers.map((pointer) => ({ pointer, words: 1 })),
      ...recordPointers.map((pointer, index) => ({ pointer, words: this.program.records[index].words.length })),
    ];
    for (const { pointer, words } of arrays) {
      const address = (index: Code) => i32.add(pointer, i32.mul(index, i32.constant(words * 4)));
      for (const [word, width] of pieces(words)) {
        const { load, store } = width === 4 ? v128 : width === 2 ? i64 : i32;
        this.code.push(store(word * 4, address(hole), load(word * 4, address(get(end)))));
      }
    }
    this.code = [before, when(get(dead), doWhile(this.code, get(dead)))];
  }

  private word(index: number): Code {
    return i32.load(index * 4, this.block);
  }

  private columnAddress(column: number): Code {
    return i32.add(this.columnPointers[column], get(this.columnOffset));
  }

  private assign(type: typeof I32 | typeof V128, value: Code): number {
    const local = this.wasm.local(type);
    this.code.push(set(local, value));
    return local;
  }

  private keep(type: typeof I32 | typeof V128, value: Code): Code {
    return get(this.assign(type, value));
  }

  private takeCode(): Code {
    return this.code.splice(0);
  }
}

/** Cuts a record into runs of 4, 2 and 1 words. */
function pieces(words: number): [word: number, width: number][] {
  const result: [number, number][] = [];
  for (let word = 0, width = 4; word < words; word += width) {
    while (word + width > words) width /= 2;
    result.push([word, width]);
  }
  return result;
}
