import { blendRotation } from '../../shared/pose-blend.js';

const parts = new Float64Array(8);

/** As `blendRotation`, between quaternions of four signed 16-bit numbers that lie at `from` and `to`, in words. */
export function blendPackedRotation(
  u32: Uint32Array,
  from: number,
  to: number,
  blend: number,
  pose: Float64Array,
): void {
  for (let part = 0; part < 4; part++) {
    const shift = part & 1 ? 0 : 16;
    parts[part] = (u32[from + (part >> 1)] << shift) >> 16;
    parts[part + 4] = (u32[to + (part >> 1)] << shift) >> 16;
  }
  blendRotation(parts, 0, parts, 4, blend, pose);
}
