// Nothing here imports a class, so an option that takes a material or a texture costs nothing until one is made.
import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from './material.js';
import type { MaterialResource } from './material-resource.js';
import type { Texture, TextureResource } from './texture.js';

/** Checks a material argument. With `factory`, also that the material allows the vertex factory of that name. */
export function checkMaterial(name: string, given: unknown, factory?: string): Material {
  const material = given as Material | undefined;
  if (!material?.createMaterialResource) throw invalid(name, 'a material from defineMaterial()', given);
  const { factories } = material.source.traits;
  if (!factory || !factories || factories.includes(factory)) return material;
  const message = `material "${material.name}" allows only the factories [${factories}]. Add "${factory}" to them.`;
  throw new TwinloopError('INVALID_ARGUMENT', message);
}

/**
 * Puts a material in the world for as long as `link` uses it. Send the result's `id` to the proxy, for `bindMaterial`.
 * `link.release` undoes it.
 */
export function useMaterial(link: ComponentLink, material: Material): MaterialResource {
  return link.use(checkMaterial('material', material), () => material.createMaterialResource());
}

/** @internal Has each take up a change. If one cannot, as when the heap is full, `undo` is called and all go back. */
export function relinkAll(resources: ReadonlySet<{ relink(): void }>, undo: () => void): void {
  try {
    for (const resource of resources) resource.relink();
  } catch (error) {
    undo();
    for (const resource of resources) resource.relink();
    throw error;
  }
}

/** @internal */
export function isTexture(value: unknown): value is Texture {
  return (value as Texture | undefined)?.createTextureResource !== undefined;
}

/** Puts a texture in the world for as long as `link` uses it. The result's `id` names its `TextureProxy`. */
export function useTexture(link: ComponentLink, texture: Texture): TextureResource {
  if (!isTexture(texture)) throw invalid('texture', 'a Texture', texture);
  return link.use(texture, () => texture.createTextureResource());
}
