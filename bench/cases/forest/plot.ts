import { type Box3, type Euler, MathUtils, Vector3 } from 'three';
import type { View } from '../../peers/view.js';

export const MODELS = ['PortalInterleaved.glb', 'RobotExpressive.glb', 'CesiumMan.gltf'].map(
  (name) => `/models/${name}`,
);
/** From the middle of the near edge. */
export const VIEW: View = { position: [0, 14, 10], target: [0, 0, -30] };

/** In metres. A model's longest side is scaled to about `SIZE`. */
const SPACING = 4;
const SIZE = 4;

interface Posed {
  position: Vector3;
  rotation: Euler;
  scale: Vector3;
}

/** Poses `count` copies on a square, row by row from near to far, the same for every contender. */
export function plant(count: number, bounds: Box3[], create: (kind: number) => Posed): void {
  const columns = Math.ceil(Math.sqrt(count));
  const scales = bounds.map((box) => SIZE / Math.max(...box.getSize(new Vector3())));
  const random = () => MathUtils.seededRandom();
  MathUtils.seededRandom(1);
  for (let index = 0; index < count; index++) {
    const kind = Math.floor(random() * bounds.length);
    const [x, z] = [(index % columns) - columns / 2 + random() / 2, Math.floor(index / columns) + random() / 2];
    const [turn, scale] = [random() * 2 * Math.PI, scales[kind] * (0.8 + 0.4 * random())];
    const copy = create(kind);
    copy.position.set(x * SPACING, -bounds[kind].min.y * scale, -z * SPACING);
    copy.rotation.y = turn;
    copy.scale.setScalar(scale);
  }
}
