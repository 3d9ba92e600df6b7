import { type Matrix4, Quaternion, Vector3 } from 'three';
import { POSE } from '../../../shared/pose.js';
import { markSubtrees } from '../../assets/derive-model.js';
import type { Model } from '../../assets/model.js';
import { createPose } from '../../scene/pose-math.js';
import { Group } from '../../scene/scene-component.js';

interface SocketSettings {
  bone: string | undefined;
  inheritRotation: boolean;
  inheritScale: boolean;
}

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const pose = createPose();

/** The parent of a component that is attached to a crowd's member. It is hidden until it is shown. */
export class MemberSocket extends Group {
  readonly #settings: SocketSettings;
  #model: Model | undefined;
  #node = -1;
  #hasShownBone = false;
  /** A binding may give what is not a number. The member is not drawn then. */
  #isPlaced = false;

  constructor(settings: SocketSettings) {
    super();
    this.#settings = settings;
    this.visible = false;
  }

  /** Whether game code has taken the component away. */
  get isEmpty(): boolean {
    return this.transformNode.children.length === 0;
  }

  /** Takes `model` as the member's, and returns the index of its bone there. -1 stands for the member's origin. */
  findBoneIn(model: Model | undefined): number {
    const { bone } = this.#settings;
    if (bone === undefined || !model) return -1;
    if (model !== this.#model) {
      this.#model = model;
      this.#node = findNode(model, bone);
      this.#hasShownBone = markSubtrees(model.nodes, model.content.hidden ?? [])[this.#node] === 0;
    }
    return this.#node;
  }

  /** One that stays where it is tells its children nothing. */
  moveTo(matrix: Matrix4, jumped: boolean): void {
    const { transformNode } = this;
    const { inheritRotation, inheritScale } = this.#settings;
    matrix.decompose(position, rotation, scale);
    // three gives a scale of 1 for a matrix that it cannot take apart, such as that of a member of size 0.
    if (matrix.determinant() === 0) scale.setFromMatrixScale(matrix);
    position.toArray(pose, POSE.position);
    (inheritRotation ? rotation.normalize() : rotation.identity()).toArray(pose, POSE.quaternion);
    (inheritScale ? scale : scale.setScalar(1)).toArray(pose, POSE.scale);
    let hasMoved = false;
    for (let index = 0; index < POSE.stride; index++) {
      this.#isPlaced = Number.isFinite(pose[index]);
      if (!this.#isPlaced) return;
      hasMoved ||= pose[index] !== transformNode.local[index];
    }
    if (!hasMoved) return;
    for (let index = 0; index < POSE.stride; index++) transformNode.local[index] = pose[index];
    if (jumped || !this.visible) transformNode.teleport();
    else transformNode.markMoved();
  }

  /** It stays hidden while the member's model lacks its bone or hides it. */
  show(isMemberShown: boolean): void {
    const visible = isMemberShown && this.#isPlaced && (this.#settings.bone === undefined || this.#hasShownBone);
    if (visible === this.visible) return;
    if (visible) this.transformNode.teleport();
    this.visible = visible;
  }

  /** Its children leave the world with no parent, so they can be used again. */
  dispose(): void {
    try {
      this.remove(...this.children);
    } finally {
      this.world?.remove(this);
      this.transformNode.setParent(undefined);
    }
  }
}

/** The index of a node, or -1 if the model has none of that name. */
export function findNode(model: Model, name: string): number {
  try {
    return model.nodeIndex(name);
  } catch {
    return -1;
  }
}
