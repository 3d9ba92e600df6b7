import type { ModelNode } from '../../../shared/assets/model-data.js';
import { groupBy } from '../../../shared/group-by.js';
import { type PaintedPart, paintLayoutOf } from '../../../shared/paint/paint-layout.js';
import type { Model } from '../../assets/model.js';
import { IDENTITY } from '../../assets/pose.js';
import type { Material } from '../../materials/index.js';
import { GlbWriter } from './glb-writer.js';
import { writeClip } from './write-clip.js';
import { writeMaterial } from './write-material.js';
import { writePrimitive } from './write-primitive.js';

export interface PaintedModel {
  model: Model;
  /** One for each of the model's. */
  materials: readonly Material[];
  lod: number;
  /** As `getVertexColors` gives them. */
  colors: Float32Array;
}

interface WrittenNode {
  children?: number[];
  mesh?: number;
  skin?: number;
}

export function writeModel(painted: PaintedModel): Uint8Array<ArrayBuffer> {
  const { model, lod } = painted;
  const writer = new GlbWriter();
  const nodes: WrittenNode[] = model.nodes.map(describeNode);
  const scene: WrittenNode = {};
  const adopt = (parent: number, child: number) => {
    const owner = nodes[parent] ?? scene;
    owner.children ??= [];
    owner.children.push(child);
    return child;
  };
  const addChild = (parent: number) => adopt(parent, nodes.push({}) - 1);

  const linked = new Set([-1]);
  // Nodes with parts come first among their siblings, so that the file's vertices keep the order of the model's.
  for (const start of [...model.lods[lod].parts.map(({ node }) => node), ...model.nodes.keys()]) {
    for (let node = start; !linked.has(node); node = model.nodes[node].parent) {
      linked.add(node);
      adopt(model.nodes[node].parent, node);
    }
  }

  const morphed = new Map<number, number[]>();
  const skins = new Set<number>();
  // A glTF mesh is skinned as a whole, so a node's rigid and skinned parts are two meshes.
  const { byPart } = paintLayoutOf(model.whole).lods[lod];
  const shown = model.lods[lod].parts.map((part) => byPart.get(part) as PaintedPart);
  const meshes = groupBy(shown, ({ part }) => `${part.node} ${part.skin}`);
  for (const parts of meshes.values()) {
    const { node, skin } = parts[0].part;
    const carrier = nodes[node].mesh === undefined ? node : addChild(node);
    const mesh = describeMesh(writer, painted, parts);
    nodes[carrier].mesh = writer.add('meshes', mesh);
    if (mesh.weights) morphed.set(node, [...(morphed.get(node) ?? []), carrier]);
    if (skin < 0) continue;
    skins.add(skin);
    nodes[carrier].skin = writer.share('skins', skin, () => {
      const { joints, inverseBinds } = model.skins[skin];
      // A skin may name a node only once, so a child in the same place stands in for the second time.
      const uses = groupBy(joints.keys(), (at) => joints[at]);
      const distinct = joints.map((joint, at) => (uses.get(joint)?.[0] === at ? joint : addChild(joint)));
      const affine = inverseBinds.map((value, at) => (at % 4 < 3 ? value : Number(at % 16 === 15)));
      return { joints: distinct, inverseBindMatrices: writer.accessor(affine, 16) };
    });
  }

  if (needsCommonRoot(model, skins)) scene.children = [nodes.push({ ...scene }) - 1];
  for (const node of nodes) writer.add('nodes', node);
  writer.add('scenes', { nodes: scene.children });
  for (const clip of model.clips) writeClip(writer, clip, (node) => morphed.get(node) ?? []);
  return writer.finish();
}

function describeNode({ name, position, quaternion, scale, userData }: ModelNode): object {
  const length = Math.hypot(...quaternion);
  const rotation = length > 0 ? quaternion.map((value) => value / length) : IDENTITY.quaternion;
  return { name: name || undefined, translation: position, rotation, scale, extras: userData };
}

function describeMesh(writer: GlbWriter, { model, materials, colors }: PaintedModel, parts: PaintedPart[]) {
  const targets = parts
    .map(({ part }) => model.primitives[part.primitive].morphTargets)
    .reduce((most, each) => (each.length > most.length ? each : most));
  const weights = targets.length > 0 ? model.nodes[parts[0].part.node].weights : undefined;
  const primitives = parts.map(({ part, firstVertex, vertexCount }) => {
    const own = colors.subarray(firstVertex * 4, (firstVertex + vertexCount) * 4);
    return writePrimitive(writer, model.primitives[part.primitive], {
      material: writeMaterial(writer, materials[part.material]),
      color: own.map((value) => Math.min(Math.max(value, 0), 1)),
      isSkinned: part.skin >= 0,
      targetCount: weights?.length ?? 0,
    });
  });
  const extras = weights && { targetNames: weights.map((_, target) => targets[target]?.name ?? `${target}`) };
  return { primitives, weights, extras };
}

/** Whether some skin has joints under several roots, which glTF does not allow. */
function needsCommonRoot(model: Model, skins: Set<number>): boolean {
  const roots: number[] = [];
  for (const [node, { parent }] of model.nodes.entries()) roots.push(roots[parent] ?? node);
  return [...skins].some((skin) => new Set(model.skins[skin].joints.map((joint) => roots[joint])).size > 1);
}
