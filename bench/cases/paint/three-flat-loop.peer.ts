import { dab, RADIUS } from './terrain.js';
import { defineThreeTerrain } from './three-terrain.js';

defineThreeTerrain(({ attributes: { position } }, colors) => () => {
  const positions = position.array;
  const { x, y, z } = dab.center;
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    const dx = positions[at] - x;
    const dy = positions[at + 1] - y;
    const dz = positions[at + 2] - z;
    if (dx * dx + dy * dy + dz * dz <= RADIUS * RADIUS) colors.paint(vertex, dab.color);
  }
});
