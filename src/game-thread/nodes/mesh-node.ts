import { type Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { checkBoolean, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { POSE } from '../../shared/pose.js';
import { poseLayoutOf } from '../animation/node-pose.js';
import type { Material } from '../materials/index.js';
import { composePoses, createPose, rotationToward } from '../scene/pose-math.js';
import { SceneComponent } from '../scene/scene-component.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import type { MeshNodes } from './mesh-nodes.js';
import { createInfluences, type MorphInfluences } from './morph-influences.js';
import { NodeTransform } from './node-transform.js';
import { childrenToTraverse, findInNodes } from './node-tree.js';
import type { PartOverrides } from './part-overrides.js';

const matrix = new Matrix4();
const vector = new Vector3();
const scale = new Vector3();
const turn = new Quaternion();

/**
 * A bone or any other node of one mesh, to hide, move, turn and give a material. What is added to it follows it.
 * A position, rotation or scale that is set holds against the clips, until `reset`.
 *
 * @example
 * player.node('2H_Sword').visible = false;
 * player.node('head').add(hat);
 * statue.node('Door').rotation.y = 1.2;
 */
export class MeshNode extends SceneComponent {
  readonly proxy = undefined;
  override readonly name: string;
  /** Its place in `model.nodes`. */
  readonly index: number;
  readonly #nodes: MeshNodes;
  #ownTransform: NodeTransform | undefined;
  #influences: MorphInfluences | undefined;

  /** @internal */
  constructor(nodes: MeshNodes, index: number) {
    super();
    this.#nodes = nodes;
    this.index = index;
    const { name, userData } = nodes.mesh.model.nodes[index];
    this.name = name;
    // A copy, so that a door which is unlocked stays locked on the model's other meshes.
    if (userData) this.userData = structuredClone(userData);
  }

  /** Relative to the node above it in the model, as are `quaternion`, `rotation` and `scale`. */
  override get position(): Vector3 {
    return this.#transform.position;
  }

  override get quaternion(): Quaternion {
    return this.#transform.quaternion;
  }

  override get rotation(): Euler {
    return this.#transform.quaternion.euler;
  }

  override get scale(): Vector3 {
    return this.#transform.scale;
  }

  /** A hidden node is not drawn, casts no shadow and is not hit. Nor is what is under it, or added to that. */
  override get visible(): boolean {
    return !this.#nodes.parts.ownHidden.has(this.index);
  }

  override set visible(visible: boolean) {
    this.#nodes.setVisible(this.index, checkBoolean('visible', visible));
  }

  /** What its first part is drawn with. Setting it covers all that is under it, and `undefined` brings back the mesh's. */
  get material(): Material | undefined {
    const { mesh, parts } = this.#nodes;
    const part = mesh.model.whole.lods[0].parts.find(({ node }) => node === this.index);
    return part ? parts.materialOf(part, mesh.materials) : parts.materials?.[this.index];
  }

  set material(material: Material | undefined) {
    this.#nodes.setMaterial(this.index, material);
  }

  /** Its morph weights, by name or index. */
  get morphTargetInfluences(): MorphInfluences {
    this.#influences ??= createInfluences(this.#nodes, this.index);
    return this.#influences;
  }

  /** Gives its position, rotation, scale and morph weights back to the clips or the rest pose, and `visible` if clips key it. */
  reset(): this {
    const { model } = this.#nodes.mesh;
    this.#ownTransform?.release();
    this.#nodes.release(poseLayoutOf(model).weightsAt[this.index], model.nodes[this.index].weights.length);
    this.#nodes.releaseVisible(this.index);
    return this;
  }

  override getObjectByName(name: string): SceneComponent | undefined {
    return super.getObjectByName(name) ?? findInNodes(this.#nodes.mesh, this.index, name);
  }

  /** @internal */
  override get traversedChildren(): SceneComponent[] {
    return childrenToTraverse(this.#nodes.mesh, this, this.index);
  }

  override lookAt(point: VectorLike): this;
  override lookAt(x: number, y: number, z: number): this;
  override lookAt(first: VectorLike | number, y?: number, z?: number): this {
    const given = toTuple('the point to look at', typeof first === 'number' ? [first, y ?? NaN, z ?? NaN] : first);
    const { mesh } = this.#nodes;
    const { parent } = mesh.model.nodes[this.index];
    const [local, outer] = [createPose(), createPose()];
    if (parent >= 0) this.#decompose(parent, local);
    composePoses(mesh.worldPose, local, outer);
    const { quaternion } = this;
    quaternion.copy(rotationToward(this.worldPose, given, false, outer));
    return this;
  }

  /** The mesh's whole pose jumps in this tick. */
  override teleport(position?: VectorLike): this {
    super.teleport(position);
    this.#nodes.markChanged(true);
    return this;
  }

  override detach(): this {
    this.checkParent(undefined);
    return this;
  }

  /** @internal */
  override checkParent(parent: SceneComponent | undefined): void {
    if (parent === this.#nodes.mesh) return;
    const remedy = 'Hide it, and add a mesh of its own in its place';
    throw new TwinloopError('INVALID_STATE', `node ${show(this.name)} cannot leave its mesh. ${remedy}.`);
  }

  /** @internal `attach` keeps a child where it is, as a node always is. */
  override setLocalPose(): void {}

  /** @internal */
  follow(jumped: boolean): void {
    if (jumped) this.transformNode.teleport();
    else this.markMoved();
  }

  /** @internal */
  showAs({ hidden }: PartOverrides): void {
    this.transformNode.setVisible(!hidden?.[this.index]);
  }

  protected override onMove(): void {}

  /** In the hierarchy of components it lies directly under its mesh. */
  protected override computePose(pose: number[]): void {
    this.#decompose(this.index, pose);
  }

  get #transform(): NodeTransform {
    this.#ownTransform ??= new NodeTransform(this.#nodes, this.index);
    return this.#ownTransform;
  }

  #decompose(node: number, pose: number[]): void {
    const { matrices } = this.#nodes.pose;
    matrix.fromArray(matrices, node * 16).decompose(vector, turn, scale);
    // three gives a scale of 1 for a matrix that it cannot take apart, such as that of a bone scaled away.
    if (matrix.determinant() === 0) scale.setFromMatrixScale(matrix);
    vector.toArray(pose, POSE.position);
    turn.normalize().toArray(pose, POSE.quaternion);
    scale.toArray(pose, POSE.scale);
  }
}
