export const SOCKET_PATH = '/entities/socket';
export const ENTITY_COUNT = 50_000;
export const SAMPLES_PER_SECOND = 10;

/** A packet is its time in seconds, as a double, then every position, then every quaternion, as floats. */
export const PACKET_BYTES = 8 + ENTITY_COUNT * 7 * 4;

/** Views of a packet's parts. */
export function openPacket(buffer: ArrayBuffer) {
  return {
    time: new Float64Array(buffer, 0, 1),
    positions: new Float32Array(buffer, 8, ENTITY_COUNT * 3),
    quaternions: new Float32Array(buffer, 8 + ENTITY_COUNT * 3 * 4, ENTITY_COUNT * 4),
  };
}
