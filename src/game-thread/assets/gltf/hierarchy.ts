import type { ModelNode } from '../../../shared/assets/model-data.js';
import { show } from '../../../shared/check.js';
import { withAlpha } from '../primitive.js';
import { matrixOf, relativeTransform } from '../relative-transform.js';
import type { Accessors } from './accessors.js';
import { decompose } from './decompose.js';
import { INSTANCING, LOD, POINTER, VISIBILITY } from './extensions.js';
import { readExtras } from './extras.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfMesh, GltfNode } from './gltf-json.js';

/** A file's nodes, sorted so that parents come first. */
export class Hierarchy {
  readonly nodes: ModelNode[] = [];
  /** For each of the file's nodes, its index in `nodes`. */
  readonly sorted: number[] = [];
  /** For each of the file's nodes, those in `nodes` that show its mesh: itself, or its instances. */
  readonly carriers: number[][] = [];
  /** For those of the file's nodes whose instances have colours, the RGBA of each. */
  readonly colors = new Map<number, Float32Array>();
  private readonly targetCounts = new Map<GltfMesh, number>();

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
  ) {
    const sources = file.json.nodes ?? [];
    file.limits.count('nodes', sources.length);
    const { order, parents, standIns } = sortNodes(file, sources);
    const moved = standIns.size > 0 ? movedByClips(file) : undefined;
    for (const index of order) {
      const source = sources[index];
      const node = this.readNode(source, parents[index] < 0 ? -1 : this.sorted[parents[index]]);
      const own = this.nodes.push(standIns.has(index) ? this.placeStandIn(node, moved?.has(index)) : node) - 1;
      this.sorted[index] = own;
      this.carriers[index] = this.addInstances(source, index) ?? [own];
    }
    for (const [index, { extensions }] of sources.entries()) {
      if (extensions?.[VISIBILITY]) this.allowHiding(index, Object(extensions[VISIBILITY]).visible !== false);
    }
  }

  /** Gives one of the file's nodes a `visible`, and the stand-ins beside it too. Returns where they all are in `nodes`. */
  allowHiding(index: number, visible = true): number[] {
    const { file, nodes } = this;
    const levels = [index, ...coarserNodes(file.at(file.json.nodes, index, 'node'))]
      .map((each) => this.sorted[each])
      .filter((node) => nodes[node].parent !== this.sorted[index]);
    for (const node of levels) nodes[node] = { ...nodes[node], visible: visible && nodes[node].visible !== false };
    return levels;
  }

  /**
   * A stand-in's transform takes the place of that of the node that it stands in for. As a child of that node it
   * hides, moves and takes a material with it. One that has keys of its own must lie beside it.
   */
  private placeStandIn(node: ModelNode, hasKeys = false): ModelNode {
    const finest = this.nodes[node.parent];
    const transform = hasKeys ? undefined : relativeTransform(matrixOf(finest), matrixOf(node));
    return { ...node, ...(transform ?? { parent: finest.parent }) };
  }

  private readNode(source: GltfNode, parent: number): ModelNode {
    const { file } = this;
    const name = String(source.name ?? '');
    const check = (numbers: readonly number[], length: number, what: string) => {
      if (numbers.length === length && numbers.every(Number.isFinite)) return numbers;
      throw file.invalid(`node ${show(name)} has bad numbers in its ${what}`);
    };
    const matrix = source.matrix && decompose(check(source.matrix, 16, 'matrix'));
    if (matrix?.isSheared) file.leaveOut('the shear in the matrices of its nodes');
    const position = check(matrix?.position ?? source.translation ?? [0, 0, 0], 3, 'translation');
    const quaternion = check(matrix?.quaternion ?? source.rotation ?? [0, 0, 0, 1], 4, 'rotation');
    const scale = check(matrix?.scale ?? source.scale ?? [1, 1, 1], 3, 'scale');

    const mesh = source.mesh === undefined ? undefined : file.at(file.json.meshes, source.mesh, 'mesh');
    const length = mesh ? this.targetCountOf(mesh) : 0;
    file.limits.count('weights', length);
    const weights = Array.from({ length }, (_, target) => source.weights?.[target] ?? mesh?.weights?.[target] ?? 0);
    const node = { name, parent, position, quaternion, scale, weights: check(weights, length, 'weights') };
    const userData = readExtras(file, source, mesh);
    return userData ? { ...node, userData } : node;
  }

  private targetCountOf(mesh: GltfMesh): number {
    const count =
      this.targetCounts.get(mesh) ??
      mesh.primitives.reduce((most, { targets = [] }) => Math.max(most, targets.length), 0);
    this.targetCounts.set(mesh, count);
    return count;
  }

  private addInstances(source: GltfNode, index: number): number[] | undefined {
    const { file, accessors } = this;
    const attributes = (source.extensions?.[INSTANCING] as { attributes?: Record<string, number> })?.attributes ?? {};
    const counts = Object.values(attributes).map((accessor) => accessors.countOf(accessor));
    if (counts.length === 0 || source.mesh === undefined) return undefined;
    const [length] = counts;
    if (counts.some((count) => count !== length)) throw file.invalid(`the instances of node ${index} differ in number`);
    const parent = this.sorted[index];
    const { weights } = this.nodes[parent];
    file.limits.count('nodes', length);
    file.limits.count('weights', length * weights.length);

    if (attributes._COLOR_0 !== undefined) {
      const size = accessors.sizeOf(attributes._COLOR_0) === 4 ? 4 : 3;
      const colors = accessors.floats(attributes._COLOR_0, size, '_COLOR_0', 1);
      this.colors.set(index, size === 4 ? colors : withAlpha(colors));
    }
    const columns = Object.entries({ TRANSLATION: [0, 0, 0], ROTATION: [0, 0, 0, 1], SCALE: [1, 1, 1] }).map(
      ([semantic, rest]) => {
        const accessor = attributes[semantic];
        const values = accessor === undefined ? undefined : accessors.floats(accessor, rest.length, semantic);
        return (instance: number) => rest.map((value, axis) => values?.[instance * rest.length + axis] ?? value);
      },
    );
    return Array.from({ length }, (_, instance) => {
      const [position, quaternion, scale] = columns.map((read) => read(instance));
      return this.nodes.push({ name: '', parent, position, quaternion, scale, weights }) - 1;
    });
  }
}

/** The nodes that stand in for this one at LOD 1 and on. */
export function coarserNodes(node: GltfNode): number[] {
  return (node.extensions?.[LOD] as { ids?: number[] })?.ids ?? [];
}

/** The file's nodes whose position, rotation or scale some clip has keys for. */
function movedByClips({ json }: GltfFile): Set<number> {
  const moved = new Set<number>();
  for (const { target } of (json.animations ?? []).flatMap(({ channels = [] }) => channels)) {
    const { pointer = `/nodes/${target.node}/${target.path}` } = Object(target.extensions?.[POINTER]);
    const [, node] = /^\/nodes\/(\d+)\/(?:translation|rotation|scale)$/.exec(pointer) ?? [];
    if (node) moved.add(Number(node));
  }
  return moved;
}

/** Checks that the nodes form trees. `standIns` are those of `MSFT_lod` that it has put under the nodes that name them. */
function sortNodes(file: GltfFile, nodes: GltfNode[]): { order: number[]; parents: number[]; standIns: Set<number> } {
  const label = (index: number) => `node ${show(nodes[index].name || index)}`;
  const parents = nodes.map(() => -1);
  let adopted: number | undefined;
  for (const [index, { children = [] }] of nodes.entries()) {
    for (const child of children) {
      if (![-1, index].includes(file.at(parents, child, 'node'))) adopted = child;
      // The later parent, so that a cycle through a node with two is still found, and named as one.
      parents[child] = index;
    }
  }
  const standIns = new Set<number>();
  for (const [index, node] of nodes.entries()) {
    for (const coarser of coarserNodes(node)) {
      if (file.at(parents, coarser, 'node') >= 0) continue;
      // One with stand-ins of its own may be the node itself, or name it in turn.
      const isLast = coarserNodes(nodes[coarser]).length === 0;
      parents[coarser] = isLast ? index : parents[index];
      if (isLast) standIns.add(coarser);
    }
  }

  const order = new Set<number>();
  for (let index = 0; index < nodes.length; index++) {
    const ancestors = new Set<number>();
    for (let node = index; node >= 0 && !order.has(node); node = parents[node]) {
      if (ancestors.has(node))
        throw file.invalid(`its hierarchy has a cycle, in which ${label(node)} is its own ancestor`);
      ancestors.add(node);
    }
    for (const node of [...ancestors].reverse()) order.add(node);
  }
  if (adopted !== undefined) throw file.invalid(`${label(adopted)} has two parents, or is in a cycle`);
  return { order: [...order], parents, standIns };
}
