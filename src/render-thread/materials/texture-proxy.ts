import type { Texture } from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { TextureDescription } from '../../shared/materials/messages.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';

/** Downloaded with the first texture. From then on, raw pixels show in the frame that brings them. */
let images: typeof import('./texture-image.js') | undefined;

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
  readonly topDown: boolean;
  private disposed = false;

  /** @internal */
  constructor(
    context: ProxyContext,
    private readonly description: TextureDescription,
  ) {
    const { image } = description;
    this.external = image.kind === 'external';
    const original = image.kind === 'view' ? context.use<TextureProxy>(image.of) : undefined;
    this.topDown = original?.topDown ?? ('flipY' in image && !image.flipY);
    if (this.external) return;
    const made = images
      ? images.createTexture(context, description, original)
      : import('./texture-image.js').then((module) => {
          images = module;
          return this.disposed ? null : module.createTexture(context, description, original);
        });
    if (!(made instanceof Promise)) {
      this.texture = made;
      return;
    }
    this.ready = false;
    this.loaded = made
      .then((texture) => {
        this.texture = texture;
        if (this.disposed) this.dispose();
      })
      .finally(() => {
        this.ready = true;
      });
    context.hold(this.loaded);
  }

  /** Fills an external texture with one that the caller owns. Call it again whenever that is replaced. */
  set(texture: Texture | null): void {
    if (!this.external) throw new TwinloopError('INVALID_STATE', 'only an external texture can be set by a proxy.');
    if (texture) texture.channel = this.description.view.uvSet;
    this.texture = texture;
  }

  dispose(): void {
    this.disposed = true;
    if (this.texture && !this.external) images?.freeTexture(this.texture, this.description.image.kind !== 'view');
    this.texture = null;
  }
}
