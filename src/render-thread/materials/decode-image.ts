import { DataTexture, HalfFloatType, RGBAFormat, Texture, type WebGLRenderer } from 'three';

const KTX2_START = '\xabKTX';
const RADIANCE_START = '#?';

/** Decodes a file off this thread where the browser can. Decoders of our own are downloaded on first use. */
export async function decodeImage(
  bytes: Uint8Array<ArrayBuffer>,
  flipY: boolean,
  renderer: WebGLRenderer,
): Promise<Texture> {
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  if (start === KTX2_START) return (await import('./decode-ktx2.js')).decodeKtx2(bytes, renderer);
  if (start.startsWith(RADIANCE_START)) {
    const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
    const { data, width, height } = new HDRLoader().parse(bytes.buffer);
    return Object.assign(new DataTexture(data, width, height, RGBAFormat, HalfFloatType), { flipY });
  }
  const bitmap = await createImageBitmap(new Blob([bytes]), {
    imageOrientation: flipY ? 'flipY' : 'from-image',
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none',
  });
  return Object.assign(new Texture(bitmap), { flipY: false });
}
