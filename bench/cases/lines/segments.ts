export const THICKNESS = 2;
export const COLOR = '#ffd24d';

/** The ends of `count` short lines on a spiral, six floats a line. `advance` moves them, outside the timer. */
export function createSegments(count: number) {
  const positions = new Float32Array(count * 6);
  const advance = (frame: number) => {
    for (let line = 0; line < count; line++) {
      const angle = line * 2.4 + frame * 0.01;
      const radius = 4 * Math.sqrt(line / count);
      const at = line * 6;
      positions[at] = positions[at + 3] = radius * Math.cos(angle);
      positions[at + 1] = 1 + radius * Math.sin(angle);
      positions[at + 4] = positions[at + 1] + 0.1;
    }
  };
  return { positions, advance };
}
