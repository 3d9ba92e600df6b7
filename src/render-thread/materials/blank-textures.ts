import { DataArrayTexture, DataTexture, IntType, RGBAIntegerFormat, type Texture, UnsignedIntType } from 'three';

/** One-pixel textures for samplers that have nothing else: in a warm-up, or after an image failed to decode. */
export class BlankTextures {
  private readonly textures = new Map<string, Texture>();

  /** WebGL refuses a draw whose integer sampler has a float texture. For the other kinds three has blanks. */
  forSampler(glslType: string): Texture | null {
    if (!/^[iu]sampler2D(Array)?$/.test(glslType)) return null;
    const [array, type] = glslType[0] === 'u' ? [new Uint32Array(4), UnsignedIntType] : [new Int32Array(4), IntType];
    const Kind = glslType.endsWith('Array') ? DataArrayTexture : DataTexture;
    return this.get(glslType, () => Object.assign(new Kind(array), { format: RGBAIntegerFormat, type }));
  }

  dispose(): void {
    for (const texture of this.textures.values()) texture.dispose();
  }

  get(key: string, create: () => Texture): Texture {
    if (!this.textures.has(key)) this.textures.set(key, Object.assign(create(), { needsUpdate: true }));
    return this.textures.get(key) as Texture;
  }
}
