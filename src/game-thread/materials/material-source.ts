import { checkBoolean, checkChoice, checkText, invalid, listNames, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { builtInsOf, FEATURES, type Feature } from '../../shared/materials/built-ins.js';
import { byName, contentId } from '../../shared/materials/content-id.js';
import { forgetOldest } from '../../shared/materials/forget-oldest.js';
import type { MaterialDescription, ShaderMapDescription } from '../../shared/materials/messages.js';
import {
  layoutOf,
  QUALITIES,
  type Quality,
  type ShaderMap,
  type ValueLayout,
  withoutComments,
  wordsOf,
} from '../../shared/materials/shader-map.js';
import { checkGlsl, checkGlslName, entriesOf } from './checks.js';
import type { MaterialOptions } from './material-options.js';
import type { ParameterCollection } from './parameter-collection.js';
import { glslTypeOf, type ParameterSet } from './parameters.js';
import { checkUses, reach, ShaderFunction } from './shader-function.js';

export type Switches = Record<string, boolean | undefined>;

export interface ResolvedMap extends ShaderMapDescription {
  layout: ValueLayout;
}

/** Switches multiply, so only this many combinations are remembered. */
const MAX_RESOLVED = 1024;

export interface SourceDefinition
  extends Required<Pick<MaterialOptions<unknown, string>, 'vertex' | 'surface' | 'uses' | 'whilePending'>> {
  factories: readonly string[] | undefined;
  parameterNames: readonly string[];
  switchNames: readonly string[];
}

type Code = Pick<ShaderMap, 'vertex' | 'surface' | 'functions' | 'collections' | 'parameters'>;

/** What a material shares with all its instances: its GLSL, cut down to what that really refers to. */
export class MaterialSource {
  /** What it was made from, for a material that extends it. */
  readonly definition: SourceDefinition;
  readonly traits: Omit<MaterialDescription, 'name'>;
  readonly collections: ParameterCollection[];
  /** The switches that each quality level forces. */
  readonly forced: Partial<Record<Quality, Switches>> = {};
  private readonly switchNames: string[];
  private readonly code: Code;
  private readonly words: Set<string>;
  private readonly maps = new Map<string, ResolvedMap>();

  constructor(
    private readonly owner: string,
    options: MaterialOptions<unknown, string>,
    parameters: ParameterSet,
  ) {
    const { switches = {}, quality = {}, factories, whilePending = 'wait' } = options;
    const vertex = checkGlsl('vertex', options.vertex ?? '');
    const surface = checkGlsl('surface', options.surface ?? '');
    const uses = checkUses(options.uses ?? []);
    const [inVertex, inSurface] = [reach(vertex, uses), reach(surface, uses)];
    const inputs = [...new Set([...inVertex, ...inSurface])];
    const functions = inputs.filter((input) => input instanceof ShaderFunction);
    const inHooks = wordsOf(`${vertex}\n${surface}`);
    const glsl = [vertex, surface, ...functions.map((shared) => shared.glsl)].join('\n');
    this.words = wordsOf(glsl);
    this.collections = inputs.filter((input) => !(input instanceof ShaderFunction)) as ParameterCollection[];
    this.code = {
      vertex,
      surface,
      functions: functions.map((shared) => ({
        name: shared.names.join(', '),
        glsl: shared.glsl,
        inVertex: inVertex.has(shared),
        inSurface: inSurface.has(shared),
      })),
      collections: this.collections.map(({ name, declarations }) => [name, declarations]),
      parameters: Object.keys(options.parameters ?? {})
        .filter((name) => inHooks.has(name))
        .sort()
        .map((name) => [name, glslTypeOf(parameters.typeOf(name))]),
    };

    this.switchNames = entriesOf('switches', switches).map(([name]) => checkGlslName("a switch's name", name));
    this.checkNames(glsl, Object.keys(options.parameters ?? {}));
    for (const [level, forced] of entriesOf('quality', quality)) {
      this.forced[checkChoice('a quality level', level, QUALITIES)] = this.checkSwitches(forced);
    }
    if (factories !== undefined && !Array.isArray(factories)) throw invalid('factories', 'an array', factories);
    this.traits = {
      combinations: 2 ** this.switchNames.length * QUALITIES.length,
      factories: factories?.map((name) => checkText("a factory's name", name)) ?? null,
      whilePending: checkChoice('whilePending', whilePending, ['wait', 'fallback'] as const),
    };
    const names = { parameterNames: Object.keys(options.parameters ?? {}), switchNames: this.switchNames };
    this.definition = { vertex, surface, uses: [...uses], whilePending, factories: factories?.slice(), ...names };
  }

  /** Whether it is three's shading alone, and the same at every quality level. */
  get isPlain(): boolean {
    return !this.code.vertex && !this.code.surface && Object.keys(this.forced).length === 0;
  }

  checkSwitches(switches: unknown): Switches {
    const known = new Set([...this.switchNames, ...FEATURES]);
    const given = entriesOf('switches', switches).filter(([, value]) => value !== undefined);
    for (const [name, value] of given) {
      checkBoolean(`switch "${name}"`, value);
      if (known.has(name)) continue;
      const message = `${this.owner} has no switch ${show(name)}. It has ${listNames(known, String)}.`;
      throw new TwinloopError('INVALID_ARGUMENT', message);
    }
    return Object.fromEntries(given) as Switches;
  }

  /** The map for these choices. Instances that make the same ones get the same object, and hash nothing. */
  resolve(choices: Omit<ShaderMap, keyof Code | 'defines'>, switches: Switches, quality: Quality): ResolvedMap {
    const isOn = (name: string) => switches[name] && !FEATURES.includes(name as Feature);
    const defines: ShaderMap['defines'] = [
      ...this.switchNames.map((name): [string, number] => [
        name,
        Number(isOn(name) || choices.features.includes(name as Feature)),
      ]),
      ['QUALITY', QUALITIES.indexOf(quality)],
    ];
    const variable = { ...choices, defines: defines.filter(([name]) => this.words.has(name)).sort(byName) };
    const key = JSON.stringify(variable);
    let resolved = this.maps.get(key);
    if (!resolved) {
      const map = { ...variable, ...this.code };
      const builtIn = builtInsOf(map);
      resolved = { id: contentId(map), map, builtIn, layout: layoutOf(map, builtIn) };
      forgetOldest(this.maps.set(key, resolved), MAX_RESOLVED);
    }
    return resolved;
  }

  private checkNames(glsl: string, parameters: string[]): void {
    const refuse = (problem: string) => new TwinloopError('INVALID_ARGUMENT', `${this.owner} ${problem}`);
    const taken = new Set(['vertex', 'surface', 'QUALITY']);
    for (const name of [...parameters, ...this.switchNames, ...this.collections.map(({ name }) => name)]) {
      if (taken.has(name)) throw refuse(`has two things called "${name}" in its hooks. Rename one.`);
      taken.add(name);
    }
    for (const [, name] of withoutComments(glsl).matchAll(/(?:#\s*ifn?def|\bdefined)[\s(]+(\w+)/g)) {
      if (this.switchNames.includes(name)) throw refuse(`asks if "${name}" is defined, which it always is. Use #if.`);
    }
  }
}
