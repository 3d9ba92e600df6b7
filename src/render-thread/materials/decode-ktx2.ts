import type { Texture, WebGLRenderer } from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

/** One loader, with its pool of workers, lives while any image is being transcoded. */
let loader: KTX2Loader | undefined;
let jobs = 0;

export async function decodeKtx2(bytes: Uint8Array<ArrayBuffer>, renderer: WebGLRenderer): Promise<Texture> {
  loader ??= new KTX2Loader().detectSupport(renderer);
  const current = loader;
  jobs++;
  try {
    return await new Promise((resolve, reject) => current.parse(bytes.buffer, resolve, reject));
  } finally {
    if (--jobs === 0) {
      current.dispose();
      loader = undefined;
    }
  }
}
