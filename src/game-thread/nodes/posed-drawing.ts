import type { HeapViews } from '../../shared/heap-views.js';
import { originDistanceOf, POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import { POSED_MESH } from '../../shared/skeletal/skeletal-mesh.js';
import { reachOfFrame } from '../animation/frame-bounds.js';
import { FrameWriter } from '../animation/frame-writer.js';
import { writeFrame } from '../animation/write-frame.js';
import type { Appearance } from '../appearance/appearance.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Rgba } from '../values/color.js';
import type { MeshNodes } from './mesh-nodes.js';
import type { PartOverrides } from './part-overrides.js';
import { PosedBatch, type PosedCopy, type PosedEntry } from './posed-batch.js';
import { PosedStyle } from './posed-style.js';

export interface PosedMesh {
  readonly shown: boolean;
  readonly color: Rgba;
  readonly seed: number;
  readonly appearance: Appearance;
  writeMotion(values: Float64Array, offset: number): void;
}

/** Draws one mesh in its pose, from when it is made until the mesh leaves its world. */
export class PosedDrawing implements PosedCopy {
  /** While `true` it is not drawn, though its batch gets ready. */
  isHeldBack = false;
  private entry!: PosedEntry;
  private readonly model: Model;
  /** The frame that was last published. */
  private readonly frame: Float32Array;
  /** None for a static mesh, whose nodes seldom move, or for a model that the kernel cannot take. */
  private readonly writer: FrameWriter | undefined;
  private readonly originDistance: number;
  private mayMirror = false;
  private isPoseDue = true;
  private hasJumped = true;
  /** Whether it has just been shown, and so must not glide from where it was hidden. */
  private hasAppeared = false;

  constructor(
    private readonly link: ComponentLink,
    private readonly mesh: PosedMesh,
    private readonly nodes: MeshNodes,
    parts = nodes.parts,
  ) {
    const { appearance } = mesh;
    this.model = appearance.model.whole;
    this.frame = new Float32Array(rigOf(this.model).frameFloats);
    this.writer = nodes.host.animate && FrameWriter.of(this.model);
    this.originDistance = originDistanceOf(this.model);
    this.restyle(appearance, parts);
    link.defer(() => this.batch.remove(this.entry));
  }

  get batch(): PosedBatch {
    return this.entry.batch;
  }

  get isShown(): boolean {
    return this.mesh.shown && !this.isHeldBack;
  }

  /** Goes to the batch of another style. If it throws, nothing has changed. */
  restyle(appearance: Appearance, parts: PartOverrides): void {
    const { link } = this;
    const left: PosedEntry | undefined = this.entry;
    const style = new PosedStyle(appearance, parts, this.nodes.host.factory);
    if (style.key === left?.batch.style.key) return;
    const drawn = left?.batch.binding.published;
    const create = () => new PosedBatch(style, drawn && style.formerOf(left.batch.style, drawn));
    this.entry = link.use(style.key, create).add(this);
    if (!left) return;
    left.batch.remove(left);
    link.release(left.batch);
  }

  /** Notes a move, or a change of colour. */
  refresh(): void {
    if (this.isShown) this.entry.batch.refresh(this.entry);
  }

  markShownChanged(): void {
    this.hasJumped = this.hasAppeared = true;
    this.entry.batch.refresh(this.entry);
  }

  markPoseChanged(jumped: boolean): void {
    this.isPoseDue = true;
    this.hasJumped ||= jumped;
    this.refresh();
  }

  write({ f32, f64 }: HeapViews, pointer: number, frameCount: 1 | 2): void {
    const { mesh, frame } = this;
    const record = pointer / 8;
    const first = (record + POSED_MESH.stride) * 2;
    const mirrored = this.mayMirror;
    const keepsFormer = frameCount === 2 && !this.hasJumped;
    if (keepsFormer) f32.set(frame, first);
    if (this.isPoseDue) this.takePose();
    for (let index = Number(keepsFormer); index < frameCount; index++) f32.set(frame, first + index * frame.length);
    if (this.hasAppeared) mesh.writeMotion(f64, record + POSED_MESH.motion);
    this.hasJumped = this.hasAppeared = false;
    mesh.writeMotion(f64, record + POSED_MESH.motion);
    const { color } = mesh;
    for (let channel = 0; channel < 4; channel++) f64[record + POSED_MESH.color + channel] = color[channel];
    f64[record + POSED_MESH.seed] = mesh.seed;
    f64[record + POSED_MESH.mayMirror] = Number(mirrored || this.mayMirror);
  }

  private takePose(): void {
    const { model, frame, nodes, writer } = this;
    if (writer) {
      this.mayMirror = writer.write(nodes.readValues(writer.scratch), frame);
    } else {
      const { pose } = nodes;
      writeFrame(model, pose, frame, 0);
      frame[POSE_HEADER.reach] = reachOfFrame(model, frame, 0);
      this.mayMirror = pose.mayMirror;
    }
    nodes.reach = frame[POSE_HEADER.reach] + this.originDistance;
    this.isPoseDue = false;
  }
}
