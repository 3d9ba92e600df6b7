import { checkNumber, invalid, type NumberRule } from '../../../shared/check.js';
import { type ColorLike, toRgba } from '../../values/color.js';
import { choiceProperty, numberIn, type Property } from '../../values/schema.js';
import { toTuple, type VectorLike } from '../../values/vector.js';
import { type ColorInput, type FloatInput, isVarying, Variation, type Vec3Input, type Vec4Input } from './inputs.js';
import type { Space } from './module-context.js';

/** The constants in a value, as far as they can be seen before its module is built, each pass `check`. */
function valueProperty<Value>(kind: Property['kind'], initial: unknown, check: Property['check']): Property<Value> {
  const checkAll = (name: string, value: unknown): unknown => {
    if (value instanceof Variation) return value.keys.map((key) => checkAll(name, key));
    return isVarying(value) || (Array.isArray(value) && value.some(isVarying)) || check(name, value);
  };
  return { kind, default: initial as Value, check: checkAll };
}

/** With no default, the option is required. */
export function floatProperty(initial?: FloatInput, rule: NumberRule = {}): Property<FloatInput> {
  return { ...valueProperty('float', initial, numberIn(rule)), rule };
}

export function vec3Property(initial?: Vec3Input, rule: NumberRule = {}): Property<Vec3Input> {
  const check = (name: string, value: unknown) => {
    const components = typeof value === 'number' ? [value] : toTuple(name, value as VectorLike);
    for (const component of components) checkNumber(name, component, rule);
  };
  return { ...valueProperty('vec3', initial, check), rule };
}

/** A point or a direction, for which a single number is more likely a slip than the diagonal. */
export function pointProperty(initial?: Vec3Input): Property<Vec3Input> {
  return valueProperty('vec3', initial, (name, value) => toTuple(name, value as VectorLike));
}

/** The same property for a vector or a quaternion that is normalised, and so must not be zero. `always`: nor be set to it. */
export function directionProperty<Value>(base: Property<Value>, always = false): Property<Value> {
  const check = (name: string, value: unknown) => {
    base.check(name, value);
    const isParameter = value instanceof Variation && value.kind === 'parameter';
    if (isParameter && always) value.checks?.add(checkDirection);
    checkDirection(name, isParameter ? value.keys[0] : value);
  };
  return { ...base, check };
}

function checkDirection(name: string, value: unknown): void {
  if (isVarying(value)) return;
  const { x, y, z, w = 0 } = Object(value);
  const components = x === undefined ? [value].flat() : [x, y, z, w];
  if (components.every((component) => component === 0)) throw invalid(name, 'of a length above 0', components);
}

export function vec4Property(initial?: Vec4Input): Property<Vec4Input> {
  return valueProperty('vec4', initial, (name, value) => {
    if (typeof value === 'string') return void toRgba(name, value);
    const { x, y, z, w } = Object(value);
    for (const component of x === undefined ? [value].flat() : [x, y, z, w]) checkNumber(name, component);
  });
}

export function colorProperty(initial?: ColorInput): Property<ColorInput> {
  return valueProperty('color', initial, (name, value) => toRgba(name, value as ColorLike));
}

export interface FieldOptions {
  center?: Vec3Input;
  /** What `center` and `axis` are measured in. By default the system's own space, so the field moves with it. */
  space?: Space;
}

export function placeSchema(space: Space) {
  return { center: pointProperty([0, 0, 0]), space: choiceProperty<Space>(space, ['world', 'local']) };
}
