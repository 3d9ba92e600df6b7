import type { Vector3 } from 'three';
import type { Triple, View } from '../../peers/view.js';

/** Sees nothing but floor. */
export const VIEW: View = { position: [0, 9, 4], target: [0, 0, 0] };
export const FLOOR = { size: 20, material: { color: '#b0b0b0', roughness: 0.6, metalness: 0 } };
export const BOX_SIZE = 1.5;
export const SPOT = { angle: 0.5, penumbra: 0.3 };

interface Lamp {
  kind: 'directional' | 'point' | 'spot';
  color: string;
  intensity: number;
  /** Each is aimed at the origin. */
  position: Triple;
}

/** As many of each kind as our default options allow. The first is the one that may cast a shadow. */
const LAMPS: Lamp[] = [
  { kind: 'directional', color: 'white', intensity: 1.2, position: [1, 2, 1.5] },
  { kind: 'point', color: '#ff6040', intensity: 8, position: [-3, 2, -3] },
  { kind: 'point', color: '#40ff80', intensity: 8, position: [3, 2, 2] },
  { kind: 'spot', color: '#6080ff', intensity: 50, position: [-3, 5, 2] },
  { kind: 'directional', color: '#ffe0c0', intensity: 0.4, position: [-2, 2, -1] },
  { kind: 'point', color: '#ffd040', intensity: 8, position: [3, 2, -3] },
  { kind: 'point', color: '#40d0ff', intensity: 8, position: [-3, 2, 2] },
  { kind: 'spot', color: '#ff60c0', intensity: 30, position: [3, 5, -2] },
];

export function lampsOf(count: number): Lamp[] {
  if (count > LAMPS.length) throw new Error(`The case has ${LAMPS.length} lights.`);
  return LAMPS.slice(0, count);
}

export function moveBox(position: Vector3, frame: number): void {
  position.set(0.3 * Math.sin(frame * 0.05), 1.5, 0);
}
