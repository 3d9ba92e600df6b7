import type { RecordRange } from '../../shared/handoff/transport.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import { POSE_HEADER } from '../../shared/skeletal/rig.js';
import {
  SKELETAL_MESH_CHANNELS,
  type SkeletalMeshDescription,
  type SkeletalMeshMessage,
} from '../../shared/skeletal/skeletal-mesh.js';
import { findModel } from '../assets/drawn-model.js';
import { RecordTexture } from '../backend/record-texture.js';
import { createCopyFactory } from '../copies/copy-factory.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { CopyPage, type CopySource, UNMIRRORED } from '../copies/copy-source.js';
import { MovingSpace } from '../copies/moving-space.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { PAINT_GLSL, paintUniforms } from '../paint/paint-uniforms.js';
import { RIG_GLSL } from './rig-glsl.js';
import { createRigGroups, type RigGroups } from './rig-groups.js';
import { RigPoser } from './rig-poser.js';

export const SKELETAL_MESH_FACTORY = /* @__PURE__ */ createCopyFactory({
  name: 'skinned',
  pose: RIG_GLSL,
  projects: true,
  fetch: /* glsl */ `${PAINT_GLSL}${RANDOM_GLSL}
uniform float tickBlend;
uniform int seed;

Copy fetchCopy(int index, inout Vertex vertex) {
  pose = NO_POSE;
  addFrame(0, 1.0 - tickBlend);
  addFrame(1, tickBlend);
  vertex.random = randomOf(uint(seed));
  applyPaint(vertex);
  return Copy(-anchor, vec4(0.0, 0.0, 0.0, 1.0), vec3(1.0), vec4(1.0));
}`,
});

/** No move, turn or scale, as a `POSE`. */
const IDENTITY = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

/** One character, drawn between the frames of two ticks. It is the only copy in a space that moves with it. */
export class SkeletalMeshProxy implements RenderProxy, CopySource {
  readonly pages = [new CopyPage(0)];
  readonly rig: RigGroups;
  readonly frames: RecordTexture;
  readonly windings: Uint8Array;
  private readonly space: MovingSpace;
  /** Round both frames. */
  private readonly sphere = new Float64Array(SPHERE.stride);
  private readonly uniforms;
  private renderer: CopyRenderer | undefined;
  /** Where the newer frame lies in the heap's floats, and the tick that wrote it. */
  private readonly latest = { frame: 0, tick: 0 };

  constructor(
    private readonly context: ProxyContext,
    { model, seed }: SkeletalMeshDescription,
  ) {
    this.rig = context.shared(createRigGroups, findModel(context, model));
    this.frames = new RecordTexture(context.renderer, 'vec4');
    this.windings = this.rig.createWindings();
    this.space = new MovingSpace(context);
    this.uniforms = { tickBlend: { value: 1 }, seed: { value: seed } };
    this.rig.model.origin.toArray(this.sphere);
    this.pages[0].count = 1;
  }

  message(style: SkeletalMeshMessage): void {
    const { context, uniforms, space, sphere } = this;
    this.pages[0].windings = style.shown ? UNMIRRORED : 0;
    this.renderer?.setStyle(style);
    this.renderer ??= new CopyRenderer(context, style, {
      source: this,
      poser: new RigPoser(context.heap, this, () => this.latest.frame),
      factory: SKELETAL_MESH_FACTORY,
      uniforms,
      groupUniforms: paintUniforms,
      space,
      sphere,
      // Its page is no larger than it is.
      heavy: false,
    });
  }

  records(range: Readonly<RecordRange>): void {
    if (range.channel === SKELETAL_MESH_CHANNELS.motion) this.space.receive(range);
    else this.receiveFrames(range);
  }

  update(frame: Readonly<Frame>): boolean {
    const { tickBlend } = this.uniforms;
    tickBlend.value = blendFor(frame, this.latest.tick);
    this.space.move(frame);
    this.renderer?.refresh();
    return this.space.isMoving || tickBlend.value < 1;
  }

  prepare(): void {
    this.renderer?.prepare();
  }

  readPose(_index: number, pose: Float64Array): boolean {
    pose.set(IDENTITY);
    return true;
  }

  dispose(): void {
    this.renderer?.dispose();
    this.space.removeFromParent();
    this.frames.dispose();
  }

  private receiveFrames({ pointer, bytes, tick }: Readonly<RecordRange>): void {
    const { latest } = this;
    const { heap } = this.context;
    const older = pointer / 4;
    latest.frame = older + bytes / 8;
    latest.tick = tick;
    this.frames.upload(heap, pointer, bytes);
    this.rig.addWindings(this.windings.fill(0), heap.f32, older, 2);
    const reach = Math.max(heap.f32[older + POSE_HEADER.reach], heap.f32[latest.frame + POSE_HEADER.reach]);
    this.sphere[SPHERE.radius] = reach;
    this.pages[0].bounds = 'stale';
  }
}
