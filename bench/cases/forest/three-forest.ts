import {
  Box3,
  BufferGeometry,
  Float32BufferAttribute,
  type Material,
  Matrix3,
  Matrix4,
  type Mesh,
  Object3D,
  SkinnedMesh,
  Vector3,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { swayAt } from '../../peers/view.js';
import { MODELS, plant, VIEW } from './plot.js';

type CreateCopies = (geometry: BufferGeometry, material: Material, matrices: Matrix4[]) => Object3D;

/** The forest in three.js. Each model is first made rigid and merged into one geometry for each material. */
export function defineThreeForest(createCopies: CreateCopies, note: string): void {
  definePeer(async (canvas, size) => {
    const { scene, camera, render } = createThree(canvas, VIEW);
    addDefaultLights(scene);
    const models = await Promise.all(MODELS.map(loadMerged));
    const copies = models.map((): Object3D[] => []);
    plant(
      size,
      models.map(({ bounds }) => bounds),
      (kind) => {
        const copy = new Object3D();
        copies[kind].push(copy);
        return copy;
      },
    );
    for (const [kind, { parts }] of models.entries()) {
      const matrices = copies[kind].map(({ position, quaternion, scale }) =>
        new Matrix4().compose(position, quaternion, scale),
      );
      for (const { geometry, material } of parts) scene.add(createCopies(geometry, material, matrices));
    }
    return {
      frame(index) {
        camera.position.x = swayAt(index);
        render();
      },
      count: () => copies.flat().length,
      note,
    };
  });
}

async function loadMerged(url: string) {
  const { scene } = await new GLTFLoader().loadAsync(url);
  scene.updateMatrixWorld(true);
  const meshes = scene.getObjectsByProperty('isMesh', true) as Mesh<BufferGeometry, Material>[];
  // The loader copies a material for meshes that need other shader features, so they are told apart by name.
  const names = new Set(meshes.map(({ material }) => material.name));
  const parts = [...names].map((name) => {
    const sharing = meshes.filter(({ material }) => material.name === name);
    return { material: sharing[0].material, geometry: mergeGeometries(sharing.map(freezePose)) };
  });
  return { parts, bounds: new Box3().setFromObject(scene, true) };
}

/** The mesh as it stands in its file, with no skin or morph, and only the attributes that its material reads. */
function freezePose(mesh: Mesh<BufferGeometry, Material>): BufferGeometry {
  const { attributes, index } = mesh.geometry;
  const [positions, normals, uvs]: number[][] = [[], [], []];
  const normalMatrix = new Matrix3().getNormalMatrix(mesh.matrixWorld);
  const [point, tip] = [new Vector3(), new Vector3()];
  for (let vertex = 0; vertex < attributes.position.count; vertex++) {
    point.fromBufferAttribute(attributes.position, vertex);
    tip.fromBufferAttribute(attributes.normal, vertex).add(point);
    if (mesh instanceof SkinnedMesh) for (const end of [point, tip]) mesh.applyBoneTransform(vertex, end);
    normals.push(...tip.sub(point).applyNormalMatrix(normalMatrix));
    positions.push(...point.applyMatrix4(mesh.matrixWorld));
    if (Object(mesh.material).map) uvs.push(attributes.uv.getX(vertex), attributes.uv.getY(vertex));
  }
  const geometry = new BufferGeometry().setIndex(index);
  geometry.setAttribute('position', new Float32BufferAttribute(positions, 3));
  geometry.setAttribute('normal', new Float32BufferAttribute(normals, 3));
  return uvs.length > 0 ? geometry.setAttribute('uv', new Float32BufferAttribute(uvs, 2)) : geometry;
}
