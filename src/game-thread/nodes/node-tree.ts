// As components, a mesh's nodes all lie directly under it, and exist only once asked for. A search sees the file's tree.
import { invalid } from '../../shared/check.js';
import { groupBy } from '../../shared/group-by.js';
import type { Model } from '../assets/model.js';
import type { ModelScene } from '../assets/model-scene.js';
import type { SceneComponent } from '../scene/scene-component.js';

/** A mesh of either kind. */
export interface NodeOwner extends SceneComponent {
  readonly model: Model;
  /** @internal */
  readonly nodeState: {
    nodeAt(index: number): SceneComponent;
    existingNode(index: number): SceneComponent | undefined;
  };
}

/** In place of a node's index, the mesh itself. It is what the roots have as their parent. */
export const MESH = -1;

const trees = new WeakMap<ModelScene, Map<number, number[]>>();

export function checkNodeOwner(caller: string, mesh: NodeOwner): NodeOwner {
  if (mesh?.nodeState) return mesh;
  throw invalid(`the mesh of ${caller}`, 'a StaticMesh or a SkeletalMesh', mesh);
}

/** What `traverse` visits after `from`, which is a mesh or its node at `index`. */
export function childrenToTraverse(mesh: NodeOwner, from: SceneComponent, index: number): SceneComponent[] {
  const nodes = childNodes(mesh.model, index).map((node) => mesh.nodeState.nodeAt(node));
  return [...nodes, ...(index === MESH ? otherChildren(mesh) : from.children)];
}

export function findInMesh(mesh: NodeOwner, name: string): SceneComponent | undefined {
  let found = mesh.name === name ? mesh : findInNodes(mesh, MESH, name);
  for (const child of otherChildren(mesh)) found ??= child.getObjectByName(name);
  return found;
}

/** Something with this name among the nodes under `top`, or added to them. It makes no node but the one that it finds. */
export function findInNodes(mesh: NodeOwner, top: number, name: string): SceneComponent | undefined {
  const { model } = mesh;
  if (!model.content.scene) return undefined;
  const under = [...childNodes(model, top)];
  for (const node of under) for (const child of childNodes(model, node)) under.push(child);
  // Another branch may have a namesake, which is the one that `node(name)` gives.
  const named = model.findNode(name);
  const index = under.includes(named) ? named : under.find((node) => name && model.nodes[node].name === name);
  if (index !== undefined) return mesh.nodeState.nodeAt(index);
  let found: SceneComponent | undefined;
  for (const node of under) {
    for (const child of mesh.nodeState.existingNode(node)?.children ?? []) found ??= child.getObjectByName(name);
  }
  return found;
}

/** A mesh's children, less the nodes of its file's tree. */
function otherChildren(mesh: NodeOwner): SceneComponent[] {
  const inTree = new Set(mesh.model.content.scene?.nodes.map((node) => mesh.nodeState.existingNode(node)));
  return mesh.children.filter((child) => !inTree.has(child));
}

function childNodes({ content: { scene }, nodes }: Model, parent: number): readonly number[] {
  if (!scene) return [];
  let tree = trees.get(scene);
  if (!tree) {
    // A scene may name a node whose parent is not in it.
    const inScene = new Set(scene.nodes);
    tree = groupBy(scene.nodes, (node) => (inScene.has(nodes[node].parent) ? nodes[node].parent : MESH));
    trees.set(scene, tree);
  }
  return tree.get(parent) ?? [];
}
