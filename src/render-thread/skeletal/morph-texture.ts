import type { WebGLRenderer } from 'three';
import type { Primitive } from '../../shared/assets/model-data.js';
import { RecordTexture } from '../backend/record-texture.js';

const textures = new WeakMap<Primitive, MorphTexture>();

/** A primitive's morph targets, vertex by vertex, shared by all that draw it. */
export class MorphTexture {
  readonly records: RecordTexture;
  /** One for a target's position, and one more if it has a normal. */
  readonly texelsPerTarget: number;
  private users = 0;

  private constructor(
    renderer: WebGLRenderer,
    private readonly primitive: Primitive,
  ) {
    const { morphTargets, vertexCount } = primitive;
    const columns = morphTargets.flatMap(({ position, normal }) => (normal ? [position, normal] : [position]));
    const f32 = new Float32Array(vertexCount * columns.length * 4);
    for (const [column, values] of columns.entries()) {
      for (let index = 0; index < values.length; index++) {
        f32[(Math.floor(index / 3) * columns.length + column) * 4 + (index % 3)] = values[index];
      }
    }
    this.texelsPerTarget = columns.length / morphTargets.length;
    this.records = new RecordTexture(renderer, 'vec4');
    this.records.upload({ f32, u32: new Uint32Array(f32.buffer) }, 0, f32.byteLength);
  }

  /** None for a primitive without targets. */
  static acquire(renderer: WebGLRenderer, primitive: Primitive): MorphTexture | undefined {
    if (primitive.morphTargets.length === 0) return undefined;
    const texture = textures.get(primitive) ?? new MorphTexture(renderer, primitive);
    textures.set(primitive, texture);
    texture.users++;
    return texture;
  }

  release(): void {
    if (--this.users > 0) return;
    textures.delete(this.primitive);
    this.records.dispose();
  }
}
