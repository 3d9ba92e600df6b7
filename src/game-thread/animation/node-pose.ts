import type { ModelData } from '../../shared/assets/model-data.js';
import { POSE } from '../../shared/pose.js';

/** How the numbers of a model's poses are laid out: a `POSE` for each node, the morph weights, and then visibility. */
export interface PoseLayout {
  readonly rest: Float64Array;
  readonly parents: Int32Array;
  /** Where each node's morph weights start. */
  readonly weightsAt: Int32Array;
  /** For each node that has a `visible`, where that is, as 1 or 0. */
  readonly visibleAt: ReadonlyMap<number, number>;
}

const NO_WEIGHTS = /* @__PURE__ */ new Float64Array(0);
const layouts = new WeakMap<ModelData['nodes'], PoseLayout>();

export function poseLayoutOf({ nodes }: ModelData): PoseLayout {
  let layout = layouts.get(nodes);
  if (!layout) {
    const locals = nodes.flatMap((node) => [...node.position, ...node.quaternion, ...node.scale]);
    let end = locals.length;
    const rest = locals.concat(nodes.flatMap((node) => node.weights));
    const visibleAt = new Map<number, number>();
    for (const [node, { visible }] of nodes.entries()) {
      if (visible !== undefined) visibleAt.set(node, rest.push(Number(visible)) - 1);
    }
    layout = {
      rest: Float64Array.from(rest),
      visibleAt,
      parents: Int32Array.from(nodes, ({ parent }) => parent),
      weightsAt: Int32Array.from(nodes, ({ weights }) => {
        end += weights.length;
        return end - weights.length;
      }),
    };
    layouts.set(nodes, layout);
  }
  return layout;
}

/** A model's nodes and morph weights at one moment. */
export class NodePose {
  /** Each node's column-major matrix in the model's space. */
  readonly matrices: Float64Array;
  /** Each node's morph weights. */
  readonly weights: Float64Array[];
  /** @internal Each node's pose in its parent's space, and the weights, as `layout` has them. Write, then `update`. */
  readonly values: Float64Array;
  /** @internal */
  readonly layout: PoseLayout;
  /** @internal 1 for each node that is hidden, or is under one that is. */
  hidden: Uint8Array | undefined = undefined;
  /** @internal Whether some node mirrors or flattens, as of the last `update`. */
  mayMirror = false;

  /** @internal `values` is for a pose that must lie in a given memory. */
  constructor(model: ModelData, values?: Float64Array) {
    const layout = poseLayoutOf(model);
    this.layout = layout;
    this.values = values ?? layout.rest.slice();
    this.weights = model.nodes.map(({ weights: { length } }, node) =>
      length > 0 ? this.values.subarray(layout.weightsAt[node], layout.weightsAt[node] + length) : NO_WEIGHTS,
    );
    this.matrices = model.restMatrices.slice();
  }

  /** @internal Brings `matrices` up to date, from the node `first` on. Every playing character runs it every tick. */
  update(first = 0): this {
    const { values, matrices } = this;
    const { parents } = this.layout;
    let mayMirror = first > 0 && this.mayMirror;
    for (let node = first; node < parents.length; node++) {
      const local = node * POSE.stride;
      const turn = local + POSE.quaternion;
      const x = values[turn];
      const y = values[turn + 1];
      const z = values[turn + 2];
      const w = values[turn + 3];
      const scaleX = values[local + POSE.scale];
      const scaleY = values[local + POSE.scale + 1];
      const scaleZ = values[local + POSE.scale + 2];
      mayMirror ||= scaleX * scaleY * scaleZ <= 0;
      // The local matrix, by column and then row.
      const xx = (1 - 2 * (y * y + z * z)) * scaleX;
      const xy = 2 * (x * y + w * z) * scaleX;
      const xz = 2 * (x * z - w * y) * scaleX;
      const yx = 2 * (x * y - w * z) * scaleY;
      const yy = (1 - 2 * (x * x + z * z)) * scaleY;
      const yz = 2 * (y * z + w * x) * scaleY;
      const zx = 2 * (x * z + w * y) * scaleZ;
      const zy = 2 * (y * z - w * x) * scaleZ;
      const zz = (1 - 2 * (x * x + y * y)) * scaleZ;
      const moveX = values[local + POSE.position];
      const moveY = values[local + POSE.position + 1];
      const moveZ = values[local + POSE.position + 2];
      const outer = parents[node] < 0 ? IDENTITY : matrices;
      const parent = parents[node] < 0 ? 0 : parents[node] * 16;
      for (let row = 0; row < 3; row++) {
        const byX = outer[parent + row];
        const byY = outer[parent + row + 4];
        const byZ = outer[parent + row + 8];
        const at = node * 16 + row;
        matrices[at] = byX * xx + byY * xy + byZ * xz;
        matrices[at + 4] = byX * yx + byY * yy + byZ * yz;
        matrices[at + 8] = byX * zx + byY * zy + byZ * zz;
        matrices[at + 12] = byX * moveX + byY * moveY + byZ * moveZ + outer[parent + row + 12];
      }
    }
    this.mayMirror = mayMirror;
    return this;
  }
}

const IDENTITY = /* @__PURE__ */ Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
