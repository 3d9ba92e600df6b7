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
import type { ProxyContext } from '../core/proxy.js';
import type { TextureProxy } from './texture-proxy.js';

const WRAPPING = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };
const FILTERING = {
  linear: { none: LinearFilter, nearest: LinearMipmapNearestFilter, linear: LinearMipmapLinearFilter },
  nearest: { none: NearestFilter, nearest: NearestMipmapNearestFilter, linear: NearestMipmapLinearFilter },
};

/**
 * Makes the three.js texture of an image, or of a view of `original`. It gives a promise only if it has to wait. An
 * image that cannot be decoded is reported, and gives null.
 */
export function createTexture(
  context: ProxyContext,
  description: TextureDescription,
  original: TextureProxy | undefined,
): Texture | null | Promise<Texture | null> {
  const made = original ? copyOf(original) : readImage(context, description);
  if (!(made instanceof Promise)) return made && applyView(made, description.view);
  return made
    .then((texture) => texture && applyView(texture, description.view))
    .catch((thrown) => {
      const problem = `texture "${description.name}" could not be decoded (${thrown}), and is drawn blank`;
      context.report(new TwinloopError('ASSET_INVALID', `${problem}. Use PNG, JPEG, WebP, AVIF, KTX2 or HDR.`));
      return null;
    });
}

export function freeTexture(texture: Texture, ownsImage: boolean): void {
  texture.dispose();
  if (ownsImage && texture.image instanceof ImageBitmap) texture.image.close();
  // A shader's uniforms point at the last texture that it drew, for as long as the shader is cached.
  texture.mipmaps = [];
  if (ownsImage) texture.image = null;
}

function copyOf(original: TextureProxy): Texture | null | Promise<Texture | null> {
  const copy = () => original.texture?.clone() ?? null;
  return original.ready ? copy() : original.loaded.then(copy);
}

function readImage(context: ProxyContext, { name, image }: TextureDescription): Texture | null | Promise<Texture> {
  if (!('pointer' in image)) return null;
  const { heap, renderer } = context;
  const fit = (texture: Texture) => {
    if (Math.max(texture.width, texture.height) <= renderer.capabilities.maxTextureSize) return texture;
    return import('./shrink-texture.js').then(({ shrinkTexture }) => shrinkTexture(context, name, texture));
  };
  heap.cover(image.pointer + image.bytes);
  const bytes = heap.u8.slice(image.pointer, image.pointer + image.bytes);
  if (image.kind === 'pixels') return fit(new DataTexture(bytes, image.width, image.height));
  return import('./decode-image.js').then(({ decodeImage }) => decodeImage(bytes, image.flipY, renderer)).then(fit);
}

function applyView(texture: Texture, view: TextureView): Texture {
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
  // Not `needsUpdate`, if a copy has set it already: that would upload the shared image again.
  if (texture.version === 0) texture.needsUpdate = true;
  return texture;
}
