import { Matrix4 } from 'three';
import { withDefaults } from '../../shared/check.js';
import { MOTION } from '../../shared/pose.js';
import { SKELETAL_MESH_PROXY } from '../../shared/skeletal/proxy-names.js';
import { originDistanceOf, POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import type { SkeletalMeshDescription, SkeletalMeshMessage } from '../../shared/skeletal/skeletal-mesh.js';
import type { AnimationLayer, LayerOptions } from '../animation/animation-layer.js';
import { Animator } from '../animation/animator.js';
import { ClipBlend } from '../animation/clip-blend.js';
import type { ClipEvent } from '../animation/clip-events.js';
import { reachOfFrame } from '../animation/frame-bounds.js';
import type { Playable, PlayOptions } from '../animation/playback.js';
import type { RootDelta, RootMotionOptions } from '../animation/root-motion.js';
import { SkeletonPose } from '../animation/skeleton-pose.js';
import { type Appearance, STYLE_DEFAULTS, type StyleOptions } from '../appearance/appearance.js';
import { AppearanceBinding } from '../appearance/appearance-binding.js';
import { withAppearance } from '../appearance/with-appearance.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { addRayTarget } from '../raycast/ray-targets.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { Socket } from './socket.js';

export interface SkeletalMeshOptions extends StyleOptions {
  /** Takes the travel of the root bone out of the clips, and moves the mesh by it. */
  rootMotion?: boolean | RootMotionOptions;
}

const matrix = new Matrix4();

/**
 * One animated character, posed exactly on the game thread. It rests until a clip is played.
 *
 * @example
 * const fox = world.add(new SkeletalMesh(model)).play('Walk');
 * fox.socket('b_Head_05').add(hat);
 * fox.crossFade('Run', 0.3);
 */
export class SkeletalMesh extends /* @__PURE__ */ withAppearance(PaintableComponent, 'skinned') {
  readonly proxy = SKELETAL_MESH_PROXY;
  readonly #animator = new Animator(this.model, this, (jumped) => this.#onPoseChange(jumped));
  readonly #pose = new SkeletonPose(this.model);
  readonly #sockets = new Map<number, Socket>();
  /** The frame that was last published. */
  readonly #frame = new Float32Array(rigOf(this.model).frameFloats);
  readonly #due = { appearance: true, motion: true, pose: true, jump: true };
  #rootMotion: boolean | RootMotionOptions = false;
  #isPoseStale = true;
  #binding!: AppearanceBinding;
  #channels!: { motion: SnapshotChannel; frames: SnapshotChannel };

  constructor(model: Model, options: SkeletalMeshOptions = {}) {
    super(model, withDefaults('SkeletalMesh', options, STYLE_DEFAULTS, ['material', 'rootMotion']));
    if (options.rootMotion !== undefined) this.rootMotion = options.rootMotion;
  }

  /** The nodes' matrices in the model's space, and their morph weights, as they are now. Do not write to them. */
  get pose(): SkeletonPose {
    if (this.#isPoseStale) this.#animator.sample(this.#pose).update();
    this.#isPoseStale = false;
    return this.#pose;
  }

  /** The name of the clip that was last played. Of a blend, the one with most weight. None at rest. */
  get clip(): string | undefined {
    return this.#animator.clip;
  }

  /** Seconds into that clip. */
  get time(): number {
    return this.#animator.time;
  }

  /** 0 pauses the clip. */
  get speed(): number {
    return this.#animator.speed;
  }

  set speed(speed: number) {
    this.#animator.speed = speed;
  }

  get loop(): boolean {
    return this.#animator.loop;
  }

  set loop(loop: boolean) {
    this.#animator.loop = loop;
  }

  /** Whether a clip that does not loop has reached its end. */
  get finished(): boolean {
    return this.#animator.finished;
  }

  /** Whether, and how, the travel of the root bone moves the mesh. */
  get rootMotion(): boolean | RootMotionOptions {
    return this.#rootMotion;
  }

  set rootMotion(options: boolean | RootMotionOptions) {
    if (options === this.#rootMotion) return;
    this.#animator.setRootMotion(options);
    this.#rootMotion = options;
  }

  /** The root motion of the last tick, in the model's space. It is reused. */
  get rootDelta(): RootDelta {
    return this.#animator.rootDelta;
  }

  /** From the lowest up. */
  get layers(): readonly AnimationLayer[] {
    return this.#animator.layers;
  }

  /** Starts a blend, or a clip that is given by its name or its index. */
  play(clip: Playable = 0, options?: PlayOptions): this {
    this.#animator.play(clip, options);
    return this;
  }

  /** Fades to a clip. The present one plays on, with any `speed` or `loop` that is given, so this can be called every tick. */
  crossFade(clip: Playable, seconds = 0.25, options?: Omit<PlayOptions, 'fade'>): this {
    this.#animator.crossFade(clip, seconds, options);
    return this;
  }

  /** Returns to the rest pose. */
  stop(fade = 0): this {
    this.#animator.stop(fade);
    return this;
  }

  /** Jumps to a time in the clip. It wraps round in one that loops. */
  seek(seconds: number): this {
    this.#animator.seek(seconds);
    return this;
  }

  /** Calls `callback` with the clip's name whenever one that does not loop ends. Returns a function that stops it. */
  onFinish(callback: (clip: string) => void): () => void {
    return this.#animator.onFinish(callback);
  }

  /** Calls `callback` whenever `clip` passes one of the times, on the mesh or a layer. Returns a function that stops it. */
  onTime(clip: string | number, seconds: number | readonly number[], callback: (event: ClipEvent) => void): () => void {
    return this.#animator.onTime(clip, seconds, callback);
  }

  /** Clips with a value each, to play as one and mix by the blend's `value`. */
  createBlend(clips: Readonly<Record<string, number>>): ClipBlend {
    return new ClipBlend(this.#animator, clips);
  }

  /** Adds a layer over all that there are. It changes nothing until it plays. */
  addLayer(options: LayerOptions = {}): AnimationLayer {
    return this.#animator.addLayer(options);
  }

  /** The layer that was added with this `name`. */
  layer(name: string): AnimationLayer {
    return this.#animator.layer(name);
  }

  removeLayer(layer: AnimationLayer | string): this {
    this.#animator.removeLayer(layer);
    return this;
  }

  /** The child that follows a bone, or any other node. */
  socket(bone: string): Socket {
    const node = this.model.nodeIndex(bone);
    const socket = this.#sockets.get(node) ?? new Socket(this, node);
    this.#sockets.set(node, socket);
    socket.follow(false);
    if (socket.parent !== this) this.add(socket);
    return socket;
  }

  override onAdd(link: ComponentLink): void {
    this.#binding = new AppearanceBinding(link, this.appearance);
    const owner = `a SkeletalMesh of "${this.model.name}"`;
    this.#channels = { motion: link.openChannel(owner), frames: link.openChannel(owner) };
    this.#channels.motion.resize(MOTION.stride * 8);
    this.#channels.frames.resize(this.#frame.byteLength * 2);
    Object.assign(this.#due, { motion: true, pose: true, jump: true });
    this.#animator.resume();
    addRayTarget(link, { raycast: (query) => this.#raycast(query) });
  }

  /** @internal */
  override describe(): SkeletalMeshDescription {
    return { model: this.#binding.description.model, seed: this.seed };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const due = this.#due;
    const { shown } = this;
    if (fresh || due.appearance) link.send({ ...this.#binding.description, shown } satisfies SkeletalMeshMessage);
    this.#binding.markPublished();
    if (due.motion) {
      this.writeMotion(link.heap.f64, this.#channels.motion.begin(MOTION.stride * 8) / 8);
      this.#channels.motion.commit(MOTION.stride * 8);
    }
    due.appearance = due.motion = false;
    if (!shown) due.jump = true;
    else if (due.pose) this.#writeFrames(link);
  }

  /** @internal */
  protected override get paintedPose(): SkeletonPose {
    return this.pose;
  }

  /** @internal */
  protected override showPaint(paint: PaintLayer | undefined): void {
    this.setAppearance({ ...this.appearance, paint });
  }

  protected override onMove(): void {
    this.#change('motion');
  }

  protected override onShownChange(): void {
    this.#change('appearance');
  }

  /** @internal */
  override onAppearanceChange(appearance: Appearance): void {
    this.#binding = this.#binding.replace(appearance);
    this.#change('appearance');
  }

  #onPoseChange(jumped: boolean): void {
    this.#isPoseStale = true;
    this.#due.jump ||= jumped;
    this.#change('pose');
    if (this.#sockets.size > 0) for (const socket of this.#sockets.values()) socket.follow(jumped);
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
    frame[POSE_HEADER.reach] = reachOfFrame(this.model, frame, 0);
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
    const reach = this.#due.pose ? Infinity : this.#frame[POSE_HEADER.reach] + originDistanceOf(this.model);
    if (!query.reachesSphere(x, y, z, reach * this.getWorldMatrix(matrix).getMaxScaleOnAxis())) return;
    raycastModel(query, { model, matrix, component: this, pose: this.pose, materials });
  }
}
