import { Matrix4 } from 'three';
import { checkBoolean, withDefaults } from '../../shared/check.js';
import { MOTION } from '../../shared/pose.js';
import { FRAME_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import {
  SKELETAL_MESH_PROXY,
  type SkeletalMeshDescription,
  type SkeletalMeshMessage,
} from '../../shared/skeletal/skeletal-mesh.js';
import { checkModel, type Model } from '../assets/model.js';
import { type ModelAsset, useModel } from '../assets/model-asset.js';
import type { ComponentLink } from '../component-link.js';
import type { SnapshotChannel } from '../handoff/snapshot-channel.js';
import { type Material, useMaterial } from '../materials/index.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { addRayTarget } from '../raycast/ray-targets.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { AnimatedComponent } from './animated-component.js';
import { reachOfFrame } from './frame-bounds.js';
import { checkOverrides, checkSlotNames, type MaterialOverrides, valueForSlot } from './material-slots.js';

export interface SkeletalMeshOptions {
  /** One material in place of all the model's, or some by name or index. */
  materials?: MaterialOverrides;
  castShadow?: boolean;
  receiveShadow?: boolean;
}

export const SKELETAL_MESH_DEFAULTS = { materials: {}, castShadow: true, receiveShadow: true } as const;

const matrix = new Matrix4();

/**
 * One animated character, posed exactly on the game thread. It rests until a clip is played.
 *
 * @example
 * const fox = world.add(new SkeletalMesh(model)).play('Walk');
 * fox.socket('b_Head_05').add(hat);
 * fox.crossFade('Run', 0.3);
 */
export class SkeletalMesh extends AnimatedComponent {
  readonly proxy = SKELETAL_MESH_PROXY;
  #materials: readonly Material[] = [];
  #shadows: { castShadow: boolean; receiveShadow: boolean };
  #used: ReturnType<typeof useMaterial>[] = [];
  #asset!: ModelAsset;
  #channels!: { motion: SnapshotChannel; frames: SnapshotChannel };
  #stopRays!: () => void;
  /** The frame that was last published. */
  readonly #frame: Float32Array;
  readonly #due = { appearance: true, motion: true, pose: true, jump: true };

  constructor(model: Model, options: SkeletalMeshOptions = {}) {
    super(checkModel('the model of a SkeletalMesh', model));
    const { materials, castShadow, receiveShadow } = withDefaults('SkeletalMesh', options, SKELETAL_MESH_DEFAULTS);
    this.#shadows = { castShadow: true, receiveShadow: true };
    this.castShadow = castShadow;
    this.receiveShadow = receiveShadow;
    this.setMaterials(materials);
    this.#frame = new Float32Array(rigOf(model).frameFloats);
  }

  /** The material in each of the model's slots. */
  get materials(): readonly Material[] {
    return this.#materials;
  }

  /** Replaces all overrides. `{}` brings the model's own materials back. */
  setMaterials(overrides: MaterialOverrides): this {
    const { model, link } = this;
    const checked = checkOverrides('materials', overrides);
    checkSlotNames(model, checked);
    const materials = model.materials.map((own, slot) => valueForSlot(model, slot, checked) ?? own);
    if (link) {
      const used = materials.map((material) => useMaterial(link, material));
      for (const old of this.#used) link.release(old);
      this.#used = used;
    }
    this.#materials = materials;
    this.#change('appearance');
    return this;
  }

  get castShadow(): boolean {
    return this.#shadows.castShadow;
  }

  set castShadow(casts: boolean) {
    this.#shadows.castShadow = checkBoolean('castShadow', casts);
    this.#change('appearance');
  }

  get receiveShadow(): boolean {
    return this.#shadows.receiveShadow;
  }

  set receiveShadow(receives: boolean) {
    this.#shadows.receiveShadow = checkBoolean('receiveShadow', receives);
    this.#change('appearance');
  }

  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    this.#asset = useModel(link, this.model);
    this.#used = this.#materials.map((material) => useMaterial(link, material));
    const owner = `a SkeletalMesh of "${this.model.name}"`;
    this.#channels = { motion: link.openChannel(owner), frames: link.openChannel(owner) };
    this.#channels.motion.resize(MOTION.stride * 8);
    this.#channels.frames.resize(this.#frame.byteLength * 2);
    Object.assign(this.#due, { motion: true, pose: true, jump: true });
    this.#stopRays = addRayTarget(link, { raycast: (query) => this.#raycast(query) });
  }

  override onRemove(): void {
    this.#stopRays();
  }

  override describe(): SkeletalMeshDescription {
    return { model: this.#asset.id, radius: this.model.sphere.radius };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const due = this.#due;
    const { shown } = this;
    if (fresh || due.appearance) {
      const materials = this.#used.map(({ id }) => id);
      link.send({ ...this.#shadows, materials, shown } satisfies SkeletalMeshMessage);
    }
    if (due.motion) {
      this.writeMotion(link.heap.f64, this.#channels.motion.begin(MOTION.stride * 8) / 8);
      this.#channels.motion.commit(MOTION.stride * 8);
    }
    due.appearance = due.motion = false;
    if (!shown) due.jump = true;
    else if (due.pose) this.#writeFrames(link);
  }

  protected override onMove(): void {
    this.#change('motion');
  }

  protected override onShownChange(): void {
    this.#change('appearance');
  }

  protected onPoseChange(jumped: boolean): void {
    this.#due.jump ||= jumped;
    this.#change('pose');
  }

  #change(what: 'appearance' | 'motion' | 'pose'): void {
    this.#due[what] = true;
    this.markChanged();
  }

  #writeFrames({ heap }: ComponentLink): void {
    const frame = this.#frame;
    const previous = this.#channels.frames.begin(frame.byteLength * 2) / 4;
    heap.f32.set(frame, previous);
    this.pose.writeFrame(frame, 0);
    frame[FRAME_HEADER.reach] = reachOfFrame(this.model, frame, 0);
    if (this.#due.jump) heap.f32.set(frame, previous);
    heap.f32.set(frame, previous + frame.length);
    this.#channels.frames.commit(frame.byteLength * 2);
    this.#due.pose = this.#due.jump = false;
  }

  #raycast(query: RayQuery): void {
    if (!this.shown || !query.accepts(this)) return;
    const { model, materials } = this;
    const [x, y, z] = this.worldPose;
    // The published frame knows its reach. A pose that has changed since then is not known to fit in it.
    const reach = this.#due.pose ? Infinity : this.#frame[FRAME_HEADER.reach];
    if (!query.reachesSphere(x, y, z, reach * this.getWorldMatrix(matrix).getMaxScaleOnAxis())) return;
    raycastModel(query, { model, matrix, component: this, pose: this.pose, materials });
  }
}
