import {
  BoxGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  MeshStandardMaterial,
  Quaternion,
  Vector3,
} from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { BOX_SIZE, Swarm } from './swarm.js';

definePeer((canvas, size) => {
  const { scene, render } = createThree(canvas);
  const swarm = new Swarm(size);
  const { positions, quaternions } = swarm;
  const mesh = new InstancedMesh(new BoxGeometry(BOX_SIZE, BOX_SIZE, BOX_SIZE), new MeshStandardMaterial(), size);
  mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  mesh.frustumCulled = false;
  addDefaultLights(scene.add(mesh));
  const matrix = new Matrix4();
  const position = new Vector3();
  const quaternion = new Quaternion();
  const scale = new Vector3(1, 1, 1);
  return {
    prepare: (index) => swarm.step(index),
    frame() {
      for (let index = 0; index < size; index++) {
        matrix.compose(position.fromArray(positions, index * 3), quaternion.fromArray(quaternions, index * 4), scale);
        mesh.setMatrixAt(index, matrix);
      }
      mesh.instanceMatrix.needsUpdate = true;
      render();
    },
    count: () => mesh.count,
    note: 'Composes each matrix directly, with no Object3D between. It neither checks its input nor interpolates.',
  };
});
