import { BackSide, Box3, DoubleSide, FrontSide, Matrix4, Ray, Sphere, Triangle, Vector2, Vector3 } from 'three';
import type { ModelPart } from '../../shared/assets/model-data.js';
import { isDeformed, type ModelPose } from '../../shared/assets/pose-vertices.js';
import type { Model } from '../assets/model.js';
import { posePositions, toBox } from '../assets/pose.js';
import type { Component } from '../core/component.js';
import type { Material } from '../materials/index.js';
import type { RayHit, RayQuery } from './ray-query.js';
import { readTriangle, type Surface, searchEach, searchTrees, type TriangleSearch } from './triangle-search.js';

/** One copy of a model in the world. */
export interface PlacedModel {
  model: Model;
  /** From the model's space to the world's. */
  matrix: Matrix4;
  component: Component;
  id?: number;
  /** None at rest. */
  pose?: ModelPose;
  /** What replaces the model's materials, by their index. Only a two-sided one is hit from behind. */
  materials?: readonly (Material | undefined)[];
  /** @internal What replaces those in turn, by node. */
  nodeMaterials?: readonly (Material | undefined)[];
}

const HAIR = 1e-7;

/** Surfaces that never change, by primitive or, where the rest pose deforms one, by part. */
const fixedSurfaces = new WeakMap<object, Surface>();
const search: TriangleSearch = { ray: new Ray(), near: 0, far: 0, side: FrontSide, triangle: -1 };
const sphere = new Sphere();
const box = new Box3();
const placement = new Matrix4();
const node = new Matrix4();
const toWorld = new Matrix4();
const toLocal = new Matrix4();
const corners = new Triangle();
const point = new Vector3();
let posed = new Float32Array(0);

/** Adds the nearest hit on LOD 0 of a model to `query`. At rest it tests the bounds first; in a pose, the caller does. */
export function raycastModel(query: RayQuery, placed: PlacedModel): void {
  const { model, matrix, pose } = placed;
  if (!pose) {
    const { center, radius } = sphere.copy(model.sphere).applyMatrix4(matrix);
    // A matrix that shears can stretch further than along any of its axes.
    if (!query.reachesSphere(center.x, center.y, center.z, radius * Math.sqrt(3))) return;
  }
  if (placement.copy(matrix).determinant() === 0 && thicken(placement).determinant() === 0) return;
  let nearest: RayHit | undefined;
  for (let part = 0; part < model.lods[0].parts.length; part++) {
    nearest = raycastPart(query, placed, part, nearest?.distance ?? query.far) ?? nearest;
  }
  if (nearest) query.add(nearest);
}

function raycastPart(query: RayQuery, placed: PlacedModel, index: number, far: number): RayHit | undefined {
  const { model, pose, materials } = placed;
  const part = model.lods[0].parts[index];
  const primitive = model.primitives[part.primitive];
  if (primitive.mode !== 'triangles' || pose?.hidden?.[part.node]) return undefined;

  // A rigid part is searched where its vertices are. Any other is posed into the model's space, and so is a flattened
  // one, whose matrix has no inverse.
  const nodeVolume = node.fromArray(pose?.matrices ?? model.restMatrices, part.node * 16).determinant();
  const isRigid = nodeVolume !== 0 && !isDeformed(model, part, pose);
  if (isRigid) toWorld.multiplyMatrices(placement, node);
  else toWorld.copy(placement);
  toLocal.copy(toWorld).invert();

  const { ray } = search;
  ray.copy(query.ray).applyMatrix4(toLocal);
  const unitsPerMetre = 1 / lengthUnder(toWorld, ray.direction);
  if (isRigid && !ray.intersectsBox(toBox(primitive.box, box))) return undefined;
  // Where a node mirrors, three.js draws the other side.
  const front = !isRigid && nodeVolume < 0 ? BackSide : FrontSide;
  const material = placed.nodeMaterials?.[part.node] ?? materials?.[part.material] ?? model.materials[part.material];
  search.side = material.twoSided ? DoubleSide : front;
  search.near = query.near * unitsPerMetre;
  search.far = far * unitsPerMetre;
  search.triangle = -1;

  const isFixed = isRigid || !pose;
  const surface = isFixed ? fixedSurface(model, part, isRigid) : posedSurface(placed, part);
  if (isFixed) searchTrees(surface, search);
  else searchEach(surface, search);
  if (search.triangle < 0) return undefined;
  return describeHit(query, placed, index, surface, search.far / unitsPerMetre);
}

/** Gives an axis of scale 0 a hair's breadth, because what is pressed flat is still drawn. */
function thicken(matrix: Matrix4): Matrix4 {
  const { elements } = matrix;
  const { a: own, b: second, c: third } = corners;
  for (let axis = 0; axis < 3; axis++) {
    if (own.fromArray(elements, axis * 4).lengthSq() > 0) continue;
    second.fromArray(elements, ((axis + 1) % 3) * 4);
    third.fromArray(elements, ((axis + 2) % 3) * 4);
    own
      .crossVectors(second, third)
      .setLength(HAIR)
      .toArray(elements, axis * 4);
  }
  return matrix;
}

function lengthUnder({ elements: m }: Matrix4, { x, y, z }: Vector3): number {
  return point
    .set(m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z)
    .length();
}

function fixedSurface(model: Model, part: ModelPart, isRigid: boolean): Surface {
  const primitive = model.primitives[part.primitive];
  const key = isRigid ? primitive : part;
  let surface = fixedSurfaces.get(key);
  if (!surface) {
    const { position } = primitive.attributes;
    const atRest = isRigid ? position : posePositions(model, part, undefined, new Float32Array(position.length));
    surface = { position: atRest, index: primitive.index };
    fixedSurfaces.set(key, surface);
  }
  return surface;
}

function posedSurface({ model, pose }: PlacedModel, part: ModelPart): Surface {
  const { vertexCount, index } = model.primitives[part.primitive];
  if (posed.length < vertexCount * 3) posed = new Float32Array(vertexCount * 3);
  return { position: posePositions(model, part, pose, posed), index };
}

function describeHit({ ray }: RayQuery, placed: PlacedModel, part: number, surface: Surface, distance: number): RayHit {
  const { model, component, id } = placed;
  const { node, primitive } = model.lods[0].parts[part];
  const { triangle } = search;
  readTriangle(surface, triangle, corners);

  const uvs = model.primitives[primitive].attributes.uv;
  const uv = uvs && new Vector2();
  if (uv && corners.getBarycoord(search.ray.at(search.far, point), point)) {
    for (let corner = 0; corner < 3; corner++) {
      const at = surface.index[triangle * 3 + corner] * 2;
      uv.x += uvs[at] * point.getComponent(corner);
      uv.y += uvs[at + 1] * point.getComponent(corner);
    }
  }

  const normal = corners.getNormal(new Vector3()).transformDirection(toLocal.transpose());
  if (normal.dot(ray.direction) > 0) normal.negate();
  const where = ray.at(distance, new Vector3());
  return { component, id, distance, point: where, normal, uv, node: model.nodes[node].name, part, triangle };
}
