import { invalid } from '../check.js';
import { TwinloopError } from '../errors.js';
import { FEATURES, TEXTURE_SLOTS } from './built-ins.js';
import { BLENDS, GLSL_TYPES, PASSES, SHADINGS, type ShaderMap } from './shader-map.js';
import { GEOMETRY_FLAGS, SCENE_FIELDS, type VariantRecipe } from './variant.js';
import { FORMAT, type VariantList, VERSION } from './write-variant-list.js';

export { type VariantList, writeVariantList } from './write-variant-list.js';

const MAX_VARIANTS = 4096;
const MAX_COUNT = 64;

/**
 * Reads a list or its JSON text. What is no list at all is refused. Entries that cannot be used are left out, and
 * `problem` says so: a list only saves time, so an old or damaged one must not stop an app.
 */
export function readVariantList(input: unknown): { recipes: VariantRecipe[]; problem?: string } {
  const list = (typeof input === 'string' ? parse(input) : input) as VariantList | undefined;
  if (list?.format !== FORMAT) throw invalid('a variant list', 'what exportList() gave, or its JSON text', input);
  if (list.version !== VERSION) {
    return {
      recipes: [],
      problem: `it has version ${JSON.stringify(list.version)}, and this library reads ${VERSION}`,
    };
  }
  const broken = (['maps', 'factories', 'variants'] as const).find((field) => !Array.isArray(list[field]));
  if (broken) return { recipes: [], problem: `its "${broken}" is not an array` };
  if (list.variants.length > MAX_VARIANTS) {
    const message = `a variant list may hold ${MAX_VARIANTS} variants, and this has ${list.variants.length}. Split it.`;
    throw new TwinloopError('LIMIT_REACHED', message);
  }
  const maps = list.maps.map((map) => (isMap(map) && isConsistent(map) ? map : undefined));
  const factories = list.factories.map((factory) => (isFactory(factory) ? factory : undefined));
  const recipes: VariantRecipe[] = [];
  const skipped: number[] = [];
  list.variants.forEach((variant, index) => {
    const map = isVariant(variant) && maps[variant.map];
    const factory = map && factories[variant.factory];
    if (map && factory) recipes.push({ ...variant, map, factory });
    else skipped.push(index);
  });
  if (skipped.length === 0) return { recipes };
  return { recipes, problem: `${skipped.length} of its variants are damaged, the first at index ${skipped[0]}` };
}

function parse(text: string): unknown {
  try {
    // Trimming also drops the byte order mark that some editors save.
    return JSON.parse(text.trim());
  } catch (thrown) {
    throw invalid('a variant list', `JSON (${(thrown as Error).message})`, text);
  }
}

/** Only physical shading has the features beside the alpha test. */
function isConsistent({ shading, features }: ShaderMap): boolean {
  return shading === 'physical' || features.every((feature) => feature === 'alphaTest');
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const isFlag: Test = (value) => typeof value === 'boolean';
const isName: Test = (value) => isText(value) && /^[a-z]\w*$/i.test(value as string);
const oneOf = (choices: readonly unknown[]) => (value: unknown) => choices.includes(value);
const optional = (test: Test) => (value: unknown) => value === undefined || test(value);
const between = (min: number, max: number) => (value: unknown) =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
const arrayOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const pairs = (first: Test, second: Test) =>
  arrayOf((pair) => Array.isArray(pair) && pair.length === 2 && first(pair[0]) && second(pair[1]));
const shape = (tests: Record<string, Test>) => (value: unknown) =>
  typeof value === 'object' &&
  value !== null &&
  Object.keys(value).every((key) => Object.hasOwn(tests, key)) &&
  Object.entries(tests).every(([key, test]) => test((value as Record<string, unknown>)[key]));

const isDeclarations = pairs(isName, oneOf(GLSL_TYPES));
const isEnvironmentSize = oneOf([0, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096]);

const isMap = shape({
  shading: oneOf(SHADINGS),
  blend: oneOf(BLENDS),
  twoSided: isFlag,
  fog: isFlag,
  toneMapped: isFlag,
  vertexColors: isFlag,
  features: arrayOf(oneOf(FEATURES)),
  slots: pairs(oneOf(Object.keys(TEXTURE_SLOTS)), between(0, 3)),
  parameters: isDeclarations,
  collections: pairs(isName, isDeclarations),
  defines: pairs(isName, between(0, 2)),
  functions: arrayOf(shape({ name: isText, glsl: isText, inVertex: isFlag, inSurface: isFlag })),
  vertex: isText,
  surface: isText,
});

const isFactory = shape({ name: isText, vertex: isText, fragment: isText, normals: isFlag, projects: isFlag });

const isVariant = shape({
  material: isText,
  map: Number.isInteger,
  factory: Number.isInteger,
  pass: oneOf(PASSES),
  geometry: shape({
    flags: arrayOf(oneOf(GEOMETRY_FLAGS)),
    attributes: arrayOf(
      shape({ name: isText, size: between(1, 16), type: between(5120, 5126), normalized: isFlag, integer: isFlag }),
    ),
  }),
  scene: shape(
    Object.fromEntries(
      SCENE_FIELDS.map((field) => [
        field,
        optional(field === 'environment' ? isEnvironmentSize : between(0, MAX_COUNT)),
      ]),
    ),
  ),
});
