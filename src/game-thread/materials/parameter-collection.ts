import { invalid } from '../../shared/check.js';
import { byName } from '../../shared/materials/content-id.js';
import type { Declaration } from '../../shared/materials/shader-map.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { checkGlslName } from './checks.js';
import { copyValue, glslTypeOf, type InputFor, type ParameterInputs, ParameterSet, sendValues } from './parameters.js';

/** Values that many materials read, and that are set once for all of them. */
export class ParameterCollection<Parameters = ParameterInputs> {
  /** @internal */
  readonly declarations: Declaration[];
  /** @internal One for each world that reads it. */
  readonly resources = new Set<CollectionResource>();
  /** @internal */
  readonly parameters: ParameterSet;

  /** @internal */
  constructor(
    readonly name: string,
    parameters: Parameters,
  ) {
    const owner = `collection "${checkGlslName("a collection's name", name)}"`;
    this.parameters = new ParameterSet(owner);
    this.parameters.declare(parameters);
    this.declarations = [...this.parameters.types].sort(byName).map(([key, type]) => [key, glslTypeOf(type)]);
    if (this.declarations.length === 0 || this.declarations.some(([, type]) => type === 'sampler2D')) {
      throw invalid(`the parameters of ${owner}`, 'one or more numbers, colours and vectors', parameters);
    }
  }

  set<Name extends keyof Parameters & string>(name: Name, value: InputFor<Parameters[Name]>): this {
    this.parameters.set(name, value);
    for (const resource of this.resources) resource.link?.markChanged();
    return this;
  }

  /** Colours and vectors are arrays. Colours are linear. */
  get(name: keyof Parameters & string): number | readonly number[] {
    this.parameters.typeOf(name);
    return copyValue(this.parameters.values.get(name) as number | number[]);
  }
}

/**
 * Defines a collection. A material or a shader function that lists it in `uses` reads it by name.
 *
 * @example
 * const wind = defineParameterCollection('wind', { strength: 0.2 });
 * defineMaterial({ uses: [wind], vertex: 'vertex.offset.x += wind.strength * vertex.uv.y;' });
 * wind.set('strength', 1);
 */
export function defineParameterCollection<Parameters extends ParameterInputs>(
  name: string,
  parameters: Parameters,
): ParameterCollection<Parameters> {
  return new ParameterCollection(name, parameters);
}

/** A collection of any parameters. */
export type AnyCollection = Pick<ParameterCollection, 'name' | 'get'>;

export class CollectionResource extends Component {
  readonly proxy = 'parameterCollection';
  private readonly valueAt = (index: number) =>
    this.collection.parameters.values.get(this.collection.declarations[index][0]);

  constructor(private readonly collection: ParameterCollection) {
    super();
  }

  override onAdd(): void {
    this.collection.resources.add(this);
  }

  override onRemove(): void {
    this.collection.resources.delete(this);
  }

  override describe(): number {
    return this.collection.declarations.length;
  }

  override publish(link: ComponentLink): void {
    sendValues(link, this.collection.declarations.length, this.valueAt);
  }
}
