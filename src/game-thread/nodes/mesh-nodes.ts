import { Matrix4 } from 'three';
import type { NodePose } from '../animation/node-pose.js';
import type { HasAppearance } from '../appearance/with-appearance.js';
import type { Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { raycastModel } from '../raycast/raycast-model.js';
import type { ClipVisibility } from './clip-visibility.js';
import { MeshNode } from './mesh-node.js';
import { createInfluences, type MorphInfluences } from './morph-influences.js';
import type { NodeOwner } from './node-tree.js';
import { PartOverrides } from './part-overrides.js';

/** What a mesh does for its nodes. */
export interface NodeHost {
  /** The vertex factory that a node's material must allow. */
  readonly factory: 'mesh' | 'skinned';
  /** Writes the pose of the clips. With none, nodes start from rest. */
  animate?(pose: NodePose): void;
  /** Set if the clips show and hide nodes. */
  readonly visibility?: ClipVisibility;
  onPoseChange(jumped: boolean): void;
  /** Called before `parts` changes. If it throws, nothing has changed. */
  onPartsChange(parts: PartOverrides): void;
}

/** Turns bones once the clips and all that is set have posed them. */
export interface Constraint {
  /** Changes the pose, and updates its matrices. */
  solve(pose: NodePose): void;
  /** Reads what it depends on, so that it is told of the next move. */
  watch(): void;
  /** Called as the mesh enters a world or leaves one. */
  setInWorld(isInWorld: boolean): void;
}

const matrix = new Matrix4();

/**
 * The nodes of one mesh. Its pose is worked out when it is read: first the clips, then the values that game code has
 * set, then the constraints.
 */
export class MeshNodes<Pose extends NodePose = NodePose> {
  parts: PartOverrides;
  constraints: readonly Constraint[] = [];
  /** The nodes that were ever moved by game code or a constraint. */
  readonly moved = new Set<number>();
  /** Whether anything differs from the model, or ever did. */
  isChanged = false;
  /** No vertex is further than this from the model's origin. Whoever draws the pose measures it. */
  reach = Infinity;
  /** Counts the changes that are not to be interpolated. */
  jumps = 0;
  private readonly handles: MeshNode[] = [];
  private readonly handleByIndex: (MeshNode | undefined)[] = [];
  /** Offsets into the pose's values, and what is set there. */
  private readonly setAt: number[] = [];
  private readonly setValues: number[] = [];
  private influences: MorphInfluences | undefined;
  private isStale = true;
  /** Whether all who read the pose have been told of a change, and none has read it since. */
  private isDue = false;
  private isSolving = false;

  constructor(
    readonly mesh: NodeOwner & HasAppearance,
    private readonly present: Pose,
    readonly host: NodeHost,
  ) {
    this.parts = new PartOverrides(mesh.model);
    present.hidden = this.parts.hidden;
  }

  get pose(): Pose {
    if (this.isStale) this.evaluate();
    return this.present;
  }

  /** A pose with the present values, for a reader that needs no matrices. It is `scratch`, if that saves working them out. */
  readValues(scratch: NodePose): NodePose {
    if (!this.isStale || this.constraints.length > 0) return this.pose;
    this.sample(scratch);
    return scratch;
  }

  get morphTargetInfluences(): MorphInfluences {
    this.influences ??= createInfluences(this);
    return this.influences;
  }

  node(name: string | number): MeshNode {
    return this.nodeAt(this.mesh.model.nodeIndex(name));
  }

  nodeAt(index: number): MeshNode {
    const { mesh, handles, handleByIndex } = this;
    let node = handleByIndex[index];
    if (!node) {
      node = new MeshNode(this, index);
      node.showAs(this.parts);
      handles.push(node);
      handleByIndex[index] = node;
    }
    if (node.parent !== mesh) mesh.add(node);
    return node;
  }

  /** The node at `index`, if game code has asked for it. */
  existingNode(index: number): MeshNode | undefined {
    return this.handleByIndex[index];
  }

  /** Says that the clips have advanced, or that others play. */
  onClipChange(jumped: boolean): void {
    this.markChanged(jumped);
    this.followClips();
  }

  /** Says that the pose would now come out differently. */
  markChanged(jumped: boolean): void {
    if (this.isSolving || (this.isDue && !jumped)) return;
    this.isStale = this.isDue = this.isChanged = true;
    this.reach = Infinity;
    if (jumped) this.jumps++;
    this.host.onPoseChange(jumped);
    this.moveHandles(jumped);
  }

  /** Constraints aim at places in the world. */
  onMeshMove(): void {
    if (this.constraints.length > 0) this.markChanged(false);
  }

  setInWorld(isInWorld: boolean): void {
    for (const constraint of this.constraints) constraint.setInWorld(isInWorld);
  }

  /** Holds one of the pose's values, whatever the clips say. */
  set(at: number, value: number): void {
    const index = this.setAt.indexOf(at);
    const isSame = this.isDue || value === (index >= 0 ? this.setValues[index] : this.pose.values[at]);
    this.setValues[index >= 0 ? index : this.setAt.push(at) - 1] = value;
    // A constraint may have made the value that the pose has.
    if (!isSame || (index < 0 && this.constraints.length > 0)) this.markChanged(false);
  }

  /** Gives the values from `at` back to the clips. */
  release(at: number, count: number): void {
    const { setAt, setValues } = this;
    for (let index = setAt.length - 1; index >= 0; index--) {
      if (setAt[index] < at || setAt[index] >= at + count) continue;
      setAt.splice(index, 1);
      setValues.splice(index, 1);
      if (this.isChanged) this.markChanged(false);
    }
  }

  /** It holds against the clips. */
  setVisible(node: number, visible: boolean): void {
    this.setParts(this.parts.withVisible(node, visible));
    this.host.visibility?.held.add(node);
  }

  releaseVisible(node: number): void {
    if (this.host.visibility?.held.delete(node)) this.followClips();
  }

  setMaterial(node: number, material: Material | undefined): void {
    if (material !== undefined) checkMaterial('material', material, this.host.factory);
    this.setParts(this.parts.withMaterial(node, material));
  }

  setParts(parts: PartOverrides): void {
    if (parts === this.parts) return;
    this.host.onPartsChange(parts);
    this.parts = parts;
    this.isChanged = true;
    this.present.hidden = parts.hidden;
    for (const node of this.handles) node.showAs(parts);
  }

  raycast(query: RayQuery): void {
    const { mesh, parts } = this;
    if (!mesh.shown || !query.accepts(mesh)) return;
    const [x, y, z] = mesh.worldPose;
    if (!query.reachesSphere(x, y, z, this.reach * mesh.getWorldMatrix(matrix).getMaxScaleOnAxis())) return;
    const { pose } = this;
    const materials = { materials: mesh.materials, nodeMaterials: parts.materials };
    raycastModel(query, { model: parts.shownModel, matrix, component: mesh, pose, ...materials });
  }

  private followClips(): void {
    const { visibility } = this.host;
    if (visibility) this.setParts(visibility.apply(this.parts));
  }

  private sample(pose: NodePose): void {
    const { host, setAt, setValues } = this;
    const { values } = pose;
    if (host.animate) host.animate(pose);
    else values.set(pose.layout.rest);
    for (let index = 0; index < setAt.length; index++) values[setAt[index]] = setValues[index];
    this.isDue = false;
  }

  private evaluate(): void {
    const { present, constraints } = this;
    this.sample(present);
    present.update();
    this.isStale = false;
    if (constraints.length === 0) return;
    // A target may hang on one of these very nodes, as a gun does that the other hand holds. It sees the pose so far.
    this.isSolving = true;
    for (const constraint of constraints) {
      constraint.solve(present);
      this.moveHandles(false);
    }
    for (const constraint of constraints) constraint.watch();
    this.isSolving = false;
  }

  private moveHandles(jumped: boolean): void {
    const { handles } = this;
    for (let index = 0; index < handles.length; index++) handles[index].follow(jumped);
  }
}
