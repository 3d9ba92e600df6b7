import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import {
  ATTRIBUTE_SIZES,
  type ModelData,
  type ModelPart,
  type Primitive,
  type VertexAttributes,
} from '../../../shared/assets/model-data.js';
import { type ModelPose, poseVertices } from '../../../shared/assets/pose-vertices.js';
import { groupBy } from '../../../shared/group-by.js';
import { MAX_TRIANGLES } from './model-levels.js';

/** What decides a vertex's colour. An edge across which one of them jumps is a seam, and seams enclose charts. */
export const CHART_ATTRIBUTES = ['uv', 'uv1', 'uv2', 'uv3', 'color'] as const;
/** A vertex is compared with this many others at its place. A cone's tip may have thousands. */
export const MAX_TWINS = 24;
/** Vertices that meet only at rest, as lips do, are set apart by this share of their motion. */
const PARTING = 1e-4;

/** The primitives of one mesh, numbered as one. They are simplified together, so that no crack opens between them. */
export class Surface {
  readonly primitives: Primitive[];
  /** By vertex: its primitive's place in `primitives`. By primitive: its first vertex. */
  readonly owners: Uint32Array;
  readonly firsts: number[] = [];
  /** In the mesh's axes and the model's units. */
  readonly positions: Float32Array;
  readonly normals: Float32Array | undefined;
  /** For each trial pose that deforms it, how far each vertex moves. */
  readonly motions: Float32Array[];
  /** Of vertices that are alike in every way, it names only the first. */
  readonly index: Uint32Array;
  /** By vertex: the first one at its place, and the next one there that is unlike the others, in a ring. */
  readonly places: Uint32Array;
  readonly twins: Uint32Array;
  /** By vertex: the first one at its place that has the same `CHART_ATTRIBUTES`, and one that stands for its chart. */
  readonly looks: Uint32Array;
  readonly charts: Uint32Array;

  /** `parts` has one for each primitive. `scale` takes the mesh's units to the model's. */
  constructor(
    data: ModelData,
    readonly parts: readonly ModelPart[],
    readonly scale: readonly number[],
    poses: readonly ModelPose[],
  ) {
    this.primitives = parts.map(({ primitive }) => data.primitives[primitive]);
    let count = 0;
    for (const { vertexCount } of this.primitives) {
      this.firsts.push(count);
      count += vertexCount;
    }
    this.owners = new Uint32Array(count);
    for (const [owner, first] of this.firsts.entries()) this.owners.fill(owner, first);
    this.motions = this.findMotions(data, poses);
    this.positions = (this.join('position') as Float32Array).map((value, at) =>
      this.motions.reduce((sum, motion) => sum + motion[at] * PARTING, value * scale[at % 3]),
    );
    this.normals = this.join('normal');
    this.places = MeshoptSimplifier.generatePositionRemap(this.positions, 3);
    this.twins = this.places.map((_, vertex) => vertex);
    this.looks = this.twins.slice();
    const welded = this.weld();
    this.index = new Uint32Array(this.primitives.reduce((sum, { index }) => sum + index.length, 0));
    let next = 0;
    for (const [owner, { index }] of this.primitives.entries()) {
      for (const vertex of index) this.index[next++] = welded[this.firsts[owner] + vertex];
    }
    this.charts = this.findCharts();
  }

  /** One attribute of all its vertices. */
  join(name: keyof VertexAttributes): Float32Array | undefined {
    if (!this.primitives[0].attributes[name]) return undefined;
    const joined = new Float32Array(this.owners.length * ATTRIBUTE_SIZES[name]);
    for (const [owner, { attributes }] of this.primitives.entries()) {
      joined.set(attributes[name] as Float32Array, this.firsts[owner] * ATTRIBUTE_SIZES[name]);
    }
    return joined;
  }

  private findMotions(data: ModelData, poses: readonly ModelPose[]): Float32Array[] {
    const isSkinned = this.parts[0].skin >= 0;
    if (!isSkinned && this.primitives[0].morphTargets.length === 0) return [];
    const place = (pose: ModelPose | undefined) => {
      const placed = new Float32Array(this.owners.length * 3);
      for (const [owner, part] of this.parts.entries()) {
        poseVertices(data, part, pose, { position: placed.subarray(this.firsts[owner] * 3) });
      }
      return placed;
    };
    const rest = place(undefined);
    return poses.map(({ matrices, weights }) =>
      place({ matrices: isSkinned ? matrices : data.restMatrices, weights }).map((value, at) => value - rest[at]),
    );
  }

  /** Fills `twins` and `looks`. Returns, for each vertex, the first that is like it in every way. */
  private weld(): Uint32Array {
    const { places, twins, looks, owners, firsts, primitives } = this;
    const welded = twins.slice();
    const agree = (name: keyof VertexAttributes, one: number, other: number) => {
      const values = primitives[owners[one]].attributes[name];
      const size = ATTRIBUTE_SIZES[name];
      const first = firsts[owners[one]];
      for (let at = 0; values && at < size; at++) {
        if (values[(one - first) * size + at] !== values[(other - first) * size + at]) return false;
      }
      return true;
    };
    for (let vertex = 0; vertex < places.length; vertex++) {
      const place = places[vertex];
      if (place === vertex) continue;
      for (let twin = place, tried = 0; tried < MAX_TWINS && (tried === 0 || twin !== place); tried++) {
        if (owners[twin] === owners[vertex] && CHART_ATTRIBUTES.every((name) => agree(name, vertex, twin))) {
          looks[vertex] = looks[twin];
          if (agree('normal', vertex, twin)) welded[vertex] = twin;
        }
        twin = twins[twin];
      }
      if (welded[vertex] !== vertex) continue;
      twins[vertex] = twins[place];
      twins[place] = vertex;
    }
    return welded;
  }

  private findCharts(): Uint32Array {
    const { index } = this;
    const parents = this.looks.slice();
    const rootOf = (vertex: number) => {
      let root = vertex;
      while (parents[root] !== root) root = parents[root] = parents[parents[root]];
      return root;
    };
    for (let corner = 0; corner < index.length; corner++) {
      const root = rootOf(index[corner - (corner % 3)]);
      parents[rootOf(index[corner])] = root;
    }
    return parents.map((_, vertex) => rootOf(vertex));
  }
}

/** The surfaces of a model that can be simplified, as far as `MAX_TRIANGLES` allows. */
export function findSurfaces(data: ModelData, poses: readonly ModelPose[]): Surface[] {
  const uses = [...groupBy(data.lods[0].parts, ({ primitive }) => primitive).values()];
  const meshes = groupBy(uses, (parts) => {
    const { mode, attributes, morphTargets } = data.primitives[parts[0].primitive];
    const names = Object.entries(attributes).flatMap(([name, values]) => (values ? [name] : []));
    const morphs = morphTargets.map(({ normal }) => Boolean(normal));
    return `${mode} ${names} ${morphs} ${parts.map(({ node, skin }) => [node, skin])}`;
  });
  let room = MAX_TRIANGLES;
  return [...meshes.values()].flatMap((mesh) => {
    const parts = mesh.map(([first]) => first);
    const triangles = parts.reduce((sum, { primitive }) => sum + data.primitives[primitive].index.length / 3, 0);
    const scale = scaleOf(data, mesh[0]);
    // Nothing tells how large a clip will make a part that has no size at rest.
    const isSized = Math.min(...scale) > 1e-9 && Math.max(...scale) < Infinity;
    if (data.primitives[parts[0].primitive].mode !== 'triangles' || !isSized || !triangles || triangles > room)
      return [];
    room -= triangles;
    return [new Surface(data, parts, scale, poses)];
  });
}

/** The most that any of a primitive's parts stretches each of its axes. */
function scaleOf({ restMatrices: m, skins }: ModelData, parts: readonly ModelPart[]): number[] {
  const scale = [0, 0, 0];
  const stretch = (node: number, axis: number, [x, y, z]: Iterable<number>) => {
    const rows = [0, 1, 2].map((row) => node * 16 + row).map((at) => m[at] * x + m[at + 4] * y + m[at + 8] * z);
    scale[axis] = Math.max(scale[axis], Math.hypot(...rows));
  };
  for (const { node, skin } of parts) {
    for (let axis = 0; axis < 3; axis++) {
      if (skin < 0) stretch(node, axis, [+(axis === 0), +(axis === 1), +(axis === 2)]);
      for (const [joint, jointNode] of skins[skin]?.joints.entries() ?? []) {
        stretch(jointNode, axis, skins[skin].inverseBinds.subarray(joint * 16 + axis * 4));
      }
    }
  }
  return scale;
}
