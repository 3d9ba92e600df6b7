// Holds the place of the material system until it is in.
export interface Material {
  readonly twoSided: boolean;
}
export type TextureView = Record<
  | 'colorSpace'
  | 'wrapS'
  | 'wrapT'
  | 'magFilter'
  | 'minFilter'
  | 'mipmaps'
  | 'anisotropy'
  | 'offset'
  | 'repeat'
  | 'rotation'
  | 'uvSet',
  unknown
>;
export const defineMaterial = (options: object): Material => ({ twoSided: false, ...options });
export const checkMaterial = (_name: string, value: unknown) => value as Material;
export class Texture {
  constructor(readonly options: object) {}
  with(view: object): Texture {
    return new Texture({ ...this.options, ...view });
  }
}
