import { Matrix4 } from 'three';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { TargetTree } from '../raycast/target-tree.js';
import type { StaticMesh } from './static-mesh.js';

const matrix = new Matrix4();
const modelSphere = new Float64Array(SPHERE.stride);

/** The target of rays for all the static meshes of a world, whatever their batches. */
export class MeshRaycaster extends TargetTree<StaticMesh> {
  protected measure({ model, worldPose, changedNodes }: StaticMesh, sphere: Float64Array): boolean {
    model.sphere.center.toArray(modelSphere);
    modelSphere[SPHERE.radius] = model.sphere.radius;
    if (changedNodes) modelSphere.fill(0)[SPHERE.radius] = changedNodes.reach;
    placeSphere(modelSphere, worldPose, sphere);
    return modelSphere[SPHERE.radius] < Infinity;
  }

  protected raycastItem(mesh: StaticMesh, query: RayQuery): void {
    mesh.changedNodes?.raycast(query);
    if (mesh.changedNodes || !mesh.shown || !query.accepts(mesh)) return;
    const { model, materials } = mesh;
    raycastModel(query, { model, materials, matrix: mesh.getWorldMatrix(matrix), component: mesh });
  }
}
