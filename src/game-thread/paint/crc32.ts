let table: Int32Array | undefined;

/** The CRC-32 of zlib and PNG. To go on from earlier bytes, pass their result. */
export function crc32(bytes: Uint8Array, earlier = 0): number {
  table ??= new Int32Array(256).map((_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  });
  let crc = ~earlier;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
