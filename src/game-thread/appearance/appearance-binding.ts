import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { useModel } from '../assets/model-resource.js';
import type { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { useMaterial } from '../materials/use.js';
import type { Appearance } from './appearance.js';

/** Keeps an appearance's model, materials and paint in the world of `link`, and names them to the renderer. */
export class AppearanceBinding {
  description: BatchDescription;
  isPublished = false;
  private readonly used: Component[] = [];
  private readonly usedByFormer: Component[] = [];

  /** The renderer goes on drawing `former` until the new shaders are ready. If this throws, nothing was taken. */
  constructor(
    private readonly link: ComponentLink,
    private readonly appearance: Appearance,
    private former?: Appearance,
  ) {
    const { model, materials, castShadow, receiveShadow, boundsMargin, paint } = appearance;
    const keep = (list: Component[], resource: Component & { id: number }) => {
      list.push(resource);
      return resource.id;
    };
    try {
      this.description = {
        model: keep(this.used, useModel(link, model)),
        materials: materials.map((material) => keep(this.used, useMaterial(link, material))),
        blends: materials.map(({ blend }) => blend === 'transparent' || blend === 'premultiplied'),
        sphere: [...model.sphere.center, model.sphere.radius],
        boundsMargin,
        castShadow,
        receiveShadow,
      };
      if (paint) this.description.paint = keep(this.used, paint.use(link));
      if (!former) return;
      const ids = former.materials.map((material) => keep(this.usedByFormer, useMaterial(link, material)));
      this.description.former = { materials: ids, castShadow: former.castShadow };
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** The last appearance that the renderer was told of, which is the `former` of the next binding. */
  get published(): Appearance | undefined {
    return this.isPublished ? this.appearance : this.former;
  }

  /** Returns the binding of another appearance, and releases this one. If it throws, nothing has changed. */
  replace(appearance: Appearance): AppearanceBinding {
    const next = new AppearanceBinding(this.link, appearance, this.published);
    this.release();
    return next;
  }

  /** Call it once `description` is sent. The proxy then keeps the former materials for as long as it needs them. */
  markPublished(): void {
    if (this.isPublished) return;
    for (const material of this.usedByFormer.splice(0)) this.link.release(material);
    const { former, ...description } = this.description;
    this.description = description;
    this.former = undefined;
    this.isPublished = true;
  }

  release(): void {
    for (const resource of [...this.used, ...this.usedByFormer]) this.link.release(resource);
  }
}
