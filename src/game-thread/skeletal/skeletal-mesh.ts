import { withDefaults } from '../../shared/check.js';
import type { AnimationLayer, LayerOptions } from '../animation/animation-layer.js';
import { Animator } from '../animation/animator.js';
import { ClipBlend } from '../animation/clip-blend.js';
import type { ClipEvent } from '../animation/clip-events.js';
import type { Playable, PlayOptions } from '../animation/playback.js';
import type { RootDelta, RootMotionOptions } from '../animation/root-motion.js';
import { SkeletonPose } from '../animation/skeleton-pose.js';
import { type Appearance, STYLE_DEFAULTS, type StyleOptions } from '../appearance/appearance.js';
import { withAppearance } from '../appearance/with-appearance.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import { ClipVisibility } from '../nodes/clip-visibility.js';
import type { MeshNode } from '../nodes/mesh-node.js';
import { MeshNodes } from '../nodes/mesh-nodes.js';
import type { MorphInfluences } from '../nodes/morph-influences.js';
import { childrenToTraverse, findInMesh, MESH } from '../nodes/node-tree.js';
import { PosedDrawing } from '../nodes/posed-drawing.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import { addRayTarget } from '../raycast/ray-targets.js';
import type { SceneComponent } from '../scene/scene-component.js';
import { type ColorLike, type Rgba, toRgba } from '../values/color.js';

export interface SkeletalMeshOptions extends StyleOptions {
  /** Multiplies the colour of every material. */
  color?: ColorLike;
  visible?: boolean;
  /** Takes the travel of the root bone out of the clips, and moves the mesh by it. */
  rootMotion?: boolean | RootMotionOptions;
}

/**
 * One animated character, posed exactly on the game thread. It rests until a clip is played.
 *
 * @example
 * const fox = world.add(new SkeletalMesh(model)).play('Walk');
 * fox.node('b_Head_05').add(hat);
 * fox.crossFade('Run', 0.3);
 */
export class SkeletalMesh extends /* @__PURE__ */ withAppearance(PaintableComponent, 'skinned') {
  readonly proxy = undefined;
  /** @internal */
  readonly nodeState: MeshNodes<SkeletonPose> = new MeshNodes(this, new SkeletonPose(this.model), {
    factory: 'skinned',
    animate: (pose) => this.#animator.sample(pose),
    visibility: ClipVisibility.of(this.model, (pose) => this.#animator.sample(pose)),
    onPoseChange: (jumped) => this.#drawing?.markPoseChanged(jumped),
    onPartsChange: (parts) => this.#drawing?.restyle(this.appearance, parts),
  });
  readonly #animator = new Animator(this.model, this, (jumped) => this.nodeState.onClipChange(jumped));
  #color: Rgba;
  #rootMotion: boolean | RootMotionOptions = false;
  #drawing: PosedDrawing | undefined;

  constructor(model: Model, options: SkeletalMeshOptions = {}) {
    const defaults = { ...STYLE_DEFAULTS, color: 0xffffff, visible: true, rootMotion: false };
    const settings = withDefaults('SkeletalMesh', options, defaults, ['material']);
    super(model, settings);
    this.#color = toRgba('color', settings.color);
    this.visible = settings.visible;
    this.rootMotion = settings.rootMotion;
  }

  /** Multiplies the colour of every material. It reads as linear RGBA. Meshes of any colours share their draws. */
  get color(): Rgba {
    return this.#color;
  }

  set color(color: ColorLike) {
    this.#color = toRgba('color', color);
    this.#drawing?.refresh();
  }

  /** The nodes' matrices in the model's space, and their morph weights, as they are now. Do not write to them. */
  get pose(): SkeletonPose {
    return this.nodeState.pose;
  }

  /** The morph weights of all its nodes, by name. One that is set holds against the clips, until it is deleted. */
  get morphTargetInfluences(): MorphInfluences {
    return this.nodeState.morphTargetInfluences;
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

  /** Multiplies the time of all its clips, layers and fades, whatever it plays later. 0 freezes it, for hit-stop. */
  get timeScale(): number {
    return this.#animator.timeScale;
  }

  set timeScale(scale: number) {
    this.#animator.timeScale = scale;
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

  /** A bone or any other node, to hide, move, turn, give a material, or add children to. */
  node(name: string | number): MeshNode {
    return this.nodeState.node(name);
  }

  /** The same as `node`. */
  socket(bone: string): MeshNode {
    return this.node(bone);
  }

  /** It finds the nodes of its file too, as `node` does. */
  override getObjectByName(name: string): SceneComponent | undefined {
    return findInMesh(this, name);
  }

  /** @internal */
  override get traversedChildren(): SceneComponent[] {
    return childrenToTraverse(this, this, MESH);
  }

  override onAdd(link: ComponentLink): void {
    this.#drawing = new PosedDrawing(link, this, this.nodeState);
    this.#animator.resume();
    addRayTarget(link, this.nodeState);
    this.nodeState.setInWorld(true);
  }

  override onRemove(): void {
    this.#drawing = undefined;
    this.nodeState.setInWorld(false);
  }

  /** @internal None while it is as its model has it. */
  get changedNodes(): MeshNodes | undefined {
    return this.nodeState.isChanged ? this.nodeState : undefined;
  }

  /** @internal */
  override writeMotion(values: Float64Array, offset: number): void {
    super.writeMotion(values, offset);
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
    this.#drawing?.refresh();
    this.nodeState.onMeshMove();
  }

  protected override onShownChange(): void {
    this.#drawing?.markShownChanged();
  }

  /** @internal */
  override onAppearanceChange(appearance: Appearance): void {
    this.#drawing?.restyle(appearance, this.nodeState.parts);
  }
}
