import { type InstancedMesh, Matrix4, type Mesh, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import type { SurfaceRange, SurfaceRanges } from '../../shared/host-objects/records.js';
import { refreshWorldMatrix } from '../backend/world-matrix.js';
import { originalOf } from './painted-mesh.js';

export interface SurfaceSource extends SurfaceRange {
  mesh: Mesh;
}

/** Those of `meshes` that still have the geometry that was read, in the order of their vertices. */
export function sourcesAmong(meshes: readonly Mesh[], ranges: SurfaceRanges): SurfaceSource[] {
  const sources = meshes.flatMap((mesh) => {
    const range = ranges[mesh.id];
    return range?.geometryId === originalOf(mesh.geometry).id ? [{ ...range, mesh }] : [];
  });
  return sources.sort((one, other) => one.first - other.first);
}

/** The meshes in `object`, hidden ones too, but none under `ours` and none whose vertices a shader places. */
export function meshesIn(object: Object3D, ours: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  someMesh(
    object,
    (each) => each !== ours,
    (mesh) => {
      meshes.push(mesh);
      return false;
    },
  );
  return meshes;
}

/** Whether `test` passes for one of those meshes, searching only the objects that it `enters`. */
export function someMesh(
  object: Object3D,
  enters: (object: Object3D) => boolean,
  test: (mesh: Mesh) => boolean,
): boolean {
  if (!enters(object)) return false;
  const { isMesh, geometry } = object as Mesh;
  const isSolid = isMesh && geometry.hasAttribute('position');
  const isPlaced = isSolid && ('isInstancedMesh' in object || !('isInstancedBufferGeometry' in geometry));
  return (isPlaced && test(object as Mesh)) || object.children.some((child) => someMesh(child, enters, test));
}

/** The triangles of `meshes` as they are posed now, in the space of `object`. */
export function readSurface(object: Object3D, meshes: readonly Mesh[]) {
  const copies = meshes.flatMap((mesh) => placementsOf(mesh, object).map((matrix) => ({ mesh, matrix })));
  const sum = (count: (mesh: Mesh) => number) => copies.reduce((total, { mesh }) => total + count(mesh), 0);
  const vertexCount = sum(({ geometry }) => geometry.attributes.position.count);
  const positions = new Float32Array(vertexCount * 3);
  const colors = new Float32Array(vertexCount * 4).fill(1);
  const indices = new Uint32Array(sum((mesh) => cornersOf(mesh).count));
  const ranges: SurfaceRanges = {};
  const point = new Vector3();
  let first = 0;
  let written = 0;
  for (const mesh of meshes) if ('isSkinnedMesh' in mesh) refreshSkin(mesh as SkinnedMesh);
  for (const { mesh, matrix } of copies) {
    const { attributes, index } = mesh.geometry;
    const { count } = attributes.position;
    readColors(mesh, colors.subarray(first * 4));
    for (let vertex = 0; vertex < count; vertex++) {
      mesh
        .getVertexPosition(vertex, point)
        .applyMatrix4(matrix)
        .toArray(positions, (first + vertex) * 3);
    }
    const corners = cornersOf(mesh);
    const mirrored = matrix.determinant() < 0;
    for (let corner = 0; corner < corners.count; corner++) {
      const from = corners.start + (mirrored ? corners.count - 1 - corner : corner);
      indices[written++] = first + (index ? index.getX(from) : from);
    }
    ranges[mesh.id] = { geometryId: originalOf(mesh.geometry).id, first, count };
    first += count;
  }
  return { positions, indices, colors, ranges };
}

/** Only where a material shows them, since paint has every material do so. */
function readColors({ geometry, material }: Mesh, colors: Float32Array): void {
  const { attributes, index, groups } = geometry;
  const { color } = attributes;
  if (!color) return;
  const whole = [{ start: 0, count: Infinity, materialIndex: 0 }];
  const materials = Array.isArray(material) ? material : [material];
  for (const { start, count, materialIndex = 0 } of materials === material ? groups : whole) {
    if (!materials[materialIndex]?.vertexColors) continue;
    for (let corner = start; corner < Math.min(start + count, (index ?? color).count); corner++) {
      const vertex = index ? index.getX(corner) : corner;
      for (let channel = 0; channel < color.itemSize; channel++) {
        colors[vertex * 4 + channel] = color.getComponent(vertex, channel);
      }
    }
  }
}

/** Its bones may lie outside the object, and only `updateMatrixWorld` renews the matrix that it is bound by. */
function refreshSkin(mesh: SkinnedMesh): void {
  for (const object of [...mesh.skeleton.bones, mesh]) refreshWorldMatrix(object);
  mesh.updateMatrixWorld();
}

/** The corners of the whole triangles that a mesh draws. */
function cornersOf({ geometry }: Mesh): { start: number; count: number } {
  const { start, count } = geometry.drawRange;
  const drawn = Math.max(Math.min(count, (geometry.index ?? geometry.attributes.position).count - start), 0);
  return { start, count: drawn - (drawn % 3) };
}

/** From each copy of a mesh to `object`. It multiplies local matrices, so the object's own scale may be 0. */
function placementsOf(mesh: Mesh, object: Object3D): Matrix4[] {
  const toObject = new Matrix4();
  for (let step: Object3D = mesh; step !== object; step = step.parent as Object3D) {
    if (step.matrixAutoUpdate) step.updateMatrix();
    toObject.premultiply(step.matrix);
  }
  const { isInstancedMesh, count, instanceMatrix } = mesh as InstancedMesh;
  if (!isInstancedMesh) return [toObject];
  return Array.from({ length: count }, (_, copy) =>
    new Matrix4().fromArray(instanceMatrix.array, copy * 16).premultiply(toObject),
  );
}
