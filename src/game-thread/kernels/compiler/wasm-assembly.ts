/** The part of WebAssembly's binary format that kernels need. An instruction comes after the code of its operands. */
export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const V128 = 0x7b;
const NO_RESULT = 0x40;
const ELSE = 0x05;
const END = 0x0b;

function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

const plain =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, opcode];
const simd =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, 0xfd, unsigned(opcode)];

/** The alignment hint is 0 throughout, since a range may start at any particle. */
const access =
  (instruction: (...operands: Code[]) => Code) =>
  (offset: number, ...operands: Code[]): Code => [instruction(...operands), 0, unsigned(offset)];
const laneAccess =
  (opcode: number) =>
  (offset: number, lane: number, address: Code, vector: Code): Code => [
    access(simd(opcode))(offset, address, vector),
    lane,
  ];

export const get = (local: number): Code => [0x20, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)];
export const when = (condition: Code, ...body: Code[]): Code => [condition, 0x04, NO_RESULT, body, END];
export const either = (condition: Code, ifTrue: Code, ifFalse: Code): Code => when(condition, ifTrue, ELSE, ifFalse);
/** Runs `body`, and again while `condition` holds. */
export const doWhile = (body: Code, condition: Code): Code => [0x03, NO_RESULT, body, condition, 0x0d, 0, END];

export const i32 = {
  constant: (value: number): Code => [0x41, signed(value)],
  load: access(plain(0x28)),
  store: access(plain(0x36)),
  lt: plain(0x48),
  ge: plain(0x4e),
  leadingZeros: plain(0x67),
  add: plain(0x6a),
  sub: plain(0x6b),
  mul: plain(0x6c),
  and: plain(0x71),
  xor: plain(0x73),
  shl: plain(0x74),
};

export const i64 = { load: access(plain(0x29)), store: access(plain(0x37)) };

export const v128 = {
  load: access(simd(0x00)),
  loadSplat: access(simd(0x09)),
  store: access(simd(0x0b)),
  loadLane: laneAccess(0x56),
  storeLane: laneAccess(0x5a),
  storeHalf: laneAccess(0x5b),
  words: (...words: number[]): Code => [simd(0x0c)(), [...new Uint8Array(Int32Array.from(words).buffer)]],
  /** Picks words 0 to 3 of `first` and 4 to 7 of `second`. */
  shuffle: (first: Code, second: Code, words: number[]): Code => [
    simd(0x0d)(first, second),
    words.map((word) => [0, 1, 2, 3].map((byte) => word * 4 + byte)),
  ],
  highHalves: (first: Code, second: Code): Code => [
    simd(0x0d)(first, second),
    [0, 1, 2, 3].map((word) => [2, 3, 18, 19].map((byte) => word * 4 + byte)),
  ],
  splat: simd(0x11),
  lane: (vector: Code, lane: number): Code => [simd(0x1b)(vector), lane],
  not: simd(0x4d),
  signBits: simd(0xa4),
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  div: simd(0xe7),
  min: simd(0xea),
  max: simd(0xeb),
  negate: simd(0xe1),
  abs: simd(0xe0),
  sqrt: simd(0xe3),
  floor: simd(0x68),
  round: simd(0x6a),
  lt: simd(0x43),
  le: simd(0x45),
  eq: simd(0x41),
  toInt: simd(0xf8),
  toFloat: simd(0xfa),
  /** Rounds two doubles to the first two of four floats. */
  demote: simd(0x5e),
  iadd: simd(0xae),
  isub: simd(0xb1),
  imul: simd(0xb5),
  imin: simd(0xb6),
  imax: simd(0xb8),
  ilt: simd(0x39),
  ieq: simd(0x37),
  and: simd(0x4e),
  or: simd(0x50),
  xor: simd(0x51),
  shl: simd(0xab),
  shr: simd(0xad),
  select: (mask: Code, ones: Code, zeros: Code): Code => simd(0x52)(ones, zeros, mask),
};

/** A function from three integers to one, as it is being written. */
export class WasmFunction {
  readonly parameters = [0, 1, 2] as const;
  private readonly localTypes: number[] = [];

  local(type: typeof I32 | typeof V128): number {
    return this.parameters.length + this.localTypes.push(type) - 1;
  }

  /** A module that imports the memory `twinloop.heap` and exports this function as `run`. */
  toModule(body: Code, shared = true): Uint8Array<ArrayBuffer> {
    const list = (...items: Code[]): Code => [unsigned(items.length), items];
    const sized = (content: Code): Code => [unsigned(flatten(content).length), content];
    const name = (text: string) => list(...new TextEncoder().encode(text));
    const section = (id: number, item: Code): Code => [id, sized(list(item))];
    const memoryOfAnySize = [0x02, shared ? 0x03 : 0x01, unsigned(0), unsigned(2 ** 16)];
    return Uint8Array.from(
      flatten([
        [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
        section(1, [0x60, list(I32, I32, I32), list(I32)]),
        section(2, [name('twinloop'), name('heap'), memoryOfAnySize]),
        section(3, 0),
        section(7, [name('run'), 0x00, 0]),
        section(10, sized([list(...this.localTypes.map((type) => [1, type])), flatten(body), END])),
      ]),
    );
  }
}

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (const part of code) flatten(part, bytes);
  return bytes;
}
