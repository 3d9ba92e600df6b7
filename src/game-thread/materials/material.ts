import { checkBoolean, checkChoice, checkText, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import {
  BUILT_IN_PARAMETERS,
  type BuiltInName,
  FEATURES,
  meets,
  type Need,
  TEXTURE_SLOTS,
  type TextureSlot,
} from '../../shared/materials/built-ins.js';
import {
  type BaseProperties,
  BLENDS,
  type Blend,
  isBlended,
  QUALITIES,
  type Quality,
  SHADINGS,
  type ShaderMap,
  type Shading,
} from '../../shared/materials/shader-map.js';
import type { UserData } from '../../shared/user-data.js';
import { entriesOf } from './checks.js';
import { extendSource } from './extend-source.js';
import type { MaterialInstanceOptions, MaterialOptions, SettableInputs } from './material-options.js';
import { MaterialResource } from './material-resource.js';
import { MaterialSource, type ResolvedMap, type Switches } from './material-source.js';
import { copyValue, type ParameterInputs, ParameterSet, type Value } from './parameters.js';
import type { Texture } from './texture.js';
import { isTexture, relinkAll } from './use.js';

export const MATERIAL_DEFAULTS: BaseProperties = {
  shading: 'standard',
  blend: 'opaque',
  twoSided: false,
  fog: true,
  toneMapped: true,
  vertexColors: true,
};

const SOURCE_OPTIONS = ['vertex', 'surface', 'uses', 'quality', 'factories', 'whilePending'] as const;

/** Slots that do the same job, of which a shader reads only one. */
const OVERRIDDEN_BY: Partial<Record<TextureSlot, TextureSlot>> = {
  bumpMap: 'normalMap',
  glossinessMap: 'roughnessMap',
};

type Parent = Pick<Material, 'name' | 'userData' | 'source' | 'base' | 'switches' | 'parameters'>;
// biome-ignore lint/suspicious/noExplicitAny: a plain `Material` must stand for one with any parameters.
type Anything = any;

/** How a surface looks. It never changes, and belongs to no world: any number of components may share it. */
export class Material<Parameters = Anything, Switch extends string = Anything> {
  readonly name: string;
  /** Yours, for anything. A material of a file has its `extras`. An instance starts with its parent's entries. */
  readonly userData: UserData;
  /** @internal */
  readonly source: MaterialSource;
  /** @internal */
  readonly base: BaseProperties;
  /** @internal */
  readonly switches: Switches;
  /** @internal Built-in ones are there only if they were given. */
  readonly parameters: ParameterSet;
  /** @internal What it has turned on, before any quality level has its say. */
  readonly shape: Pick<ShaderMap, 'shading' | 'blend' | 'features'>;

  /** @internal */
  constructor(parent: Parent, options: MaterialInstanceOptions<Anything, string>) {
    const others = ['parameters', 'switches', 'userData', ...builtInNames()] as never[];
    const all = withDefaults('a material instance', options, { ...parent.base, name: parent.name }, others);
    this.name = checkText('the name of a material', all.name);
    this.userData = { ...parent.userData, ...Object.fromEntries(entriesOf('userData', options.userData ?? {})) };
    this.source = parent.source;
    this.base = checkBase(all);
    this.switches = options.switches
      ? { ...parent.switches, ...parent.source.checkSwitches(options.switches) }
      : parent.switches;
    this.parameters = parent.parameters.copy(`material "${this.name}"`);
    const builtIns = Object.entries(options).filter(([name]) => needOf(name));
    for (const [name, value] of [...builtIns, ...entriesOf('parameters', options.parameters ?? {})]) {
      if (value === null && name in TEXTURE_SLOTS) this.parameters.values.delete(name);
      else if (value !== undefined) this.parameters.set(name, value);
    }
    this.shape = this.shapeWith(this.switches);
  }

  /** `'physical'` also if a parameter calls for it. */
  get shading(): Shading {
    return this.shape.shading;
  }

  get blend(): Blend {
    return this.shape.blend;
  }

  get twoSided(): boolean {
    return this.base.twoSided;
  }

  /** A material with the same source, and other parameters, switches or base properties. */
  instance(options: MaterialInstanceOptions<Parameters, Switch> = {}): Material<Parameters, Switch> {
    return new Material(this, options as MaterialInstanceOptions);
  }

  /** An instance whose parameters can be set at run time. */
  dynamic(options: MaterialInstanceOptions<Parameters, Switch> = {}): DynamicMaterial<Parameters, Switch> {
    return new DynamicMaterial(this, options as MaterialInstanceOptions);
  }

  /**
   * A material with all of this one's values and textures, and with whatever `defineMaterial` takes added. Its hooks run
   * after this one's.
   *
   * @example
   * const flashing = model.materials[0].extend({ parameters: { flash: 0 }, surface: 'surface.emissive += flash;' });
   */
  extend<Added extends ParameterInputs = Record<never, never>, AddedSwitch extends string = never>(
    options: MaterialOptions<Added, AddedSwitch> = {},
  ): Material<Parameters & Added, Switch | AddedSwitch> {
    const { parameters: added, ...all } = readDefinition('extend()', options, { ...this.base, name: this.name });
    const owner = `material "${all.name}"`;
    const parameters = this.parameters.copy(owner, new Map(this.parameters.types));
    // One that it has already only gets another value.
    const inherited = this.source.definition.parameterNames;
    for (const [name, value] of entriesOf(`the parameters of ${owner}`, added)) {
      if (inherited.includes(name)) parameters.set(name, value);
      else parameters.declare({ [name]: value });
    }
    const source = extendSource(owner, this.source, options, parameters);
    const { userData, base, switches } = this;
    return new Material({ name: all.name, userData, source, base, switches, parameters }, all);
  }

  /** A parameter's value. Colours are linear. An empty texture slot gives `undefined`. */
  get(name: keyof SettableInputs<Parameters> & string): Value | undefined {
    return copyValue(this.peek(name));
  }

  /** @internal The value itself, which the next `set` may overwrite. */
  peek(name: string): Value | undefined {
    const value = this.parameters.values.get(name);
    if (value !== undefined || this.parameters.typeOf(name) === 'sampler2D') return value;
    if (name === 'depthWrite') return !isBlended(this.blend);
    return BUILT_IN_PARAMETERS[name as BuiltInName][2];
  }

  /** Identifies its compiled code. Materials with the same id share their programs, in this run and in any other. */
  shaderMapId(quality: Quality = 'high'): string {
    return this.resolve(checkChoice('quality', quality, QUALITIES)).id;
  }

  /** @internal */
  resolve(quality: Quality): ResolvedMap {
    const forced = this.source.forced[quality];
    const switches = forced ? { ...this.switches, ...forced } : this.switches;
    const shape = forced ? this.shapeWith(switches) : this.shape;
    const { values } = this.parameters;
    const slots: ShaderMap['slots'] = [];
    for (const slot of Object.keys(TEXTURE_SLOTS) as TextureSlot[]) {
      const texture = values.get(slot) as Texture | undefined;
      const isOverridden = values.has(OVERRIDDEN_BY[slot] ?? '');
      if (texture && !isOverridden && meets(shape, TEXTURE_SLOTS[slot])) slots.push([slot, texture.view.uvSet]);
    }
    return this.source.resolve({ ...this.base, ...shape, slots }, switches, quality);
  }

  /** @internal */
  createMaterialResource(): MaterialResource {
    return new MaterialResource(this);
  }

  private shapeWith(switches: Switches): Material['shape'] {
    const { values } = this.parameters;
    const { shading, blend } = this.base;
    const features = FEATURES.filter((feature) => {
      const on = switches[feature] ?? (values.get(feature) as number) > 0;
      return feature === 'alphaTest' ? on || blend === 'masked' : on && shading !== 'unlit';
    });
    const isPhysical =
      features.some((feature) => feature !== 'alphaTest') ||
      [...values.keys()].some((name) => needOf(name) === 'physical');
    return {
      shading: shading === 'standard' && isPhysical ? 'physical' : shading,
      blend: blend === 'opaque' && features.includes('alphaTest') ? 'masked' : blend,
      features,
    };
  }
}

/** A material whose parameters change at run time. It never compiles: what would is refused. */
export class DynamicMaterial<Parameters = Anything, Switch extends string = Anything> extends Material<
  Parameters,
  Switch
> {
  /** @internal One for each world that draws it, and each mesh that carries some of its values. */
  readonly resources = new Set<{ valueChanged(name: string): void; relink(): void }>();

  set<Name extends keyof SettableInputs<Parameters> & string>(
    name: Name,
    value: SettableInputs<Parameters>[Name],
  ): this {
    const need = needOf(name);
    if (need && need !== 'lit' && !meets(this.shape, need)) {
      this.refuse(name, need === 'physical' ? `shading: 'physical'` : `switches: { ${need}: true }`);
    }
    if (this.parameters.typeOf(name) === 'sampler2D') return this.setTexture(name, value as Texture);
    this.parameters.set(name, value);
    for (const resource of this.resources) resource.valueChanged(name);
    return this;
  }

  private setTexture(name: string, texture: Texture): this {
    const old = this.parameters.values.get(name) as Texture | undefined;
    if (!old) return this.refuse(name, `a first ${name}`);
    if (texture === old) return this;
    if (name in TEXTURE_SLOTS && isTexture(texture) && texture.view.uvSet !== old.view.uvSet) {
      this.refuse(name, 'that uvSet');
    }
    this.parameters.set(name, texture);
    relinkAll(this.resources, () => this.parameters.set(name, old));
    return this;
  }

  private refuse(name: string, remedy: string): never {
    const problem = `setting "${name}" on material "${this.name}" would need another shader`;
    throw new TwinloopError('INVALID_ARGUMENT', `${problem}. Make the dynamic instance with ${remedy}.`);
  }
}

/**
 * Defines a material: three's standard, physical or unlit shading, with hooks of your own.
 *
 * @example
 * const flag = defineMaterial({
 *   name: 'flag',
 *   color: 'crimson',
 *   parameters: { speed: 3 },
 *   vertex: 'vertex.offset.z += 0.1 * vertex.uv.x * sin(time * speed + vertex.uv.x * 6.0);',
 * });
 */
export function defineMaterial<
  Parameters extends ParameterInputs = Record<never, never>,
  Switch extends string = never,
>(options: MaterialOptions<Parameters, Switch> = {}): Material<Parameters, Switch> {
  const defaults = { ...MATERIAL_DEFAULTS, name: 'unnamed' };
  const { parameters: own, ...all } = readDefinition('defineMaterial()', options, defaults);
  const owner = `material "${all.name}"`;
  const parameters = new ParameterSet(owner);
  for (const name of builtInNames()) {
    parameters.types.set(name, BUILT_IN_PARAMETERS[name as BuiltInName]?.[0] ?? 'sampler2D');
  }
  parameters.declare(own);
  const source = new MaterialSource(owner, options, parameters);
  return new Material({ name: all.name, userData: {}, source, base: MATERIAL_DEFAULTS, switches: {}, parameters }, all);
}

/** Checks the names of a definition's options, and returns those that are not its source's. */
function readDefinition(
  owner: string,
  options: MaterialOptions<unknown, string>,
  defaults: BaseProperties & { name: string },
) {
  const others = [...SOURCE_OPTIONS, 'switches', 'userData', ...builtInNames()] as never[];
  const all = withDefaults(owner, options, { ...defaults, parameters: {} }, others);
  for (const option of SOURCE_OPTIONS) delete all[option];
  return all;
}

function builtInNames(): string[] {
  return [...Object.keys(BUILT_IN_PARAMETERS), ...Object.keys(TEXTURE_SLOTS)];
}

/** Undefined for a parameter that is not built in. */
function needOf(name: string): Need | undefined {
  if (Object.hasOwn(BUILT_IN_PARAMETERS, name)) return BUILT_IN_PARAMETERS[name as BuiltInName][1];
  return Object.hasOwn(TEXTURE_SLOTS, name) ? TEXTURE_SLOTS[name as TextureSlot] : undefined;
}

function checkBase(options: BaseProperties): BaseProperties {
  return {
    shading: checkChoice('shading', options.shading, SHADINGS),
    blend: checkChoice('blend', options.blend, BLENDS),
    twoSided: checkBoolean('twoSided', options.twoSided),
    fog: checkBoolean('fog', options.fog),
    toneMapped: checkBoolean('toneMapped', options.toneMapped),
    vertexColors: checkBoolean('vertexColors', options.vertexColors),
  };
}
