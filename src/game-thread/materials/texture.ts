import { checkBoolean, checkChoice, checkNumber, checkText, invalid, withDefaults } from '../../shared/check.js';
import {
  FILTERS,
  type ImageDescription,
  type TextureDescription,
  type TextureView,
  WRAPS,
} from '../../shared/materials/messages.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { readFloats } from './checks.js';
import { useTexture } from './use.js';

export interface TextureOptions extends Partial<TextureView> {
  /** Names it in errors. */
  name?: string;
  /** A PNG, JPEG, WebP, AVIF or KTX2 file. The render thread decodes it. */
  bytes?: Uint8Array;
  /** Whether the top row of `bytes` lies at v = 1, as in three.js. glTF and KTX2 have it at v = 0. */
  flipY?: boolean;
  /** Red, green, blue and alpha for each of `width` by `height` pixels, from the row at v = 0. */
  pixels?: Uint8Array | Uint8ClampedArray;
  width?: number;
  height?: number;
  /** Has no image of its own: a proxy fills it on the render thread. */
  external?: boolean;
}

export const TEXTURE_VIEW_DEFAULTS: TextureView = {
  colorSpace: 'srgb',
  wrapS: 'repeat',
  wrapT: 'repeat',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmaps: 'linear',
  anisotropy: 1,
  offset: [0, 0],
  repeat: [1, 1],
  rotation: 0,
  uvSet: 0,
};

const SIZE_RULE = { integer: true, min: 1, max: 16_384 };

type Image =
  | { kind: 'encoded'; data: Uint8Array; flipY: boolean }
  | { kind: 'pixels'; data: Uint8Array | Uint8ClampedArray; width: number; height: number }
  | { kind: 'external' }
  | { kind: 'view'; of: Texture };

/**
 * An image and a way to read it. It is a value: it reaches the GPU while a material in a world uses it.
 *
 * @example
 * const bricks = new Texture({ bytes, repeat: [4, 4] });
 */
export class Texture {
  readonly name: string;
  readonly view: Readonly<TextureView>;
  /** @internal */
  image: Image;

  constructor(options: TextureOptions) {
    const defaults = { ...TEXTURE_VIEW_DEFAULTS, name: 'unnamed', flipY: true, external: false };
    const all = withDefaults('new Texture()', options, defaults, ['bytes', 'pixels', 'width', 'height']);
    this.name = checkText('the name of a texture', all.name);
    this.view = checkView(all);
    this.image = checkImage(all);
  }

  /** The same image, decoded once, and read another way. */
  with(view: Partial<TextureView>): Texture {
    if (this.image.kind === 'external') throw invalid('the texture of with()', 'one with an image', 'external');
    const texture = new Texture({ ...withDefaults('with()', view, this.view), name: this.name, external: true });
    texture.image = this.image.kind === 'view' ? this.image : { kind: 'view', of: this };
    return texture;
  }

  /** @internal */
  createTextureResource(): TextureResource {
    return new TextureResource(this);
  }
}

/** A texture's presence in one world. `id` names its proxy. */
export class TextureResource extends Component {
  readonly proxy = 'texture';
  id = -1;
  private image: ImageDescription = { kind: 'external' };

  /** @internal */
  constructor(readonly texture: Texture) {
    super();
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    const { image, name } = this.texture;
    this.id = link.id;
    if (image.kind === 'view') this.image = { kind: 'view', of: useTexture(link, image.of).id };
    if (!('data' in image)) return;
    const { data, ...rest } = image;
    const pointer = link.allocate(data.length, `texture "${name}"`);
    link.heap.u8.set(data, pointer);
    this.image = { ...rest, pointer, bytes: data.length };
  }

  /** @internal */
  override describe(): TextureDescription {
    return { name: this.texture.name, image: this.image, view: this.texture.view };
  }
}

function checkImage({ bytes, flipY, pixels, external, ...size }: TextureOptions): Image {
  const given = [bytes, pixels, checkBoolean('external', external)].filter(Boolean).length;
  if (given !== 1) throw invalid("the number of a texture's bytes, pixels and external options", '1', given);
  if (external) return { kind: 'external' };
  if (bytes) {
    if (!(bytes instanceof Uint8Array)) throw invalid('bytes', 'a Uint8Array', bytes);
    return { kind: 'encoded', data: bytes, flipY: checkBoolean('flipY', flipY) };
  }
  if (!(pixels instanceof Uint8Array || pixels instanceof Uint8ClampedArray)) {
    throw invalid('pixels', 'a Uint8Array or a Uint8ClampedArray', pixels);
  }
  const width = checkNumber('width', size.width, SIZE_RULE);
  const height = checkNumber('height', size.height, SIZE_RULE);
  if (pixels.length !== width * height * 4) {
    throw invalid('the length of pixels', `${width * height * 4}, for ${width} by ${height} RGBA`, pixels.length);
  }
  return { kind: 'pixels', data: pixels, width, height };
}

function checkView(view: TextureView): TextureView {
  return {
    colorSpace: checkChoice('colorSpace', view.colorSpace, ['srgb', 'linear'] as const),
    wrapS: checkChoice('wrapS', view.wrapS, WRAPS),
    wrapT: checkChoice('wrapT', view.wrapT, WRAPS),
    magFilter: checkChoice('magFilter', view.magFilter, FILTERS),
    minFilter: checkChoice('minFilter', view.minFilter, FILTERS),
    mipmaps: checkChoice('mipmaps', view.mipmaps, [...FILTERS, 'none'] as const),
    anisotropy: checkNumber('anisotropy', view.anisotropy, { min: 1 }),
    offset: readFloats('offset', view.offset, [0, 0]),
    repeat: readFloats('repeat', view.repeat, [0, 0]),
    rotation: checkNumber('rotation', view.rotation),
    uvSet: checkNumber('uvSet', view.uvSet, { integer: true, min: 0, max: 3 }),
  };
}
