import type { MaterialDescription, PlainProperties } from '../../shared/materials/messages.js';
import { QUALITIES } from '../../shared/materials/quality.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { Shaders } from './shaders.js';

/**
 * Puts a white material with no hooks or textures in the world, and returns its id. The renderer works out the rest,
 * so lines and default particles download none of `defineMaterial`. One name stands for one set of properties.
 */
export function usePlainMaterial(link: ComponentLink, name: string, plain: PlainProperties): number {
  return (link.use(`plain material ${name}`, () => new PlainMaterial(name, plain)).link as ComponentLink).id;
}

class PlainMaterial extends Component {
  readonly proxy = 'material';

  constructor(
    private readonly name: string,
    private readonly plain: PlainProperties,
  ) {
    super();
  }

  override onAdd({ world }: ComponentLink): void {
    // Its proxy keeps the stored shader cache.
    world.service(Shaders);
  }

  override describe(): MaterialDescription {
    const { name, plain } = this;
    return { name, plain, combinations: QUALITIES.length, factories: null, whilePending: 'wait' };
  }
}
