import type { ModelData } from '../../../shared/assets/model-data.js';
import type { ModelPose } from '../../../shared/assets/pose-vertices.js';

const POSE_COUNT = 2;
/** In radians. Bends add up along a limb. */
const BEND = 0.7;

/** From 0 up to 1, and always the same for the same seed. */
export function noise(seed: number): number {
  const value = Math.sin(seed * 12.9898 + 1) * 43758.5453;
  return value - Math.floor(value);
}

/**
 * Poses that stand for any clip: each joint is bent its own way, and the morph targets are mixed. A straight limb needs
 * no vertices at its elbow until it is bent. A model that nothing deforms has none.
 */
export function trialPoses({ nodes, skins, restMatrices }: ModelData): ModelPose[] {
  const joints = new Set(skins.flatMap((skin) => skin.joints));
  if (joints.size === 0 && nodes.every(({ weights }) => weights.length === 0)) return [];
  return Array.from({ length: POSE_COUNT }, (_, pose) => {
    const matrices = restMatrices.slice();
    // A parent comes before its children, so walking back bends each joint while its pivot is still at rest.
    const descendants = nodes.map((_node, index) => [index]);
    for (let node = nodes.length - 1; node >= 0; node--) {
      const { parent } = nodes[node];
      if (joints.has(node) && joints.has(parent)) bend(matrices, node, descendants[node], node * POSE_COUNT + pose);
      for (const each of parent < 0 ? [] : descendants[node]) descendants[parent].push(each);
      descendants[node] = [];
    }
    // Each target is in one of the poses. Many at full weight would tear a face apart.
    const weights = nodes.map(({ weights: own }) =>
      own.map((_weight, target) => (target % POSE_COUNT === pose ? Math.min(4 / Math.sqrt(own.length), 1) : 0)),
    );
    return { matrices, weights };
  });
}

/** Turns the matrices of `moved` about the place of `joint`. */
function bend(matrices: Float64Array, joint: number, moved: readonly number[], seed: number): void {
  const pivot = matrices.slice(joint * 16 + 12, joint * 16 + 15);
  const z = noise(seed) * 2 - 1;
  const turn = noise(seed + 0.5) * 2 * Math.PI;
  const axis = [Math.sqrt(1 - z * z) * Math.cos(turn), Math.sqrt(1 - z * z) * Math.sin(turn), z];
  const [cos, sin] = [Math.cos(BEND), Math.sin(BEND)];
  for (const node of moved) {
    for (let column = 0; column < 4; column++) {
      const at = node * 16 + column * 4;
      const from = axis.map((_, row) => matrices[at + row] - (column === 3 ? pivot[row] : 0));
      const along = (axis[0] * from[0] + axis[1] * from[1] + axis[2] * from[2]) * (1 - cos);
      for (let row = 0; row < 3; row++) {
        const across = axis[(row + 1) % 3] * from[(row + 2) % 3] - axis[(row + 2) % 3] * from[(row + 1) % 3];
        matrices[at + row] = from[row] * cos + across * sin + axis[row] * along + (column === 3 ? pivot[row] : 0);
      }
    }
  }
}
