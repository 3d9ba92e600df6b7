import {
  checkBoolean,
  checkChoice,
  checkNames,
  checkNumber,
  FRACTION,
  type NumberRule,
  withDefaults,
} from '../../shared/check.js';
import { type ColorLike, toRgba } from './color.js';

/** Refuses a bad value, and returns one that is safe to keep. */
export type Check = (name: string, value: never) => unknown;
/** A table of options. A `Schema` is such a table with defaults, and with what an editor needs. */
export type Checks<Options> = { readonly [Name in keyof Options]-?: Check };

/** A rule whose `max` is `Infinity` allows that too. */
export function numberIn(rule: NumberRule): (name: string, value: unknown) => number {
  return (name, value) => (value === Infinity && rule.max === Infinity ? value : checkNumber(name, value, rule));
}

export function oneOf(choices: readonly unknown[]): Property['check'] {
  return (name, value) => checkChoice(name, value, choices);
}

export const checkFraction = /* @__PURE__ */ numberIn(FRACTION);

export function checkColor(name: string, color: ColorLike): ColorLike {
  const rgba = toRgba(name, color);
  return typeof color === 'object' ? rgba : color;
}

/** A checked copy of `options`. A misspelt one is refused by name, and `undefined` is kept. */
export function checkOptions<Options extends object>(
  owner: string,
  checks: Readonly<Record<string, Check>>,
  options: Options,
): Options {
  checkNames(owner, options, [], checks);
  const checked = {} as Options;
  for (const name of Object.keys(options) as (keyof Options & string)[]) {
    const value = options[name];
    checked[name] = (value === undefined ? value : checks[name](name, value as never)) as never;
  }
  return checked;
}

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

/** With no default, the option may be left out. */
export function numberProperty<Initial extends number | undefined>(
  initial: Initial,
  rule: NumberRule = {},
): Property<Initial extends number ? number : number | undefined> {
  const check = (name: string, value: unknown) => value === undefined || numberIn(rule)(name, value);
  return { kind: 'number', default: initial as never, rule, check };
}

export function booleanProperty(initial: boolean): Property<boolean> {
  return { kind: 'boolean', default: initial, check: checkBoolean };
}

export function choiceProperty<const Choice>(initial: NoInfer<Choice>, choices: readonly Choice[]): Property<Choice> {
  return { kind: 'choice', default: initial, choices, check: oneOf(choices) };
}

export function customProperty<Value>(initial: Value | undefined, check: Property['check']): Property<Value> {
  return { kind: 'custom', default: initial as Value, check };
}
