import {
  ClampToEdgeWrapping,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
  UnsignedByteType,
} from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { TextureDescription, TextureView } from '../../shared/materials/messages.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';

const WRAPPING = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };
const FILTERING = {
  linear: { none: LinearFilter, nearest: LinearMipmapNearestFilter, linear: LinearMipmapLinearFilter },
  nearest: { none: NearestFilter, nearest: NearestMipmapNearestFilter, linear: NearestMipmapLinearFilter },
};

/** The render thread's half of a `Texture`. */
export class TextureProxy implements RenderProxy {
  readonly resource = true;
  /** Null until it is decoded or set, and if it could not be decoded. */
  texture: Texture | null = null;
  readonly loaded: Promise<void> = Promise.resolve();
  /** @internal Whether decoding has ended, well or not. */
  ready = true;
  /** @internal */
  readonly external: boolean;
  /** @internal Whether v runs down the image, as in glTF. */
  readonly topDown: boolean = false;
  private readonly original: TextureProxy | undefined;
  private disposed = false;

  /** @internal */
  constructor(
    private readonly context: ProxyContext,
    private readonly description: TextureDescription,
  ) {
    const { image } = description;
    this.external = image.kind === 'external';
    if (image.kind === 'external') return;
    if (image.kind === 'view') {
      const original = context.use(image.of) as TextureProxy;
      this.original = original;
      this.topDown = original.topDown;
      if (original.ready) this.adopt(original.texture?.clone());
      else this.loaded = this.waitFor(original.loaded.then(() => original.texture?.clone()));
      return;
    }
    context.heap.cover(image.pointer + image.bytes);
    const bytes = context.heap.u8.slice(image.pointer, image.pointer + image.bytes);
    if (image.kind === 'pixels') {
      const texture = new DataTexture(bytes, image.width, image.height);
      if (this.fits(texture)) this.adopt(texture);
      else this.loaded = this.waitFor(this.shrink(texture));
    } else {
      this.topDown = !image.flipY;
      const decoding = import('./decode-image.js').then(({ decodeImage }) =>
        decodeImage(bytes, image.flipY, context.renderer),
      );
      this.loaded = this.waitFor(decoding.then((texture) => (this.fits(texture) ? texture : this.shrink(texture))));
    }
  }

  /** Fills an external texture with one that the caller owns. Call it again whenever that is replaced. */
  set(texture: Texture | null): void {
    if (!this.external) throw new TwinloopError('INVALID_STATE', 'only an external texture can be set by a proxy.');
    if (texture) texture.channel = this.description.view.uvSet;
    this.texture = texture;
  }

  dispose(): void {
    this.disposed = true;
    if (!this.external) this.free(this.texture);
    this.texture = null;
  }

  private fits({ width, height }: Texture): boolean {
    return Math.max(width, height) <= this.context.renderer.capabilities.maxTextureSize;
  }

  private async shrink(texture: Texture): Promise<Texture> {
    const { context, description } = this;
    return (await import('./shrink-texture.js')).shrinkTexture(context, description.name, texture);
  }

  private waitFor(decoding: Promise<Texture | undefined>): Promise<void> {
    const { context, description } = this;
    this.ready = false;
    const loaded = decoding
      .then((texture) => (this.disposed ? this.free(texture) : this.adopt(texture)))
      .catch((thrown) => {
        const problem = `texture "${description.name}" could not be decoded (${thrown}), and is drawn blank`;
        context.report(new TwinloopError('ASSET_INVALID', `${problem}. Use PNG, JPEG, WebP, AVIF, KTX2 or HDR.`));
      })
      .then(() => {
        this.ready = true;
      });
    context.hold(loaded);
    return loaded;
  }

  private adopt(texture: Texture | undefined): void {
    if (!texture) return;
    applyView(texture, this.description.view);
    // Not `needsUpdate`, if a copy has set it already: that would upload the shared image again.
    if (texture.version === 0) texture.needsUpdate = true;
    this.texture = texture;
  }

  private free(texture: Texture | null | undefined): void {
    if (!texture) return;
    texture.dispose();
    if (!this.original && texture.image instanceof ImageBitmap) texture.image.close();
    // A shader's uniforms point at the last texture that it drew, for as long as the shader is cached.
    texture.mipmaps = [];
    if (!this.original) texture.image = null;
  }
}

function applyView(texture: Texture, view: TextureView): void {
  const isPlain = !('isCompressedTexture' in texture) && texture.type === UnsignedByteType;
  const mipmaps = isPlain || texture.mipmaps.length > 1 ? view.mipmaps : 'none';
  texture.generateMipmaps = mipmaps !== 'none' && texture.mipmaps.length === 0;
  texture.minFilter = FILTERING[view.minFilter][mipmaps];
  texture.magFilter = FILTERING[view.magFilter].none;
  texture.wrapS = WRAPPING[view.wrapS];
  texture.wrapT = WRAPPING[view.wrapT];
  texture.anisotropy = view.anisotropy;
  texture.channel = view.uvSet;
  texture.colorSpace = view.colorSpace === 'srgb' && texture.type === UnsignedByteType ? SRGBColorSpace : NoColorSpace;
  // three's own matrix scales after it rotates, and glTF before.
  const [[x, y], [width, height]] = [view.offset, view.repeat];
  const [cos, sin] = [Math.cos(view.rotation), Math.sin(view.rotation)];
  texture.matrix.set(width * cos, height * sin, x, -width * sin, height * cos, y, 0, 0, 1);
  texture.matrixAutoUpdate = false;
}
