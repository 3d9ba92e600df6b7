import { DataTexture, HalfFloatType, RGBAFormat, Texture, type WebGLRenderer } from 'three';
import { readImageHeader } from '../../shared/assets/image-header.js';

/** A small file can claim any size. This is 16,384 squared. */
const MAX_PIXELS = 268_435_456;
const KTX2_START = '\xabKTX';
const RADIANCE_START = '#?';
/** Decoders take images in turn, so an image fails only once none at all has been finished for this long. */
const STALL_SECONDS = 60;

let finishedCount = 0;

/** Decodes a file off this thread where the browser can. Decoders of our own are downloaded on first use. */
export function decodeImage(bytes: Uint8Array<ArrayBuffer>, flipY: boolean, renderer: WebGLRenderer): Promise<Texture> {
  let timer: ReturnType<typeof setInterval>;
  const stalled = new Promise<never>((_, reject) => {
    let seen = finishedCount;
    timer = setInterval(() => {
      if (seen === finishedCount) reject(`its decoder did not answer in ${STALL_SECONDS} s`);
      seen = finishedCount;
    }, STALL_SECONDS * 1000);
  });
  const decoding = decode(bytes, flipY, renderer, stalled).then((texture) => {
    finishedCount++;
    return texture;
  });
  return Promise.race([stalled, decoding]).finally(() => clearInterval(timer));
}

async function decode(
  bytes: Uint8Array<ArrayBuffer>,
  flipY: boolean,
  renderer: WebGLRenderer,
  stalled: Promise<never>,
) {
  const { pixels = 0 } = readImageHeader(bytes) ?? {};
  if (pixels > MAX_PIXELS) throw `it has ${pixels} pixels, and the most is ${MAX_PIXELS}`;
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  if (start === KTX2_START) return (await import('../backend/decode-ktx2.js')).decodeKtx2(bytes, renderer, stalled);
  if (start.startsWith(RADIANCE_START)) {
    const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
    const { data, width, height } = new HDRLoader().parse(bytes.buffer);
    return Object.assign(new DataTexture(data, width, height, RGBAFormat, HalfFloatType), { flipY });
  }
  const bitmap = await createImageBitmap(new Blob([bytes]), {
    imageOrientation: flipY ? 'flipY' : undefined,
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none',
  });
  return Object.assign(new Texture(bitmap), { flipY: false });
}
