const METADATA_FLAG = 0x8000;
const EDGEBREAKER = 1;
/** Three corners, each with an index and a place in the decoder's tables. */
const BYTES_PER_FACE = 24;

/**
 * The least that a Draco mesh takes to decode, by its own header: its accessors may state any count. It is 0 where
 * metadata comes before the counts.
 */
export function dracoSizeOf(bytes: Uint8Array): number {
  const [method, flags] = [bytes[8], bytes[9] | (bytes[10] << 8)];
  if (String.fromCharCode(...bytes.subarray(0, 5)) !== 'DRACO' || flags & METADATA_FLAG) return 0;
  let at = method === EDGEBREAKER ? 12 : 11;
  const readVarint = () => {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      value += (bytes[at] & 0x7f) * 2 ** shift;
      if (!(bytes[at++] & 0x80)) break;
    }
    return value;
  };
  const [first, second] = [readVarint(), readVarint()];
  const [faces, vertices] = method === EDGEBREAKER ? [second, first] : [first, second];
  return faces * BYTES_PER_FACE + vertices * 3 * Float32Array.BYTES_PER_ELEMENT;
}
