import { Matrix4 } from 'three';
import type { ModelPose } from '../../shared/assets/pose-vertices.js';
import { MOTION } from '../../shared/pose.js';
import { SKELETAL_MESH_PROXY } from '../../shared/skeletal/proxy-names.js';
import { FRAME_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import type { SkeletalMeshDescription, SkeletalMeshMessage } from '../../shared/skeletal/skeletal-mesh.js';
import { reachOfFrame } from '../animation/frame-bounds.js';
import type { BatchStyle, VertexColors } from '../appearance/batch-style.js';
import { type ModelResource, useModel } from '../assets/model-resource.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import type { MaterialResource } from '../materials/material-resource.js';
import { useMaterial } from '../materials/use.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { addRayTarget } from '../raycast/ray-targets.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { AnimatedComponent } from './animated-component.js';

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
  #used: MaterialResource[] = [];
  #paint: ReturnType<VertexColors['use']> | undefined;
  #asset!: ModelResource;
  #channels!: { motion: SnapshotChannel; frames: SnapshotChannel };
  #stopRays!: () => void;
  /** The frame that was last published. */
  readonly #frame = new Float32Array(rigOf(this.model).frameFloats);
  readonly #due = { appearance: true, motion: true, pose: true, jump: true };

  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    this.#asset = useModel(link, this.model);
    this.#used = this.materials.map((material) => useMaterial(link, material));
    this.#paint = this.style.paint?.use(link);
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

  /** @internal */
  override describe(): SkeletalMeshDescription {
    return { model: this.#asset.id, radius: this.model.sphere.radius, seed: this.seed };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const due = this.#due;
    const { shown } = this;
    if (fresh || due.appearance) {
      const materials = this.#used.map(({ id }) => id);
      const { castShadow, receiveShadow, boundsMargin } = this.style;
      const paint = this.#paint?.id ?? -1;
      link.send({ materials, castShadow, receiveShadow, boundsMargin, shown, paint } satisfies SkeletalMeshMessage);
    }
    if (due.motion) {
      this.writeMotion(link.heap.f64, this.#channels.motion.begin(MOTION.stride * 8) / 8);
      this.#channels.motion.commit(MOTION.stride * 8);
    }
    due.appearance = due.motion = false;
    if (!shown) due.jump = true;
    else if (due.pose) this.#writeFrames(link);
  }

  /** @internal */
  protected override get factory(): string {
    return 'skinned';
  }

  /** @internal */
  protected override get paintedPose(): ModelPose {
    return this.pose;
  }

  /** @internal */
  protected restyle({ materials, paint }: BatchStyle): void {
    const { link } = this;
    if (!link) return;
    const oldPaint = this.#paint;
    const used: MaterialResource[] = [];
    try {
      for (const material of materials) used.push(useMaterial(link, material));
      this.#paint = paint?.use(link);
    } catch (error) {
      for (const taken of used) link.release(taken);
      throw error;
    }
    for (const old of this.#used) link.release(old);
    this.#used = used;
    if (oldPaint) link.release(oldPaint);
    this.#change('appearance');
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
