import {
  BoxGeometry,
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  type Euler,
  SphereGeometry,
  TorusGeometry,
  type Vector3,
} from 'three';
import { DT } from '../../harness/case.js';

const SIDE = 100;
const MOVER_SHARE = 10;

/** Sees about four fifths of the field. */
export const VIEW: { position: [number, number, number]; target: [number, number, number] } = {
  position: [0, 70, 75],
  target: [0, 0, 5],
};

export interface Placed {
  position: Vector3;
  rotation: Euler;
}

/** Five shapes in two sizes, each kind with a colour of its own. */
export function createKinds(): { geometry: BufferGeometry; color: string }[] {
  return [0.4, 0.6]
    .flatMap((radius) => [
      new BoxGeometry(radius * 2, radius * 2, radius * 2),
      new SphereGeometry(radius, 12, 8),
      new ConeGeometry(radius, 1, 12),
      new CylinderGeometry(radius, radius, 1, 12),
      new TorusGeometry(radius, 0.15, 6, 12),
    ])
    .map((geometry, kind) => ({ geometry, color: `hsl(${kind * 36}, 70%, 55%)` }));
}

/** Lays out `size` meshes. Returns those that move, which are of every kind and all over the field. */
export function layOut<Mesh extends Placed>(size: number, create: (kind: number, moves: boolean) => Mesh): Mesh[] {
  const columns = Math.ceil(Math.sqrt(size));
  const movers: Mesh[] = [];
  for (let index = 0; index < size; index++) {
    const moves = index % MOVER_SHARE === 0;
    const mesh = create((index + Math.floor(index / MOVER_SHARE)) % 10, moves);
    mesh.position.set(((index % columns) / columns - 0.5) * SIDE, 0, (index / columns / columns - 0.5) * SIDE);
    if (moves) movers.push(mesh);
  }
  return movers;
}

export function move(movers: readonly Placed[], frame: number): void {
  for (let index = 0; index < movers.length; index++) {
    const phase = frame * DT + index;
    movers[index].position.y = Math.sin(phase);
    movers[index].rotation.y = phase;
  }
}
