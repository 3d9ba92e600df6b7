import { Object3D } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { EMITTER_FRAME, ORIGIN_GRID, sizeFactorOf } from '../../shared/particles/emitter-batch.js';
import { RECORD_TEXTURE_GLSL, RecordTexture } from '../backend/record-texture.js';
import { blendFor, type Frame, type ProxyContext } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';

/** In floats: a point of the origin grid and the factor of sizes, then three rows of the matrix from there. */
export const FRAME_FLOATS = 16;

/** Declares `fetchFrame(index)`. Its matrix leads to the mesh's own space, whose origin is the uniform `gridOrigin`. */
export const EMITTER_FRAMES_GLSL = /* glsl */ `
${RECORD_TEXTURE_GLSL}
uniform highp sampler2D emitterFrames;
uniform vec3 gridOrigin;
struct EmitterFrame { mat4x3 matrix; float scale; };
EmitterFrame fetchFrame(uint index) {
  int first = int(index) * ${FRAME_FLOATS / 4};
  vec4 cell = texelFetch(emitterFrames, texelOf(first), 0);
  mat4x3 matrix = transpose(mat3x4(
    texelFetch(emitterFrames, texelOf(first + 1), 0),
    texelFetch(emitterFrames, texelOf(first + 2), 0),
    texelFetch(emitterFrames, texelOf(first + 3), 0)));
  matrix[3] += cell.xyz - gridOrigin;
  return EmitterFrame(matrix, cell.w);
}
`;

/** A flattened system keeps this much of its scale, so that its axes still have directions. */
const LEAST_SCALE = 1e-6;

const posed = new Object3D();

/** The frames of a batch's emitters, blended and on the GPU. A hidden emitter's is all zeros. */
export class EmitterFrames {
  values = new Float32Array(0);
  /** Goes up whenever `values` change. */
  version = 0;
  private readonly table: RecordTexture;
  private readonly range = { pointer: 0, bytes: 0, tick: 0 };
  private blending = false;

  constructor(private readonly context: ProxyContext) {
    this.table = new RecordTexture(context.renderer, 'vec4');
  }

  /** What the frames are measured in. */
  get space(): Pick<Object3D, 'matrixWorld'> {
    return this.context.root;
  }

  get texture() {
    return this.table.texture;
  }

  receive({ pointer, bytes, tick }: Readonly<RecordRange>): void {
    Object.assign(this.range, { pointer, bytes, tick });
    this.blending = true;
  }

  /** Returns whether they are still moving. */
  update(frame: Readonly<Frame>): boolean {
    if (!this.blending) return false;
    const { f64 } = this.context.heap;
    const count = this.range.bytes / 8 / EMITTER_FRAME.stride;
    const blend = blendFor(frame, this.range.tick);
    const floats = count * FRAME_FLOATS;
    if (this.values.length < floats || this.values.length > floats * 8) this.values = new Float32Array(floats * 2);
    const { values } = this;
    for (let index = 0; index < count; index++) {
      const entry = this.range.pointer / 8 + index * EMITTER_FRAME.stride;
      const first = index * FRAME_FLOATS;
      if (!f64[entry + EMITTER_FRAME.shown]) {
        values.fill(0, first, first + FRAME_FLOATS);
        continue;
      }
      applyMotion(posed, f64, entry + EMITTER_FRAME.motion, blend);
      const { scale } = posed;
      values[first + 3] = sizeFactorOf(scale);
      scale.set(scale.x || LEAST_SCALE, scale.y || LEAST_SCALE, scale.z || LEAST_SCALE);
      posed.updateMatrix();
      posed.position.divideScalar(ORIGIN_GRID).round().multiplyScalar(ORIGIN_GRID).toArray(values, first);
      const { elements } = posed.matrix;
      for (let row = 0; row < 3; row++) {
        for (let column = 0; column < 3; column++) values[first + 4 + row * 4 + column] = elements[column * 4 + row];
        values[first + 4 + row * 4 + 3] = elements[12 + row] - values[first + row];
      }
    }
    this.table.upload({ f32: values }, 0, floats * 4);
    this.version++;
    this.blending = blend < 1;
    return this.blending;
  }

  dispose(): void {
    this.table.dispose();
  }
}
