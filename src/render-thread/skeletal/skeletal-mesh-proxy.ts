import { Group, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { MOTION } from '../../shared/pose.js';
import { POSE_HEADER } from '../../shared/skeletal/rig.js';
import {
  SKELETAL_MESH_CHANNELS,
  type SkeletalMeshDescription,
  type SkeletalMeshMessage,
} from '../../shared/skeletal/skeletal-mesh.js';
import { type DrawnModel, findModel } from '../assets/drawn-model.js';
import { RecordTexture } from '../backend/record-texture.js';
import { ViewVolume } from '../copies/view-volume.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import type { PaintProxy } from '../paint/paint-proxy.js';
import { PAINT_GLSL } from '../paint/paint-uniforms.js';
import { applyMotion } from '../scene/motion.js';
import { CharacterLevel } from './character-level.js';
import { POSE_GLSL } from './pose-glsl.js';

export const SKELETAL_MESH_FACTORY: VertexFactory = {
  name: 'skinned',
  vertex: /* glsl */ `${POSE_GLSL}${PAINT_GLSL}${RANDOM_GLSL}
uniform float tickBlend;
uniform int seed;

void fetchVertex(inout Vertex vertex) {
  Pose pose = NO_POSE;
  addFrame(pose, 0, 1.0 - tickBlend);
  addFrame(pose, 1, tickBlend);
  applyPose(vertex, pose);
  finishVertex(vertex);
  vertex.random = randomOf(uint(seed));
  applyPaint(vertex, gl_InstanceID);
}`,
};

const view = new ViewVolume();

/** One character, drawn between the poses of two ticks. */
export class SkeletalMeshProxy implements RenderProxy {
  readonly prepare: (() => void) | undefined;
  private readonly model: DrawnModel;
  private readonly group = new Group();
  private readonly frames: RecordTexture;
  private readonly bounds = new Sphere();
  private readonly motion = new Float64Array(MOTION.stride);
  private readonly tickBlend = { value: 1 };
  /** The tick that wrote each channel. */
  private readonly ticks = [0, 0];
  private readonly seed = { value: 0 };
  private reach = 0;
  private boundsMargin = 0;
  private levels: CharacterLevel[] | undefined;

  constructor(
    private readonly context: ProxyContext,
    { model, radius, seed }: SkeletalMeshDescription,
  ) {
    this.model = findModel(context, model);
    this.seed.value = seed;
    this.frames = new RecordTexture(context.renderer, 'vec4');
    this.group.matrixAutoUpdate = false;
    context.root.add(this.group);
    if (this.model.data.lods.length > 1) this.prepare = () => this.chooseLevel(radius);
  }

  message(appearance: SkeletalMeshMessage): void {
    const { context, model, frames, bounds, tickBlend, seed } = this;
    this.group.visible = appearance.shown;
    this.boundsMargin = appearance.boundsMargin;
    for (const level of this.levels ?? []) level.setAppearance(appearance);
    this.levels ??= model.data.lods.map((_, lod) => {
      const options = {
        model,
        lod,
        frames,
        bounds,
        appearance,
        factory: SKELETAL_MESH_FACTORY,
        uniforms: { tickBlend, seed },
      };
      const level = new CharacterLevel(context, options);
      this.group.add(level.group);
      return level;
    });
    for (const level of this.levels) level.setPaint(context.find<PaintProxy>(appearance.paint ?? -1));
  }

  records({ channel, pointer, bytes, tick }: Readonly<RecordRange>): void {
    const { heap } = this.context;
    this.ticks[channel] = tick;
    if (channel === SKELETAL_MESH_CHANNELS.motion) {
      for (let index = 0; index < MOTION.stride; index++) this.motion[index] = heap.f64[pointer / 8 + index];
      return;
    }
    this.frames.upload(heap, pointer, bytes);
    const reach = pointer / 4 + POSE_HEADER.reach;
    this.reach = Math.max(heap.f32[reach], heap.f32[reach + bytes / 8]);
  }

  update(frame: Readonly<Frame>): boolean {
    const motionBlend = blendFor(frame, this.ticks[SKELETAL_MESH_CHANNELS.motion]);
    this.tickBlend.value = blendFor(frame, this.ticks[SKELETAL_MESH_CHANNELS.frames]);
    applyMotion(this.group, this.motion, 0, motionBlend);
    this.group.updateMatrix();
    this.bounds.radius = this.reach + this.boundsMargin / (this.group.matrix.getMaxScaleOnAxis() || 1);
    return motionBlend < 1 || this.tickBlend.value < 1;
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const level of this.levels ?? []) level.dispose();
    this.frames.dispose();
  }

  private chooseLevel(radius: number): void {
    const { levels = [], group, context } = this;
    const { lods } = this.model.data;
    const { x, y, z } = group.position;
    view.look(context.camera, context.root);
    const chosen = view.chooseLod(lods, view.distanceTo(x, y, z), radius * group.matrix.getMaxScaleOnAxis());
    for (let lod = 0; lod < levels.length; lod++) levels[lod].group.visible = lod === chosen;
  }
}
