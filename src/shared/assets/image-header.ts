export interface ImageHeader {
  mimeType: string;
  pixels: number;
}

/** None for a file that is cut short, or of no known format. */
export function readImageHeader(bytes: Uint8Array): ImageHeader | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = String.fromCharCode(...bytes.subarray(0, 4096));
  const format = FORMATS.find(([, signature]) => signature.test(start));
  try {
    return format && { mimeType: format[0], pixels: format[2](view, start) };
  } catch {
    // The decoder reports it.
    return undefined;
  }
}

const FORMATS: [mimeType: string, signature: RegExp, pixels: (view: DataView, start: string) => number][] = [
  ['image/png', /^\x89PNG/, (view) => view.getUint32(16) * view.getUint32(20)],
  ['image/jpeg', /^\xff\xd8/, jpegPixels],
  ['image/webp', /^RIFF.{4}WEBP/s, webpPixels],
  ['image/avif', /^.{4}ftyp/s, avifPixels],
  // Width, height, depth, layers and faces.
  ['image/ktx2', /^\xabKTX/, (view) => [20, 24, 28, 32, 36].reduce((n, at) => n * (view.getUint32(at, true) || 1), 1)],
  ['image/gif', /^GIF8/, (view) => view.getUint16(6, true) * view.getUint16(8, true)],
  ['image/bmp', /^BM/, (view) => Math.abs(view.getInt32(18, true) * view.getInt32(22, true))],
  ['image/vnd.radiance', /^#\?/, radiancePixels],
];

function jpegPixels(view: DataView): number {
  for (let at = 2; ; ) {
    const marker = view.getUint8(at + 1);
    // Among these markers, which start a frame, are three that start tables.
    const isFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (view.getUint8(at) !== 0xff || marker === 0xff || marker === 0) at++;
    else if (isFrame) return view.getUint16(at + 5) * view.getUint16(at + 7);
    else at += 2 + view.getUint16(at + 2);
  }
}

function webpPixels(view: DataView, start: string): number {
  const bits = (at: number, shift: number, count: number) => (view.getUint32(at, true) >>> shift) % 2 ** count;
  if (start.startsWith('VP8X', 12)) return (bits(24, 0, 24) + 1) * (bits(26, 8, 24) + 1);
  if (start.startsWith('VP8L', 12)) return (bits(21, 0, 14) + 1) * (bits(21, 14, 14) + 1);
  return bits(26, 0, 14) * bits(26, 16, 14);
}

/** Each `ispe` box sizes one item: the picture, a tile or a thumbnail. */
function avifPixels(view: DataView, start: string): number {
  const sizes = [...start.matchAll(/ispe/g)].map(({ index }) => view.getUint32(index + 8) * view.getUint32(index + 12));
  return Math.max(0, ...sizes);
}

function radiancePixels(_view: DataView, start: string): number {
  const [, height = 0, width = 0] = /-Y\s+(\d+)\s+\+X\s+(\d+)/.exec(start) ?? [];
  return Number(height) * Number(width);
}
