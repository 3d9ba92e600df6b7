import { checkBoolean, checkChoice, checkNumber, invalid, type NumberRule, withDefaults } from '../../shared/check.js';
import { type ColorLike, toRgba } from '../values/color.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import {
  type ColorInput,
  type FloatInput,
  isVarying,
  Variation,
  type Vec3Input,
  type Vec4Input,
} from './effect/inputs.js';

/** One option of a module or a renderer: how it is checked, and what an editor needs to make a control for it. */
export interface Property<Value = unknown> {
  /** The first four take any particle value, such as a range or an attribute. The rest are fixed settings. */
  kind: 'float' | 'vec3' | 'vec4' | 'color' | 'number' | 'boolean' | 'choice' | 'custom';
  default: Value;
  rule?: NumberRule;
  choices?: readonly unknown[];
  /** Throws if `value` will not do. */
  check(name: string, value: unknown): unknown;
}

export type Schema = Record<string, Property>;

export type Settings<Of extends Schema> = { [Name in keyof Of]: Of[Name]['default'] };

/** What an editor sees of a module or a renderer. */
export interface Editable<Self> {
  readonly properties: Schema;
  readonly settings: Readonly<Record<string, unknown>>;
  /** A copy with other settings. */
  with(changes: Record<string, unknown>): Self;
}

export type Configured<Built> = Built & Editable<Configured<Built>>;

/** Checks `options` against `schema`, and builds something from them that an editor can read and rebuild. */
export function configure<Of extends Schema, Built extends object>(
  owner: string,
  schema: Of,
  options: Partial<Settings<Of>>,
  build: (settings: Settings<Of>) => Built,
): Configured<Built> {
  const defaults = Object.fromEntries(Object.entries(schema).map(([name, property]) => [name, property.default]));
  const settings = withDefaults(`${owner}()`, options as Record<string, unknown>, defaults);
  for (const [name, property] of Object.entries(schema)) property.check(`"${name}" of ${owner}()`, settings[name]);
  const edit = (changes: object) => configure(owner, schema, { ...(settings as Settings<Of>), ...changes }, build);
  return { ...build(settings as Settings<Of>), properties: schema, settings, with: edit };
}

/** The constants in a value, as far as they can be seen before its module is built, each pass `check`. */
function valueProperty<Value>(kind: Property['kind'], initial: unknown, check: Property['check']): Property<Value> {
  const checkAll = (name: string, value: unknown): unknown => {
    if (value instanceof Variation) return value.keys.map((key) => checkAll(name, key));
    return isVarying(value) || (Array.isArray(value) && value.some(isVarying)) || check(name, value);
  };
  return { kind, default: initial as Value, check: checkAll };
}

/** A rule whose `max` is `Infinity` allows that too. */
function numberCheck(rule: NumberRule): Property['check'] {
  return (name, value) => (value === Infinity && rule.max === Infinity) || checkNumber(name, value, rule);
}

/** With no default, the option is required. */
export function floatProperty(initial?: FloatInput, rule: NumberRule = {}): Property<FloatInput> {
  return { ...valueProperty('float', initial, numberCheck(rule)), rule };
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

/** The same property for a vector or a quaternion that is normalised, and so must not be zero. */
export function directionProperty<Value>(base: Property<Value>): Property<Value> {
  const check = (name: string, value: unknown) => {
    base.check(name, value);
    const given = value instanceof Variation && value.kind === 'parameter' ? value.keys[0] : value;
    if (isVarying(given)) return;
    const { x, y, z, w = 0 } = Object(given);
    const components = x === undefined ? [given].flat() : [x, y, z, w];
    if (components.every((component) => component === 0)) throw invalid(name, 'of a length above 0', components);
  };
  return { ...base, check };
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

/** With no default, the option may be left out. */
export function numberProperty<Initial extends number | undefined>(
  initial: Initial,
  rule: NumberRule = {},
): Property<Initial extends number ? number : number | undefined> {
  const check = (name: string, value: unknown) => value === undefined || numberCheck(rule)(name, value);
  return { kind: 'number', default: initial as never, rule, check };
}

export function booleanProperty(initial: boolean): Property<boolean> {
  return { kind: 'boolean', default: initial, check: checkBoolean };
}

export function choiceProperty<const Choice>(initial: NoInfer<Choice>, choices: readonly Choice[]): Property<Choice> {
  return { kind: 'choice', default: initial, choices, check: (name, value) => checkChoice(name, value, choices) };
}

export function customProperty<Value>(initial: Value | undefined, check: Property['check']): Property<Value> {
  return { kind: 'custom', default: initial as Value, check };
}
