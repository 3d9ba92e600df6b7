import {
  BoxGeometry,
  type BufferGeometry,
  type Material,
  Matrix4,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { BOX_SIZE, Swarm } from './swarm.js';

interface Copies {
  mesh: Object3D;
  write(swarm: Swarm): void;
}

export function defineThreeSwarm(
  note: string,
  create: (box: BufferGeometry, material: Material, size: number) => Copies,
): void {
  definePeer((canvas, size) => {
    const { scene, render } = createThree(canvas);
    const swarm = new Swarm(size);
    const { mesh, write } = create(new BoxGeometry(BOX_SIZE, BOX_SIZE, BOX_SIZE), new MeshStandardMaterial(), size);
    mesh.frustumCulled = false;
    addDefaultLights(scene.add(mesh));
    return {
      prepare: (index) => swarm.step(index),
      frame() {
        write(swarm);
        render();
      },
      count: () => size,
      note: `${note} It neither checks its input nor interpolates.`,
    };
  });
}

const matrix = new Matrix4();
const position = new Vector3();
const quaternion = new Quaternion();
const scale = new Vector3(1, 1, 1);

/** Composes each matrix directly, with no `Object3D` between. */
export function setMatrices(
  mesh: { setMatrixAt(index: number, matrix: Matrix4): void },
  { positions, quaternions }: Swarm,
): void {
  for (let index = 0; index * 3 < positions.length; index++) {
    matrix.compose(position.fromArray(positions, index * 3), quaternion.fromArray(quaternions, index * 4), scale);
    mesh.setMatrixAt(index, matrix);
  }
}
