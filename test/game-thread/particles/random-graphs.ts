// What random graphs are made of, for the tests of both encoders.
import fc from 'fast-check';

export const floats = fc.oneof(
  fc.constantFrom(0, -0, 1, -1, 0.5, 2.5, -1.5, 3e9, -3e9, Infinity),
  fc.float({ min: -100, max: 100, noNaN: true }),
);
export const ints = fc.oneof(fc.constantFrom(0, 1, -1), fc.integer());

// Each form is [operation, result, ...arguments], where f is a float, i an integer and m a mask. A NaN's bits differ
// between machines, so no form reads a float as an integer.
export const FORMS = [
  ...['add', 'sub', 'mul', 'div', 'min', 'max'].map((op) => [op, ...'fff']),
  ...['negate', 'abs', 'sqrt', 'floor', 'round'].map((op) => [op, ...'ff']),
  ...['lt', 'le', 'eq'].map((op) => [op, ...'mff']),
  ...['iadd', 'isub', 'imul', 'imin', 'imax', 'and', 'or', 'xor', 'highHalves'].map((op) => [op, ...'iii']),
  ...['shl', 'shr'].map((op) => [op, ...'ii']),
  ...['ilt', 'ieq'].map((op) => [op, ...'mii']),
  ...['and', 'or', 'xor'].map((op) => [op, ...'mmm']),
  ['toInt', ...'if'],
  ['toFloat', ...'fi'],
  ['select', ...'fmff'],
  ['select', ...'imii'],
  ['load', ...'fi'],
];

export const picks = (count) => fc.array(fc.nat(), { minLength: count, maxLength: count });
