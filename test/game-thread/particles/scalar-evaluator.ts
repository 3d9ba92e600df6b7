// The oracle for the compiler: a program run on one particle at a time, with nothing shared with its passes.
const word = new DataView(new ArrayBuffer(4));

export const asFloat = (bits) => {
  word.setInt32(0, bits);
  return word.getFloat32(0);
};

export const asBits = (value) => {
  word.setFloat32(0, value);
  return word.getInt32(0);
};

function roundToEven(value) {
  const below = Math.floor(value);
  const rounded = value - below > 0.5 || (value - below === 0.5 && below % 2 !== 0) ? below + 1 : below;
  return rounded === 0 && value < 0 ? -0 : rounded;
}

const FLOAT_RESULTS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  min: (a, b) => [a, b][Number(b < a)],
  max: (a, b) => [a, b][Number(b > a)],
  negate: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  round: roundToEven,
};

const FLOAT_TESTS = { lt: (a, b) => a < b, le: (a, b) => a <= b, eq: (a, b) => a === b };

const INT_RESULTS = {
  iadd: (a, b) => a + b,
  isub: (a, b) => a - b,
  imul: (a, b) => a * b,
  imin: (a, b) => [a, b][Number(b < a)],
  imax: (a, b) => [a, b][Number(b > a)],
  ilt: (a, b) => (a < b ? -1n : 0n),
  ieq: (a, b) => (a === b ? -1n : 0n),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  highHalves: (a, b) => BigInt.asUintN(16, a >> 16n) + ((b >> 16n) << 16n),
  select: (mask, ones, zeros) => zeros ^ (mask & (ones ^ zeros)),
};

/** The bits of `node` for one particle. `sources` gives `uniform(n)`, `column(n)`, `index` and `load(address)`. */
export function evaluate(node, sources, known = new Map()) {
  if (!known.has(node))
    known.set(
      node,
      compute(
        node,
        node.args.map((argument) => evaluate(argument, sources, known)),
        sources,
      ),
    );
  return known.get(node);
}

function compute({ op, value }, args, sources) {
  if (op in FLOAT_RESULTS) return asBits(FLOAT_RESULTS[op](...args.map(asFloat)));
  if (op in FLOAT_TESTS) return FLOAT_TESTS[op](...args.map(asFloat)) ? -1 : 0;
  if (op in INT_RESULTS) return Number(BigInt.asIntN(32, INT_RESULTS[op](...args.map(BigInt))));
  const [first] = args;
  switch (op) {
    case 'toInt': {
      const whole = Math.trunc(asFloat(first)) || 0;
      return whole >= 2 ** 31 ? 2 ** 31 - 1 : Math.max(whole, -(2 ** 31));
    }
    case 'toFloat':
      return asBits(first);
    case 'shl':
      return first << value;
    case 'shr':
      return (first >>> value) | 0;
    case 'constant':
      return value;
    case 'index':
      return sources.index;
    case 'load':
      return sources.load(first);
    default:
      return sources[op](value);
  }
}

/** Runs a program over `particles`, each an array of its columns' bits. Returns what should come of each. */
export function runProgram(program, particles, sources) {
  return particles.map((before, index) => {
    const known = new Map();
    const bitsOf = (node) => evaluate(node, { ...sources, index, column: (column) => before[column] }, known);
    const columns = [...before];
    for (const { column, value } of program.stores) columns[column] = bitsOf(value);
    return {
      columns,
      alive: bitsOf(program.alive) !== 0,
      records: program.records.map(({ words }) => words.map(bitsOf)),
      events: program.events.map(({ when, words }) => (bitsOf(when) ? words.map(bitsOf) : undefined)),
      extremes: program.extremes.map(({ value }) => asFloat(bitsOf(value))),
    };
  });
}
