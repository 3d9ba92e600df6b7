import {
  BufferAttribute,
  DataTexture,
  FloatType,
  type InstancedBufferGeometry,
  LineSegments,
  Matrix4,
  Mesh,
  Points,
  RGBAFormat,
} from 'three';
import type { ModelPart, Primitive } from '../../shared/assets/model-data.js';
import { isDeformed, poseVertices } from '../../shared/assets/pose-vertices.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import type { DrawnModel } from '../assets/drawn-model.js';

const ROW_BITS = 9;

export const OBJECT_TYPES = { triangles: Mesh, lines: LineSegments, points: Points };

/** Declares `placementOf(index)`, the matrix from a part to its model. */
export const PLACEMENT_GLSL = /* glsl */ `
uniform highp sampler2D placements;
mat4x3 placementOf(int index) {
  ivec2 texel = ivec2((index & ${2 ** ROW_BITS - 1}) * 3, index >> ${ROW_BITS});
  return transpose(mat3x4(
    texelFetch(placements, texel, 0),
    texelFetch(placements, texel + ivec2(1, 0), 0),
    texelFetch(placements, texel + ivec2(2, 0), 0)
  ));
}
`;

/** The parts of one LOD that differ only in where they are, and so can be one draw. */
export interface PartGroup {
  readonly lod: number;
  readonly firstPart: ModelPart;
  readonly material: number;
  readonly mode: Primitive['mode'];
  readonly mirrored: boolean;
  readonly geometry: InstancedBufferGeometry;
  /** The middle of the first part, in the model's space, as a `SPHERE`. Parts that blend are ordered by it. */
  readonly middle: Float64Array;
  readonly matrices: Matrix4[];
  firstPlacement: number;
}

/** A model at rest, ready to draw any number of times. */
export class PartGroups {
  readonly groups: PartGroup[] = [];
  readonly placements: DataTexture;

  constructor(private readonly model: DrawnModel) {
    for (const [lod, { parts }] of model.data.lods.entries()) {
      const byKey = new Map<unknown, PartGroup>();
      for (const part of parts) this.addPart(part, lod, byKey);
    }
    this.placements = createPlacements(this.groups);
  }

  dispose(): void {
    for (const { geometry } of this.groups) geometry.dispose();
    this.placements.dispose();
  }

  private addPart(part: ModelPart, lod: number, byKey: Map<unknown, PartGroup>): void {
    const { restMatrices, primitives } = this.model.data;
    const { mode } = primitives[part.primitive];
    const matrix = new Matrix4().fromArray(restMatrices, part.node * 16);
    const mirrored = matrix.determinant() < 0;
    const deformed = isDeformed(this.model.data, part, undefined);
    if (deformed) matrix.identity();
    const key = deformed ? part : `${part.primitive} ${part.material} ${mirrored}`;
    if (byKey.get(key)?.matrices.push(matrix)) return;
    const geometry = this.createGeometry(part, deformed);
    const middle = new Float64Array(SPHERE.stride);
    geometry.boundingSphere?.center.clone().applyMatrix4(matrix).toArray(middle);
    const group = {
      lod,
      firstPart: part,
      material: part.material,
      mode,
      mirrored,
      geometry,
      middle,
      matrices: [matrix],
      firstPlacement: 0,
    };
    byKey.set(key, group);
    this.groups.push(group);
  }

  /** A skin or morph that never changes is applied once, here, and not to every vertex of every frame. */
  private createGeometry(part: ModelPart, deformed: boolean): InstancedBufferGeometry {
    const { data } = this.model;
    const geometry = this.model.createInstancedGeometry(part.primitive);
    geometry.morphAttributes = {};
    geometry.deleteAttribute('skinIndex').deleteAttribute('skinWeight');
    if (!deformed) return geometry;
    const { position, normal, tangent } = data.primitives[part.primitive].attributes;
    const posed = { position: position.slice(), normal: normal?.slice(), tangent: tangent?.slice() };
    poseVertices(data, part, undefined, posed);
    for (const [name, values] of Object.entries(posed)) {
      const original = geometry.getAttribute(name);
      if (values && original) geometry.setAttribute(name, new BufferAttribute(values, original.itemSize));
    }
    geometry.boundingSphere = null;
    geometry.computeBoundingSphere();
    return geometry;
  }
}

function createPlacements(groups: readonly PartGroup[]): DataTexture {
  let count = 0;
  for (const group of groups) {
    group.firstPlacement = count;
    count += group.matrices.length;
  }
  const width = Math.min(Math.max(count, 1), 2 ** ROW_BITS);
  const height = Math.max(Math.ceil(count / width), 1);
  const rows = new Float32Array(width * height * 12);
  for (const [index, matrix] of groups.flatMap(({ matrices }) => matrices).entries()) {
    rows.set(matrix.clone().transpose().elements.slice(0, 12), index * 12);
  }
  const texture = new DataTexture(rows, width * 3, height, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}
