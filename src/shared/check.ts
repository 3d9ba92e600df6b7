import { shorten, TwinloopError } from './errors.js';

const MAX_SHOWN_LENGTH = 80;
const MAX_SHOWN_ITEMS = 8;
const MAX_LIST_LENGTH = 360;
const NO_OPTIONS: object = {};

export interface NumberRule {
  /** Least allowed value. */
  min?: number;
  /** The value must be greater than this. */
  above?: number;
  max?: number;
  integer?: boolean;
}

export const POSITIVE: NumberRule = { above: 0 };
export const NOT_NEGATIVE: NumberRule = { min: 0 };
export const FRACTION: NumberRule = { min: 0, max: 1 };

/** The error for an argument that is not what `expected` describes. */
export function invalid(name: string, expected: string, value: unknown): TwinloopError {
  return new TwinloopError('INVALID_ARGUMENT', `${name} must be ${expected}, but is ${show(value)}.`);
}

/** Returns `value` if it is a finite number within the rule. */
export function checkNumber(name: string, value: unknown, rule: NumberRule = {}): number {
  const { min = -Infinity, above = -Infinity, max = Infinity, integer = false } = rule;
  const isNumber = integer ? Number.isInteger : Number.isFinite;
  if (typeof value === 'number' && isNumber(value) && value >= min && value > above && value <= max) return value;
  const bounds = [
    min > -Infinity && `at least ${min}`,
    above > -Infinity && `above ${above}`,
    max < Infinity && `at most ${max}`,
  ].filter(Boolean);
  throw invalid(name, [integer ? 'a whole number' : 'a finite number', ...bounds].join(', '), value);
}

export function checkChoice<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw invalid(name, `one of ${listNames(choices)}`, value);
}

export function checkBoolean(name: string, value: unknown): boolean {
  return checkChoice(name, value, [true, false]);
}

export function checkText(name: string, value: unknown, maxLength = Infinity): string {
  if (typeof value === 'string' && value.length <= maxLength) return value;
  throw invalid(name, maxLength < Infinity ? `a string of at most ${maxLength} characters` : 'a string', value);
}

export function checkFunction<Callback>(name: string, value: Callback): Callback {
  if (typeof value === 'function') return value;
  throw invalid(name, 'a function', value);
}

/** Refuses a browser that lacks `feature`, for which there is no substitute. */
export function checkSupport(feature: string, present: unknown): void {
  if (present) return;
  throw new TwinloopError('UNSUPPORTED_BROWSER', `this browser lacks ${feature}, or has it turned off.`);
}

/** Refuses a misspelt option, which is one that is neither in `names` nor a key of `table`. It allocates nothing. */
export function checkNames(owner: string, options: object, names: readonly string[], table = NO_OPTIONS): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalid(`the options of ${owner}`, 'an object', options);
  }
  for (const key in options) {
    if (names.includes(key) || Object.hasOwn(table, key) || !Object.hasOwn(options, key)) continue;
    throw unknownOption(owner, key, [...Object.keys(table), ...names]);
  }
}

function unknownOption(owner: string, key: string, known: string[]): TwinloopError {
  // A long list is cut short, so the likely ones come first.
  const likely = known.sort().filter((name) => name[0] === key[0]?.toLowerCase());
  const list = listNames(new Set([...likely, ...known]), String);
  return new TwinloopError('INVALID_ARGUMENT', `${owner} has no option ${show(key)}. Its options are ${list}.`);
}

/** Lays `options` over `defaults`. One set to `undefined` keeps its default. `others` names those that have none. */
export function withDefaults<Options extends object, Defaults extends Partial<Options>>(
  owner: string,
  options: Options,
  defaults: Defaults,
  others: readonly (keyof Options & string)[] = [],
): Options & Required<Pick<Options, keyof Defaults & keyof Options>> {
  checkNames(owner, options, others, defaults);
  const merged: Record<string, unknown> = { ...defaults };
  for (const [key, value] of Object.entries(options)) if (value !== undefined) merged[key] = value;
  return merged as Options & Required<Pick<Options, keyof Defaults & keyof Options>>;
}

/** A user's value or name for an error message: short, on one line, and in quotes if it is a string. */
export function show(value: unknown): string {
  if (!Array.isArray(value)) return showItem(value);
  return value.length > MAX_SHOWN_ITEMS ? showItem(value) : `[${value.map(showItem).join(', ')}]`;
}

/** The names that a user may choose from, for an error message: as many as fit, and a count of the rest. */
export function listNames<Name>(names: Iterable<Name>, print: (name: Name) => string = show): string {
  let list = '';
  let left = 0;
  for (const name of names) {
    if (list.length > MAX_LIST_LENGTH) left++;
    else list += `${list && ', '}${shorten(print(name), MAX_SHOWN_LENGTH + 2)}`;
  }
  return left > 0 ? `${list} and ${left} more` : list || 'none';
}

function showItem(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(shorten(value, MAX_SHOWN_LENGTH));
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === 'object' && value !== null ? `an object (${value.constructor?.name})` : String(value);
}
