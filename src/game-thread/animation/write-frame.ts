import type { ModelData } from '../../shared/assets/model-data.js';
import { MATRIX_FLOATS, POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import type { NodePose } from './node-pose.js';

const IDENTITY = /* @__PURE__ */ Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

/** Writes the palette and the weights of the frame that starts at `frame`, but not its header. */
export function writeFrame(model: ModelData, pose: NodePose, target: Float32Array, frame: number): void {
  const { palette, origin, weights } = rigOf(model);
  const { matrices } = pose;
  const { skins } = model;
  for (let index = 0; index < palette.length; index++) {
    const { node, skin, joint } = palette[index];
    const binds = skin < 0 ? IDENTITY : skins[skin].inverseBinds;
    const bind = skin < 0 ? 0 : joint * 16;
    // The inverse bind matrix, by column and then row.
    const xx = binds[bind];
    const xy = binds[bind + 1];
    const xz = binds[bind + 2];
    const yx = binds[bind + 4];
    const yy = binds[bind + 5];
    const yz = binds[bind + 6];
    const zx = binds[bind + 8];
    const zy = binds[bind + 9];
    const zz = binds[bind + 10];
    const moveX = binds[bind + 12];
    const moveY = binds[bind + 13];
    const moveZ = binds[bind + 14];
    for (let row = 0; row < 3; row++) {
      const from = node * 16 + row;
      const byX = matrices[from];
      const byY = matrices[from + 4];
      const byZ = matrices[from + 8];
      const at = frame + POSE_HEADER.stride + index * MATRIX_FLOATS + row * 4;
      target[at] = byX * xx + byY * xy + byZ * xz;
      target[at + 1] = byX * yx + byY * yy + byZ * yz;
      target[at + 2] = byX * zx + byY * zy + byZ * zz;
      target[at + 3] = byX * moveX + byY * moveY + byZ * moveZ + matrices[from + 12] - origin[row];
    }
  }
  for (let index = 0; index < weights.length; index++) {
    target.set(pose.weights[weights[index].node], frame + weights[index].offset);
  }
}
