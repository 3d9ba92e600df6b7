import { type InstancedBufferGeometry, type IUniform, LineSegments, Mesh, Points, type Vector3 } from 'three';
import type { ModelPart, Primitive } from '../../shared/assets/model-data.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import type { VertexFactory } from '../materials/index.js';

export const OBJECT_TYPES = { triangles: Mesh, lines: LineSegments, points: Points };

/** The parts of one LOD that differ only in where they are, and so can be the instances of one draw. */
export interface DrawGroup {
  readonly lod: number;
  readonly firstPart: ModelPart;
  readonly partCount: number;
  readonly material: number;
  readonly mode: Primitive['mode'];
  readonly geometry: InstancedBufferGeometry;
  /** For generated levels: the geometry's first index and count for `lod`, and then for each next LOD that it holds. */
  readonly ranges?: Int32Array;
  /** A variant of the renderer's factory, if that does not suit it. */
  readonly factory?: VertexFactory;
}

/**
 * A way to pose a model's vertices: at rest, or by a palette of matrices. Its GLSL defines
 * `mat4x3 poseVertex(inout Vertex vertex, int part)`, which gives a matrix to the model's space, less its `origin`.
 */
export interface Poser<Group extends DrawGroup = DrawGroup> {
  readonly model: DrawnModel;
  readonly groups: readonly Group[];
  /** The groups that draw generated levels, from LOD 1. Without `merges`, each must hold the parts of one of `groups`. */
  levelGroups?(levels: ModelLevels, merges: boolean): readonly Group[];
  /** Those of its GLSL. */
  uniformsOf(group: Group): Record<string, IUniform>;
  /** `UNMIRRORED` or `MIRRORED`, or both if the group's vertices may be posed either way. */
  windingsOf(group: Group): number;
  /** Takes a point of a part's geometry to where `poseVertex` puts it in a copy. */
  posePoint(group: Group, part: number, copy: number, point: Vector3): void;
}
