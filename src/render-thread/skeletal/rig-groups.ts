import type { Primitive } from '../../shared/assets/model-data.js';
import { determinantAt } from '../../shared/meshes/model-parts.js';
import { MATRIX_FLOATS, type RigDraw, rigOf } from '../../shared/skeletal/rig.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import { RecordTexture } from '../backend/record-texture.js';
import { MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import type { DrawGroup } from '../copies/poser.js';
import type { ProxyContext } from '../core/proxy.js';
import { MergedGroups } from './merged-groups.js';

export interface RigGroup extends DrawGroup {
  readonly draw: RigDraw;
  readonly primitive: Primitive;
  /** Whether its vertices name their joints. Otherwise each part has one matrix. */
  readonly skinned: boolean;
  /** Which ranges of the palette move it. The parts of one skin share theirs. */
  readonly paletteRanges: readonly number[];
  /** Its morph targets, vertex by vertex: a texel for each target's position, and one more if it has a normal. */
  readonly morphs: RecordTexture | undefined;
  /** The joint by which it is ordered, once that has been needed. */
  mainJoint?: number;
}

/** The geometries and morph targets of a model that is posed by a palette. All its characters and crowds share them. */
export class RigGroups {
  /** One for each draw of the rig. */
  readonly groups: RigGroup[];
  readonly merged = new MergedGroups();
  /** Where in a frame each range starts, and how many matrices it has. */
  private readonly ranges: { first: number; count: number }[] = [];
  private readonly morphs = new Map<Primitive, RecordTexture>();
  private levels: RigGroup[] | undefined;

  constructor(readonly model: DrawnModel) {
    const { primitives, skins } = model.data;
    const rangeByFirst = new Map<number, number>();
    this.groups = rigOf(model.data).lods.flatMap((draws, lod) =>
      draws.map((draw) => {
        const { part, copies, matrices } = draw;
        const primitive = primitives[part.primitive];
        const geometry = model.createInstancedGeometry(part.primitive);
        geometry.morphAttributes = {};
        if (!rangeByFirst.has(matrices)) {
          rangeByFirst.set(matrices, this.ranges.length);
          this.ranges.push({ first: matrices, count: part.skin < 0 ? copies : skins[part.skin].joints.length });
        }
        return {
          lod,
          firstPart: part,
          partCount: copies,
          material: part.material,
          mode: primitive.mode,
          geometry,
          draw,
          primitive,
          skinned: part.skin >= 0,
          paletteRanges: [rangeByFirst.get(matrices) as number],
          morphs: this.morphsOf(primitive),
        };
      }),
    );
  }

  /** One for each of `groups`, which holds all its generated levels. */
  levelGroups({ data, ranges }: ModelLevels): readonly RigGroup[] {
    this.levels ??= this.groups.map((group) => {
      const index = group.firstPart.primitive;
      const primitive = data.primitives[index];
      const geometry = this.model.createInstancedGeometry(index, data);
      geometry.morphAttributes = {};
      return { ...group, lod: 1, ranges: ranges[index], primitive, geometry, morphs: this.morphsOf(primitive) };
    });
    return this.levels;
  }

  /** Room for the windings of each range. */
  createWindings(): Uint8Array {
    return new Uint8Array(this.ranges.length);
  }

  /** Adds the windings that occur in `frameCount` frames from `start`. A matrix that flattens has none. */
  addWindings(windings: Uint8Array, values: Float32Array, start: number, frameCount: number): void {
    const { frameFloats } = rigOf(this.model.data);
    for (let frame = start; frame < start + frameCount * frameFloats; frame += frameFloats) {
      for (let range = 0; range < windings.length; range++) {
        const { first, count } = this.ranges[range];
        for (let matrix = 0; matrix < count; matrix++) {
          const determinant = determinantAt(values, frame + first + matrix * MATRIX_FLOATS);
          if (determinant !== 0) windings[range] |= determinant < 0 ? MIRRORED : UNMIRRORED;
        }
      }
    }
  }

  dispose(): void {
    for (const { geometry } of [...this.groups, ...(this.levels ?? [])]) geometry.dispose();
    this.merged.dispose();
    for (const texture of this.morphs.values()) texture.dispose();
  }

  private morphsOf(primitive: Primitive): RecordTexture | undefined {
    const { morphTargets, vertexCount } = primitive;
    if (morphTargets.length === 0 || this.morphs.has(primitive)) return this.morphs.get(primitive);
    const columns = morphTargets.flatMap(({ position, normal }) => (normal ? [position, normal] : [position]));
    const f32 = new Float32Array(vertexCount * columns.length * 4);
    for (const [column, values] of columns.entries()) {
      for (let index = 0; index < values.length; index++) {
        f32[(Math.floor(index / 3) * columns.length + column) * 4 + (index % 3)] = values[index];
      }
    }
    const texture = new RecordTexture(this.model.renderer, 'vec4');
    texture.upload({ f32 }, 0, f32.byteLength);
    this.morphs.set(primitive, texture);
    return texture;
  }
}

export const createRigGroups = (_context: ProxyContext, model: DrawnModel) => new RigGroups(model);
