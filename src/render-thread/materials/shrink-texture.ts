import { DataUtils, HalfFloatType, type Texture, type TypedArray } from 'three';
import { show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ProxyContext } from '../core/proxy.js';

interface Pixels {
  data: TypedArray;
  width: number;
  height: number;
}

/** Halves a texture that has not been uploaded until the GPU can hold it, and reports the loss. */
export async function shrinkTexture(context: ProxyContext, name: string, texture: Texture): Promise<Texture> {
  const limit = context.renderer.capabilities.maxTextureSize;
  const problem = `is ${texture.width} by ${texture.height}, and this GPU's MAX_TEXTURE_SIZE is ${limit}`;
  if (!(await shrink(texture, limit))) throw `it ${problem}. Give it mipmaps`;
  const message = `texture ${show(name)} ${problem}. It is drawn at ${texture.width} by ${texture.height}.`;
  context.report(new TwinloopError('LIMIT_REACHED', message));
  return texture;
}

/** False if it is compressed and has no mipmap that is small enough. */
async function shrink(texture: Texture, limit: number): Promise<boolean> {
  const image = texture.image as Pixels | ImageBitmap;
  const factor = 2 ** Math.ceil(Math.log2(Math.max(image.width, image.height) / limit));
  const [width, height] = [Math.ceil(image.width / factor), Math.ceil(image.height / factor)];
  const fitting = (texture.mipmaps as Pixels[]).filter((mip) => Math.max(mip.width, mip.height) <= limit);
  if (fitting.length > 0) {
    texture.mipmaps = fitting as Texture['mipmaps'];
    texture.image = { ...fitting[0] };
  } else if ('isCompressedTexture' in texture) {
    return false;
  } else if ('data' in image) {
    texture.mipmaps = [];
    texture.image = averagePixels(image, width, height, factor, texture.type === HalfFloatType);
  } else {
    texture.image = await createImageBitmap(image, {
      resizeWidth: width,
      resizeHeight: height,
      resizeQuality: 'high',
      premultiplyAlpha: 'none',
      colorSpaceConversion: 'none',
    }).finally(() => image.close());
  }
  return true;
}

/** Each new pixel is the mean of a square of `factor` a side, or of what there is of it at an edge. */
function averagePixels(source: Pixels, width: number, height: number, factor: number, halves: boolean): Pixels {
  const channels = source.data.length / (source.width * source.height);
  const data = source.data.slice(0, width * height * channels);
  for (let index = 0; index < data.length; index++) {
    const pixel = Math.floor(index / channels);
    const left = (pixel % width) * factor;
    const top = Math.floor(pixel / width) * factor;
    const right = Math.min(left + factor, source.width);
    const bottom = Math.min(top + factor, source.height);
    let sum = 0;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const value = source.data[(y * source.width + x) * channels + (index % channels)];
        sum += halves ? DataUtils.fromHalfFloat(value) : value;
      }
    }
    const mean = sum / ((right - left) * (bottom - top));
    data[index] = halves ? DataUtils.toHalfFloat(mean) : mean;
  }
  return { data, width, height };
}
