import type { MaterialDescription, MaterialMessage, ShaderMapDescription } from '../../shared/materials/messages.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { DynamicMaterial, Material } from './material.js';
import type { ResolvedMap } from './material-source.js';
import { CollectionResource } from './parameter-collection.js';
import { sendValues } from './parameters.js';
import type { Texture } from './texture.js';
import { useTexture } from './use.js';

/** A material in one world. */
export class MaterialResource extends Component {
  readonly proxy = 'material';
  id = -1;
  private resolved!: ResolvedMap;
  private parts: Component[] = [];
  private message!: MaterialMessage;
  private messageDue = true;
  private readonly valueAt = (index: number) => {
    const { own, builtIn } = this.resolved.layout;
    return this.material.peek(index < own.length ? own[index] : builtIn[index - own.length]);
  };

  /** @internal */
  constructor(readonly material: Material) {
    super();
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    this.id = link.id;
    this.relink();
    link.world.shaders.materials.add(this);
    (this.material as Partial<DynamicMaterial>).resources?.add(this);
  }

  /** @internal */
  override onRemove(link: ComponentLink): void {
    link.world.shaders.materials.delete(this);
    (this.material as Partial<DynamicMaterial>).resources?.delete(this);
  }

  /** @internal */
  valueChanged(): void {
    this.markChanged();
  }

  /** @internal Takes the map and the textures that the material needs now, and lets go of those that it had. */
  relink(): void {
    const { material } = this;
    const link = this.link as ComponentLink;
    const resolved = material.resolve(link.world.shaders.quality);
    const parts: Component[] = [];
    const idOf = (part: Component) => {
      parts.push(part);
      return (part.link as ComponentLink).id;
    };
    let unused = parts;
    try {
      this.message = {
        map: idOf(link.use(`shader map ${resolved.id}`, () => new ShaderMapResource(resolved))),
        textures: resolved.layout.textures.map((name) => idOf(useTexture(link, material.get(name) as Texture))),
        collections: material.source.collections.map((shared) =>
          idOf(link.use(shared, () => new CollectionResource(shared))),
        ),
      };
      unused = this.parts;
    } finally {
      for (const part of unused) link.release(part);
    }
    this.parts = parts;
    this.resolved = resolved;
    this.messageDue = true;
    this.markChanged();
  }

  /** @internal */
  override describe(): MaterialDescription {
    return { name: this.material.name, ...this.material.source.traits };
  }

  /** @internal */
  override publish(link: ComponentLink, fresh: boolean): void {
    if (fresh || this.messageDue) link.send(this.message);
    this.messageDue = false;
    const { own, builtIn } = this.resolved.layout;
    sendValues(link, own.length + builtIn.length, this.valueAt);
  }
}

/** Carries a map's source once, however many instances share it. */
class ShaderMapResource extends Component {
  readonly proxy = 'shaderMap';

  constructor(private readonly resolved: ShaderMapDescription) {
    super();
  }

  override describe(): ShaderMapDescription {
    const { id, map, builtIn } = this.resolved;
    return { id, map, builtIn };
  }
}
