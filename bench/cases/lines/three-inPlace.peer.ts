import { defineInPlace } from './three-lines.js';

defineInPlace('a loop that writes each number, with no check and no new bounds', (buffer, positions) => {
  for (let at = 0; at < positions.length; at++) buffer[at] = positions[at];
});
