import fc from 'fast-check';
import { Vector3 } from 'three';

// Steps that no edge of a model falls on, where either neighbour would be right.
export const number = (min, max) =>
  fc.noBias(fc.integer({ min: 1, max: 99_990 })).map((step) => min + ((max - min) * step) / 99_991);
export const vector = (min, max) =>
  fc.tuple(number(min, max), number(min, max), number(min, max)).map((xyz) => new Vector3(...xyz));
