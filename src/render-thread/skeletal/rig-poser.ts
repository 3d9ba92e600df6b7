import { type IUniform, Matrix4, type Vector3 } from 'three';
import type { HeapViews } from '../../shared/heap-views.js';
import { heaviestJointOf } from '../../shared/meshes/model-parts.js';
import { MATRIX_FLOATS, rigOf } from '../../shared/skeletal/rig.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import type { RecordTexture } from '../backend/record-texture.js';
import { MIRRORED, UNMIRRORED } from '../copies/copy-source.js';
import type { Poser } from '../copies/poser.js';
import type { RigGroup, RigGroups } from './rig-groups.js';

/** Frames of a rig: the two of one character's tick, or all that are baked for crowds. */
export interface RigFrames {
  readonly rig: RigGroups;
  readonly frames: RecordTexture;
  /** What `RigGroups.addWindings` found in them. */
  readonly windings: Uint8Array;
}

const matrix = new Matrix4();

/** Poses vertices by palettes of matrices and by morph weights, with `rigGlsl`. */
export class RigPoser implements Poser<RigGroup> {
  readonly model: DrawnModel;
  readonly groups: readonly RigGroup[];

  /** `frameOf` says where in the heap's floats a copy's frame lies. */
  constructor(
    private readonly heap: Pick<HeapViews, 'f32'>,
    private readonly source: RigFrames,
    private readonly frameOf: (copy: number) => number,
  ) {
    this.model = source.rig.model;
    this.groups = source.rig.groups;
  }

  levelGroups(levels: ModelLevels): readonly RigGroup[] {
    return this.source.rig.levelGroups(levels);
  }

  uniformsOf({ draw, morphs, primitive, skinned }: RigGroup): Record<string, IUniform> {
    const { data } = this.model;
    const { frames } = this.source;
    const { morphTargets } = primitive;
    return {
      frames: { value: frames.texture },
      morphs: { value: (morphs ?? frames).texture },
      frameTexels: { value: rigOf(data).frameFloats / 4 },
      partMatrices: { value: draw.matrices / 4 },
      partWeights: { value: draw.weights / 4 },
      morphCount: { value: morphTargets.length },
      morphTexels: { value: morphTargets[0]?.normal ? 2 : 1 },
      partSkinned: { value: skinned },
    };
  }

  windingsOf({ paletteRanges, draw }: RigGroup): number {
    let windings = 0;
    for (let at = 0; at < paletteRanges.length; at++) windings |= this.source.windings[paletteRanges[at]];
    return windings || (draw.mirrored ? MIRRORED : UNMIRRORED);
  }

  /** A skinned part's points are taken to follow the joint that has most weight in it. */
  posePoint(group: RigGroup, part: number, copy: number, point: Vector3): void {
    const { part: first, matrices } = group.draw;
    const primitive = this.model.data.primitives[first.primitive];
    group.mainJoint ??= first.skin < 0 ? 0 : heaviestJointOf(primitive, 0, primitive.vertexCount);
    const start = this.frameOf(copy) + matrices + (group.mainJoint + part) * MATRIX_FLOATS;
    for (let index = 0; index < MATRIX_FLOATS; index++) {
      matrix.elements[(index & 3) * 4 + (index >> 2)] = this.heap.f32[start + index];
    }
    point.applyMatrix4(matrix);
  }
}
