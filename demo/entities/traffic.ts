import { ENTITY_COUNT, openPacket, PACKET_BYTES } from './protocol.js';

const LANES = 100;
const GOLDEN_ANGLE = 2.399963;

/** The server's simulation: ships in lanes round a ring, as they are at `seconds`. */
export function createPacket(seconds: number): ArrayBuffer {
  const buffer = new ArrayBuffer(PACKET_BYTES);
  const { time, positions, quaternions } = openPacket(buffer);
  time[0] = seconds;
  for (let ship = 0; ship < ENTITY_COUNT; ship++) {
    const lane = Math.floor((ship * LANES) / ENTITY_COUNT);
    const radius = 30 + lane;
    const direction = Math.floor(lane / 10) % 2 === 0 ? 1 : -1;
    const angle = ship * GOLDEN_ANGLE + (direction * seconds * (6 + (lane % 7))) / radius;
    positions[ship * 3] = radius * Math.cos(angle);
    positions[ship * 3 + 1] = 6 * Math.sin(angle * 3 + lane / 12) + (ship % 5) * 0.6;
    positions[ship * 3 + 2] = radius * Math.sin(angle);
    const heading = direction > 0 ? -angle : Math.PI - angle;
    quaternions[ship * 4 + 1] = Math.sin(heading / 2);
    quaternions[ship * 4 + 3] = Math.cos(heading / 2);
  }
  return buffer;
}
