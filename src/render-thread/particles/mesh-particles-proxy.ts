import { DataUtils, Vector3 } from 'three';
import { determinantAt } from '../../shared/meshes/model-parts.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import { EMITTER_INDEX_MASK, POINT } from '../../shared/particles/emitter-batch.js';
import { MESH_PARTICLE, type MeshParticlesDescription } from '../../shared/particles/mesh-particles.js';
import { POSE } from '../../shared/pose.js';
import { findModel } from '../assets/drawn-model.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { BOTH_WINDINGS, CopyPage, type CopySource, MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import { blendPackedRotation } from '../copies/packed-rotation.js';
import { createPartGroups } from '../copies/part-groups.js';
import { RigidFactories } from '../copies/rigid-factories.js';
import type { Frame, ProxyContext } from '../core/proxy.js';
import { BatchProxy } from './batch-proxy.js';
import { FRAME_FLOATS } from './emitter-frames.js';
import { pointGlsl } from './point-glsl.js';
import type { RecordSource } from './record-source.js';

const factoriesFor = (source?: RecordSource) =>
  new RigidFactories({
    name: 'mesh',
    framed: true,
    fetch: /* glsl */ `${pointGlsl(source?.glsl)}
mat3 copyFrame;

vec4 fetchQuaternion(int record, int word) {
  uvec2 words = fetchWords(record, word);
  return vec4(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y));
}

vec4 fetchHalves(int record, int word) {
  uvec2 words = fetchWords(record, word);
  return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

Copy fetchCopy(int record, inout Vertex vertex) {
  Point point = fetchPoint(record);
  vec4 to = fetchQuaternion(record, ${MESH_PARTICLE.orientation});
  vec4 from = fetchQuaternion(record, ${MESH_PARTICLE.previousOrientation});
  vec4 turn = normalize(mix(dot(from, to) < 0.0 ? -from : from, to, blend) + vec4(0, 0, 0, 1e-9));
  vec4 scale = fetchHalves(record, ${MESH_PARTICLE.scale});
  // The size has the frame's scale in it already.
  copyFrame = mat3(point.frame.matrix) / max(point.frame.scale, 1e-18);
  vertex.dynamic = fetchHalves(record, ${MESH_PARTICLE.dynamic});
  vertex.random = scale.w;
  return Copy(point.position, turn, scale.xyz * point.size, point.color);
}`,
  });

export const MESH_PARTICLE_FACTORIES = /* @__PURE__ */ factoriesFor();

/** Where in a frame's floats its factor of sizes lies, which is 0 if it is hidden, and where its rows start. */
const FRAME_SIZE = 3;
const FRAME_ROWS = 4;
const HALF_SIGN = 0x8000;

const floats = new Float32Array(4);
const floatBits = new Uint32Array(floats.buffer);

/** The particles of a batch as copies of a model. They are one page, with the bounds of the batch. */
export class MeshParticlesProxy extends BatchProxy implements CopySource {
  readonly pages = [new CopyPage(0)];
  private readonly renderer: CopyRenderer;
  /** Of the particles' own scales. */
  protected scaleWindings = UNMIRRORED;

  constructor(
    context: ProxyContext,
    private readonly description: MeshParticlesDescription,
    source?: RecordSource,
  ) {
    super(context, description.recordWords, source);
    const anchor = { value: new Vector3() };
    const poser = context.shared(createPartGroups, findModel(context, description.model));
    this.renderer = new CopyRenderer(context, description, {
      source: this,
      poser,
      factory: (source ? factoriesFor(source) : MESH_PARTICLE_FACTORIES).forModel(poser),
      // The renderer keeps the anchor, and `POINT_GLSL` reads it under a name of its own.
      uniforms: { ...this.uniforms, anchor, gridOrigin: anchor },
    });
  }

  override update(frame: Readonly<Frame>): boolean {
    const moving = super.update(frame);
    this.placePages();
    this.renderer.refresh();
    return moving;
  }

  override prepare(): void {
    this.renderer.prepare();
  }

  /** In its emitter's frame, at the moment that is drawn. */
  readPose(index: number, pose: Float64Array): boolean {
    const { f32, u32 } = this.context.heap;
    const record = this.recordOf(index);
    const blend = this.uniforms.blend.value;
    const moved = record + POINT.displacement;
    floatBits[0] = u32[moved] << 16;
    floatBits[1] = u32[moved] & ~0xffff;
    floatBits[2] = u32[moved + 1] & ~0xffff;
    floatBits[3] = u32[record + POINT.sizeAndEmitter] & ~EMITTER_INDEX_MASK;
    const size = Math.max(floats[3], 0);
    for (let axis = 0; axis < 3; axis++) {
      const half = (u32[record + MESH_PARTICLE.scale + (axis >> 1)] >>> (16 * (axis & 1))) & 0xffff;
      pose[POSE.position + axis] = f32[record + POINT.position + axis] - floats[axis] * (1 - blend);
      pose[POSE.scale + axis] = DataUtils.fromHalfFloat(half) * size;
    }
    blendPackedRotation(
      u32,
      record + MESH_PARTICLE.previousOrientation,
      record + MESH_PARTICLE.orientation,
      blend,
      pose,
    );
    return this.frames.values[this.frameOf(index) + FRAME_SIZE] > 0;
  }

  leaveFrame(index: number, sphere: Float64Array, at: number): boolean {
    const { values } = this.frames;
    const frame = this.frameOf(index);
    const x = sphere[at + SPHERE.x];
    const y = sphere[at + SPHERE.y];
    const z = sphere[at + SPHERE.z];
    let stretchSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const row = frame + FRAME_ROWS + axis * 4;
      const column = frame + FRAME_ROWS + axis;
      const offset = values[row] * x + values[row + 1] * y + values[row + 2] * z + values[row + 3];
      sphere[at + SPHERE.x + axis] = values[frame + axis] + offset;
      stretchSquared = Math.max(
        stretchSquared,
        values[column] ** 2 + values[column + 4] ** 2 + values[column + 8] ** 2,
      );
    }
    sphere[at + SPHERE.radius] *= Math.sqrt(stretchSquared);
    return determinantAt(values, frame + FRAME_ROWS) < 0;
  }

  beforeDraw(): void {
    this.upload();
  }

  override dispose(): void {
    this.renderer.dispose();
    super.dispose();
  }

  protected setCount(count: number): void {
    this.pages[0].count = count;
    if (!this.description.mayMirror) return;
    const { u32 } = this.context.heap;
    let windings = 0;
    for (let index = 0; index < count; index++) {
      const scale = this.recordOf(index) + MESH_PARTICLE.scale;
      windings |= (u32[scale] ^ (u32[scale] >>> 16) ^ u32[scale + 1]) & HALF_SIGN ? MIRRORED : UNMIRRORED;
    }
    this.scaleWindings = windings;
  }

  protected placePages(): void {
    const [page] = this.pages;
    const { center, radius } = this.bounds.all;
    page.windings = page.count > 0 ? this.findWindings() : 0;
    page.bounds = Number.isFinite(radius) && !this.isFirstTick ? 'measured' : 'unknown';
    page.centre.copy(center);
    page.spread = page.reach = radius;
  }

  /** Of an emitter's frame. */
  protected determinantOf(emitter: number): number {
    return determinantAt(this.frames.values, emitter * FRAME_FLOATS + FRAME_ROWS);
  }

  /** Joins the windings of the scales and of the emitters' frames. */
  private findWindings(): number {
    const { scaleWindings, bounds } = this;
    let frameWindings = 0;
    for (let emitter = 0; emitter < bounds.count; emitter++) {
      const determinant = this.determinantOf(emitter);
      if (determinant !== 0) frameWindings |= determinant < 0 ? MIRRORED : UNMIRRORED;
    }
    if (frameWindings === 0) return 0;
    if (frameWindings === BOTH_WINDINGS || scaleWindings === BOTH_WINDINGS) return BOTH_WINDINGS;
    return frameWindings === scaleWindings ? UNMIRRORED : MIRRORED;
  }

  private recordOf(index: number): number {
    return this.latest.pointer / 4 + index * this.description.recordWords;
  }

  private frameOf(index: number): number {
    return (this.context.heap.u32[this.recordOf(index) + POINT.sizeAndEmitter] & EMITTER_INDEX_MASK) * FRAME_FLOATS;
  }
}
