import { checkNumber, NOT_NEGATIVE, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import { unknownName } from '../assets/unknown-name.js';
import type { SceneComponent } from '../scene/scene-component.js';
import { AnimationLayer, type LayerOptions, type LayerOwner } from './animation-layer.js';
import { ClipSampler } from './clip-sampler.js';
import type { ValueSet } from './mix-values.js';
import type { NodePose } from './node-pose.js';
import { Playback } from './playback.js';
import { RootDelta, RootMotion, type RootMotionOptions } from './root-motion.js';

/** Plays a model's clips, with layers over them. It takes part in its mesh's ticks only while one of them is running. */
export class Animator extends Playback implements LayerOwner {
  /** From the lowest up. */
  layers: readonly AnimationLayer[] = [];
  root: RootMotion | undefined;
  /** The root motion of the last tick. */
  readonly rootDelta = new RootDelta();
  /** @internal */
  protected readonly owner = this;
  /** @internal `whole`, or one that leaves out what a layer covers. */
  protected sampler: ClipSampler;
  private readonly whole: ClipSampler;
  private covered: ValueSet | undefined;
  private readonly calls: (() => void)[] = [];
  private stopTicking: (() => void) | undefined;
  private scale = 1;

  /** `onPoseChange` is told whether the pose jumped, and so must not be interpolated. */
  constructor(
    readonly model: Model,
    private readonly mesh: SceneComponent,
    private readonly onPoseChange: (jumped: boolean) => void,
  ) {
    super();
    this.sampler = this.whole = ClipSampler.of(model);
  }

  /** Multiplies the time of every clip, layer and fade. */
  get timeScale(): number {
    return this.scale;
  }

  set timeScale(scale: number) {
    this.scale = checkNumber('timeScale', scale, NOT_NEGATIVE);
    if (scale > 0 && !this.stopTicking) this.wake();
  }

  addLayer(options: LayerOptions): AnimationLayer {
    const layer = new AnimationLayer(this, options);
    if (layer.name !== undefined && this.layers.some(({ name }) => name === layer.name)) {
      throw new TwinloopError('INVALID_ARGUMENT', `this mesh has a layer ${show(layer.name)}. Get it with layer().`);
    }
    if (this.root) layer.sampler.include(this.root.node);
    this.layers = [...this.layers, layer];
    return layer;
  }

  layer(name: string): AnimationLayer {
    const layer = this.layers.find((each) => each.name === name);
    if (layer && name !== undefined) return layer;
    throw unknownName(
      'this mesh',
      'layer',
      name,
      this.layers.map((each) => each.name ?? ''),
    );
  }

  removeLayer(layer: AnimationLayer | string): void {
    const removed = layer instanceof AnimationLayer ? layer : this.layer(layer);
    this.layers = this.layers.filter((each) => each !== removed);
    this.markChanged(false);
  }

  setRootMotion(options: boolean | RootMotionOptions): void {
    this.root = options === false ? undefined : new RootMotion(this.model, options === true ? {} : options);
    if (this.root)
      for (const { sampler } of [{ sampler: this.sampler }, ...this.layers]) sampler.include(this.root.node);
    this.rootDelta.clear();
    this.markChanged(true);
  }

  markChanged(jumped: boolean): void {
    if (!this.stopTicking) this.wake();
    this.onPoseChange(jumped);
  }

  /** Call it when the mesh enters a world. */
  resume(): void {
    this.wake();
  }

  /** Writes each node's pose in its parent's space to `target`, which is yet to be updated. */
  sample<Pose extends NodePose>(target: Pose): Pose {
    const { layers } = this;
    let covered: ValueSet | undefined;
    for (let index = 0; index < layers.length; index++) covered ??= layers[index].covered;
    if (covered !== this.covered) {
      this.covered = covered;
      this.sampler = covered ? this.whole.without(covered) : this.whole;
      if (this.root) this.sampler.include(this.root.node);
    }
    this.evaluate(target.values, this.sampler.rest);
    for (let index = 0; index < layers.length; index++) layers[index].apply(target.values);
    return target;
  }

  /** @internal */
  protected applyClip(pose: Float64Array, clip: ModelClip, time: number): void {
    this.sampler.write(pose, clip, time);
    this.root?.pin(clip, pose);
  }

  private wake(): void {
    this.stopTicking = this.mesh.link?.on('simulate', (dt) => this.tick(dt * this.scale));
  }

  private sleep(): void {
    this.stopTicking?.();
    this.stopTicking = undefined;
  }

  private tick(dt: number): void {
    if (dt === 0) {
      this.rootDelta.clear();
      this.sleep();
      return;
    }
    const { layers, calls } = this;
    let changed = this.advance(dt);
    let isRunning = changed;
    this.collect(calls, 1, undefined);
    for (let index = 0; index < layers.length; index++) {
      const layer = layers[index];
      const moved = layer.advance(dt);
      isRunning ||= moved;
      changed ||= moved && layer.weight > 0;
      layer.collect(calls, layer.weight, this.events);
    }
    if (this.root) this.travel(this.root);
    if (changed) this.onPoseChange(false);
    if (!isRunning) this.sleep();
    if (calls.length > 0) callAll(calls.splice(0));
  }

  private travel(root: RootMotion): void {
    const { layers, mesh } = this;
    const delta = this.rootDelta.clear();
    let left = 1;
    for (let index = layers.length - 1; index >= 0; index--) {
      const layer = layers[index];
      const weight = layer.additive ? 0 : left * layer.weight * (layer.sampler.mask?.[root.node] ?? 1);
      if (weight > 0) left += layer.addTravel(root, weight, delta) - weight;
    }
    this.addTravel(root, left, delta);
    if (root.settings.apply) delta.move(mesh);
  }
}

/** Listeners run once all has moved, so they see this tick's pose and may change anything. One that throws stops no other. */
function callAll(calls: (() => void)[]): void {
  const thrown: unknown[] = [];
  for (const call of calls) {
    try {
      call();
    } catch (error) {
      thrown.push(error);
    }
  }
  if (thrown.length > 0) throw thrown[0];
}
