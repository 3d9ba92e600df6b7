import { readImageHeader } from '../../shared/assets/image-header.js';
import { MEGABYTE } from '../../shared/heap.js';
import { checkSize } from './asset-error.js';

/** Pictures compress less than this. Only what images take beyond it counts against a load's `sizeLimit`. */
const FREE_EXPANSION = 256;

/** Refuses images that are small as files and huge once decoded, before anything decodes them. */
export function checkImageSizes(name: string, images: readonly Uint8Array[], sizeLimit: number): void {
  let decoded = 0;
  let allowed = sizeLimit;
  for (const bytes of images) {
    decoded += (readImageHeader(bytes)?.pixels ?? 0) * 4;
    allowed += (bytes.length * FREE_EXPANSION) / MEGABYTE;
  }
  checkSize(`${name}, once its pixels are decoded,`, decoded, allowed);
}
