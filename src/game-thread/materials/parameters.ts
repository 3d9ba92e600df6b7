import { checkBoolean, checkNumber, invalid, listNames, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { VALUES_OPCODE } from '../../shared/materials/messages.js';
import { type GlslType, VALUE_FLOATS } from '../../shared/materials/shader-map.js';
import type { ComponentLink } from '../core/component-link.js';
import { type ColorLike, toRgba } from '../values/color.js';
import { checkGlslName, entriesOf, readFloats, widthOf } from './checks.js';
import type { Texture } from './texture.js';
import { isTexture } from './use.js';

type Vector = readonly number[] | { readonly x: number; readonly y: number };

/** A parameter's first value gives its type: a float, a colour (a `vec3`), a vector of 2 to 4, or a `sampler2D`. */
export type ParameterInput = number | string | { r: number; g: number; b: number } | Vector | Texture;

export type ParameterInputs = Record<string, ParameterInput>;

/** What may be given for a parameter whose first value was `First`. */
export type InputFor<First> = First extends number
  ? number
  : First extends Texture
    ? Texture
    : First extends Vector
      ? Vector
      : ColorLike;

export type ParameterType = GlslType | 'color' | 'rgba' | 'boolean';

/** A checked value. Colours are linear. */
export type Value = number | boolean | readonly number[] | Texture;

const WIDTHS: Partial<Record<ParameterType, number>> = { vec2: 2, vec3: 3, color: 3, vec4: 4, rgba: 4 };

/** Named values of fixed types. */
export class ParameterSet {
  constructor(
    /** Such as `material "bark"`. */
    private readonly owner: string,
    readonly types = new Map<string, ParameterType>(),
    readonly values = new Map<string, Value>(),
  ) {}

  declare(parameters: unknown): void {
    for (const [name, value] of entriesOf(`the parameters of ${this.owner}`, parameters)) {
      if (this.types.has(checkGlslName(`a parameter's name in ${this.owner}`, name))) {
        throw new TwinloopError(
          'INVALID_ARGUMENT',
          `"${name}" is built into ${this.owner}. Set it beside "parameters".`,
        );
      }
      this.types.set(name, inferType(`parameter "${name}" of ${this.owner}`, value));
      this.set(name, value);
    }
  }

  /** The copy shares `types`, unless it is given its own to declare more in. */
  copy(owner: string, types = this.types): ParameterSet {
    const copy = new ParameterSet(owner, types);
    for (const [name, value] of this.values) copy.values.set(name, copyValue(value));
    return copy;
  }

  typeOf(name: string): ParameterType {
    const type = this.types.get(name);
    if (type) return type;
    // From the last, so that a material's own come before the built-in ones.
    const known = listNames([...this.types.keys()].reverse(), String);
    throw new TwinloopError('INVALID_ARGUMENT', `${this.owner} has no parameter ${show(name)}. It has ${known}.`);
  }

  set(name: string, input: unknown): void {
    const type = this.typeOf(name);
    try {
      this.values.set(name, readValue(name, type, input, this.values.get(name)));
    } catch (thrown) {
      // Put together only now, so that a set that succeeds makes no string.
      throw new TwinloopError('INVALID_ARGUMENT', `in ${this.owner}, the ${type} ${(thrown as TwinloopError).detail}`);
    }
  }
}

/** Colours and vectors are written in place, so whoever keeps one needs a copy. */
export function copyValue<Kept extends Value | undefined>(value: Kept): Kept {
  return Array.isArray(value) ? (value.slice() as Value as Kept) : value;
}

/** Sends `count` values to the proxy. `valueAt` gives each. */
export function sendValues(link: ComponentLink, count: number, valueAt: (index: number) => Value | undefined): void {
  const start = link.command(VALUES_OPCODE, count * VALUE_FLOATS * 4) / 4;
  const { f32 } = link.heap;
  for (let index = 0, offset = start; index < count; index++, offset += VALUE_FLOATS) {
    const value = valueAt(index);
    f32[offset + 1] = f32[offset + 2] = f32[offset + 3] = 0;
    if (Array.isArray(value)) for (let part = 0; part < value.length; part++) f32[offset + part] = value[part];
    else f32[offset] = Number(value);
  }
}

export function glslTypeOf(type: ParameterType): GlslType {
  return type === 'color' ? 'vec3' : (type as GlslType);
}

function inferType(what: string, value: unknown): ParameterType {
  if (typeof value === 'number') return 'float';
  if (isTexture(value)) return 'sampler2D';
  if (typeof value === 'string' || (value as { r?: number } | null)?.r !== undefined) return 'color';
  const width = widthOf(value);
  if (width >= 2 && width <= 4) return `vec${width}` as GlslType;
  throw invalid(what, 'a number, a colour, 2 to 4 numbers or a Texture (a boolean is a switch)', value);
}

function readValue(name: string, type: ParameterType, input: unknown, old: Value | undefined): Value {
  if (type === 'float') return name === 'attenuationDistance' && input === Infinity ? input : checkNumber(name, input);
  if (type === 'boolean') return checkBoolean(name, input);
  if (type === 'sampler2D') {
    if (isTexture(input)) return input;
    throw invalid(name, 'a Texture', input);
  }
  const target = (old as number[] | undefined) ?? Array.from({ length: WIDTHS[type] as number }, () => 0);
  if (type !== 'color' && type !== 'rgba') return readFloats(name, input, target);
  const rgba = toRgba(name, input as ColorLike);
  if (type === 'color' && rgba[3] < 1) throw invalid(name, 'a colour with no alpha', input);
  for (let index = 0; index < target.length; index++) target[index] = rgba[index];
  return target;
}
