import type { GLTF } from '@gltf-transform/core';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ModelNode } from '../../../shared/assets/model-data.js';
import { assetError } from '../download.js';
import type { Accessors } from './accessors.js';
import { INSTANCING, LOD } from './extensions.js';
import type { GltfFile } from './gltf-file.js';

/** The most nodes, instances included, and the most parts that a model may have. */
const MAX_PIECES = 200_000;

/** A file's nodes, sorted so that parents come first. */
export class Hierarchy {
  readonly nodes: ModelNode[] = [];
  /** For each of the file's nodes, its index in `nodes`. */
  readonly sorted: number[] = [];
  /** For each of the file's nodes, those in `nodes` that show its mesh: itself, or its instances. */
  readonly carriers: number[][] = [];

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
  ) {
    const sources = file.json.nodes ?? [];
    checkPieces(file, sources.length, 'nodes');
    const { order, parents } = sortNodes(file, sources);
    for (const index of order) {
      const source = sources[index];
      const node = this.readNode(source, parents[index] < 0 ? -1 : this.sorted[parents[index]]);
      const own = this.nodes.push(node) - 1;
      this.sorted[index] = own;
      this.carriers[index] = this.addInstances(source, own) ?? [own];
    }
  }

  private readNode(source: GLTF.INode, parent: number): ModelNode {
    const { file } = this;
    let { translation: position = [0, 0, 0], rotation: quaternion = [0, 0, 0, 1], scale = [1, 1, 1] } = source;
    if (source.matrix) {
      const parts = [new Vector3(), new Quaternion(), new Vector3()] as const;
      new Matrix4().fromArray(source.matrix).decompose(...parts);
      [position, quaternion, scale] = parts.map((part) => [...part]);
    }
    const name = String(source.name ?? '');
    const numbers = [...position, ...quaternion, ...scale];
    if (numbers.length !== 10 || !numbers.every(Number.isFinite))
      throw file.invalid(`node "${name}" has a bad transform`);
    const mesh = source.mesh === undefined ? undefined : file.at(file.json.meshes, source.mesh, 'mesh');
    const length = mesh?.primitives.reduce((most, { targets = [] }) => Math.max(most, targets.length), 0) ?? 0;
    const weights = Array.from({ length }, (_, target) => (source.weights ?? mesh?.weights)?.[target] ?? 0);
    return { name, parent, position, quaternion, scale, weights };
  }

  private addInstances(source: GLTF.INode, parent: number): number[] | undefined {
    const attributes = (source.extensions?.[INSTANCING] as { attributes?: Record<string, number> })?.attributes ?? {};
    const columns = Object.entries({ TRANSLATION: [0, 0, 0], ROTATION: [0, 0, 0, 1], SCALE: [1, 1, 1] }).map(
      ([semantic, rest]) => {
        const index = attributes[semantic];
        const values = index === undefined ? undefined : this.accessors.floats(index, rest.length, semantic);
        return {
          count: values ? values.length / rest.length : Infinity,
          at: (instance: number) => rest.map((value, axis) => values?.[instance * rest.length + axis] ?? value),
        };
      },
    );
    const length = Math.min(...columns.map(({ count }) => count));
    if (length === Infinity) return undefined;
    checkPieces(this.file, this.nodes.length + length, 'nodes and instances');
    const { weights } = this.nodes[parent];
    return Array.from({ length }, (_, instance) => {
      const [position, quaternion, scale] = columns.map(({ at }) => at(instance));
      return this.nodes.push({ name: '', parent, position, quaternion, scale, weights }) - 1;
    });
  }
}

/** The nodes that stand in for this one at LOD 1 and on. */
export function coarserNodes(node: GLTF.INode): number[] {
  return (node.extensions?.[LOD] as { ids?: number[] })?.ids ?? [];
}

export function checkPieces(file: GltfFile, count: number, kind: string): void {
  if (!(count > MAX_PIECES)) return;
  const fault = `has more than ${MAX_PIECES} ${kind}. Split it, or place the copies with an instance batch.`;
  throw assetError(file.name, fault, 'LIMIT_REACHED');
}

/** Checks that the nodes form trees. A stand-in of `MSFT_lod` gets the parent of the node that it stands in for. */
function sortNodes(file: GltfFile, nodes: GLTF.INode[]): { order: number[]; parents: number[] } {
  const label = (index: number) => (nodes[index].name ? `node "${nodes[index].name}"` : `node ${index}`);
  const parents = nodes.map(() => -1);
  let adopted: number | undefined;
  for (const [index, { children = [] }] of nodes.entries()) {
    for (const child of children) {
      if (![-1, index].includes(file.at(parents, child, 'node'))) adopted = child;
      // The later parent, so that a cycle through a node with two is still found, and named as one.
      parents[child] = index;
    }
  }
  for (const [index, node] of nodes.entries()) {
    for (const coarser of coarserNodes(node))
      if (file.at(parents, coarser, 'node') < 0) parents[coarser] = parents[index];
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
  return { order: [...order], parents };
}
