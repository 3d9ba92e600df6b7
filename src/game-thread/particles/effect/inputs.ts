import { invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { constant, type Float, fromNodes, Numeric, number, Vec3, Vec4 } from '../../kernels/expression/values.js';
import { type ColorLike, toRgba } from '../../values/color.js';
import type { VectorLike } from '../../values/vector.js';
import { refuseExtra } from './arguments.js';
import { Attribute } from './attributes.js';
import type { ModuleContext } from './module-context.js';
import type { Particle } from './particle.js';

/** Turns one of a `Variation`'s keys into an expression of the type that is wanted. */
export type KeyReader = (key: unknown) => Numeric;

/** A range, a curve or a parameter. Its keys are read as whatever type the place where it is used asks for. */
export class Variation<Key = unknown> {
  /** @internal */
  constructor(
    readonly kind: 'range' | 'curve' | 'parameter',
    readonly keys: readonly Key[],
    /** @internal */
    readonly build: (read: KeyReader, p: Particle, context: ModuleContext) => Numeric,
    private readonly rebuild: (keys: readonly never[]) => Variation<Key>,
    /** @internal A parameter's. */
    readonly checks?: Set<(name: string, value: unknown) => void>,
  ) {}

  /** A copy with other keys in the same places, as an editor needs. */
  with(keys: readonly Key[]): Variation<Key> {
    return this.rebuild(keys as never[]);
  }
}

/** The ways to give a value that is not the same for every particle at every time. */
type Varying<Value extends Numeric, Key> =
  Value | Attribute<Value> | Variation<Key> | ((p: Particle, context: ModuleContext) => Value | Key);

export type FloatInput = number | Varying<Float, number>;
/** One number stands for all components. */
export type Vec3Input = VectorLike | readonly FloatInput[] | FloatInput | Varying<Vec3, VectorLike | number>;
export type Vec4Input = readonly FloatInput[] | FloatInput | Varying<Vec4, readonly number[]>;
export type ColorInput = ColorLike | readonly FloatInput[] | Vec3 | Varying<Vec4, ColorLike>;

export type InputFor<Value> = Value extends Float
  ? FloatInput
  : Value extends Vec3
    ? Vec3Input
    : Vec4Input | ColorInput;

let scope: [Particle, ModuleContext] | undefined;

/** @internal Runs a module's code, in which `float` and its kin can turn any input into an expression. */
export function inScope<Result>(p: Particle, context: ModuleContext, build: () => Result): Result {
  const outer = scope;
  scope = [p, context];
  try {
    return build();
  } finally {
    scope = outer;
  }
}

/** Turns any particle value into an expression: a constant, a range, a curve, a parameter or an attribute. */
export function float(input: FloatInput): Float {
  return resolve('a value', input, 1) as Float;
}

/** Turns a particle value, or three, into a vector expression. One number stands for all three. */
export function vec3(input: Vec3Input): Vec3;
export function vec3(x: FloatInput, y: FloatInput, z: FloatInput): Vec3;
export function vec3(...inputs: unknown[]): Vec3 {
  return resolve('a vector', inputs.length > 1 ? inputs : inputs[0], 3) as Vec3;
}

/** Turns a particle value, or four, into an expression of four components. */
export function vec4(input: Vec4Input): Vec4;
export function vec4(x: FloatInput, y: FloatInput, z: FloatInput, w: FloatInput): Vec4;
export function vec4(...inputs: unknown[]): Vec4 {
  return resolve('a vector', inputs.length > 1 ? inputs : inputs[0], 4) as Vec4;
}

/** Linear red, green and blue, and alpha. */
export function rgba(input: ColorInput, ...extra: []): Vec4 {
  // `colors.map(rgba)` passes an index and the array too.
  if (!extra.some(Array.isArray)) refuseExtra('rgba', extra);
  const value = evaluate(input, (key) => rgba(key as ColorInput));
  if (Array.isArray(value) && value.some(isVarying)) return vec4(value.length === 3 ? [...value, 1] : value);
  if (value instanceof Vec3) return new Vec4([...value.nodes, ...constant(1).nodes]);
  return vec4(value instanceof Numeric ? (value as Vec4) : toRgba('a colour', value as ColorLike));
}

/** @internal Any input as an expression of `width` components. */
export function resolve(name: string, input: unknown, width: number): Numeric {
  const value = evaluate(input, (key) => resolve(name, key, width));
  if (width === 4 && typeof value === 'string') return rgba(value);
  const nodes = componentsOf(name, value).flatMap((component) => component.nodes);
  if (nodes.length === width) return fromNodes(nodes);
  if (nodes.length === 1) return fromNodes(Array(width).fill(nodes[0]));
  throw invalid(name, width === 1 ? 'one number' : `${width} numbers`, value);
}

function componentsOf(name: string, value: unknown): Numeric[] {
  if (value instanceof Numeric) return [value];
  if (typeof value === 'number' && !Number.isNaN(value)) return [number(value)];
  if (typeof value !== 'object' || value === null) return [];
  const { x, y, z, w } = value as Record<string, unknown>;
  const parts = Array.isArray(value) ? value : [x, y, z, w].filter((part) => part !== undefined);
  return parts.map((part) => resolve(name, part, 1));
}

/** Takes an input as far as a plain value or an expression. */
function evaluate(input: unknown, read: KeyReader): unknown {
  if (!isVarying(input) || input instanceof Numeric) return input;
  if (!scope) {
    const remedy = 'Pass a function, as in (p) => float(range(1, 2)).mul(p.size).';
    throw new TwinloopError(
      'INVALID_STATE',
      `this value depends on the particle, but no module is being built. ${remedy}`,
    );
  }
  if (input instanceof Attribute) return scope[0].get(input);
  return input instanceof Variation ? input.build(read, ...scope) : evaluate(input(...scope), read);
}

/** @internal */
export function isVarying(input: unknown): input is Varying<Numeric, unknown> {
  return typeof input === 'function' || [Numeric, Attribute, Variation].some((type) => input instanceof type);
}
