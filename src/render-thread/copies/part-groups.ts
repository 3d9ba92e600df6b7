import { BufferAttribute, type InstancedBufferGeometry, type IUniform, Matrix4, type Texture, Vector3 } from 'three';
import type { ModelData, ModelPart } from '../../shared/assets/model-data.js';
import { isDeformed, poseVertices } from '../../shared/assets/pose-vertices.js';
import { groupBy } from '../../shared/group-by.js';
import { determinantAt, groupParts, isMirroredAtRest } from '../../shared/meshes/model-parts.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import { RECORD_TEXTURE_GLSL, RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext } from '../core/proxy.js';
import { MIRRORED, UNMIRRORED } from './copy-source.js';
import { lonePartUniforms } from './lone-part.js';
import { MAX_MERGED_VERTICES, mergeLevels } from './merge-levels.js';
import type { DrawGroup, Poser } from './poser.js';

/** A placement is the three upper rows of the matrix from a part to its model. */
const PLACEMENT_FLOATS = 12;

/** The `poseVertex` of a model at rest. */
export const RIGID_GLSL = /* glsl */ `
${RECORD_TEXTURE_GLSL}
uniform highp sampler2D placements;
uniform int firstPlacement;
vec4 placementRow(int texel) { return texelFetch(placements, texelOf(texel), 0); }
mat4x3 poseVertex(inout Vertex vertex, int part) {
  int texel = (firstPlacement + part) * 3;
  return transpose(mat3x4(placementRow(texel), placementRow(texel + 1), placementRow(texel + 2)));
}
`;

/** Parts of a model at rest that can be one draw. */
export interface PartGroup extends DrawGroup {
  readonly mirrored: boolean;
  readonly matrices: Matrix4[];
  readonly firstPlacement: number;
}

type LevelGroup = PartGroup & { readonly ranges: Int32Array };

/** A model at rest, ready to draw any number of times. */
export class PartGroups implements Poser<PartGroup> {
  readonly groups: PartGroup[] = [];
  readonly placements: Texture;
  private readonly records: RecordTexture;
  /** The rest matrices, less the origin. */
  private readonly matrices: Float64Array;
  /** The last placement moves nothing. */
  private readonly identityPlacement: number;
  private separateLevels: LevelGroup[] | undefined;
  private mergedLevels: LevelGroup[] | undefined;

  /** The placements count from `origin`, in the model's space. */
  constructor(
    readonly model: DrawnModel,
    origin = new Vector3(),
  ) {
    const { data } = model;
    const translation = [12, 13, 14];
    this.matrices = data.restMatrices.map((value, index) =>
      translation.includes(index % 16) ? value - origin.getComponent(index % 4) : value,
    );
    let placementCount = 0;
    for (const [lod, { parts }] of data.lods.entries()) {
      for (const grouped of groupParts(data, parts, (part) => isDeformed(data, part, undefined))) {
        this.groups.push(this.createGroup(lod, grouped, placementCount));
        placementCount += grouped.length;
      }
    }
    this.identityPlacement = placementCount;
    const f32 = new Float32Array((placementCount + 1) * PLACEMENT_FLOATS);
    for (const [index, matrix] of [...this.groups.flatMap(({ matrices }) => matrices), new Matrix4()].entries()) {
      f32.set(matrix.clone().transpose().elements.slice(0, PLACEMENT_FLOATS), index * PLACEMENT_FLOATS);
    }
    this.records = new RecordTexture(model.renderer, 'vec4');
    this.records.upload({ f32 }, 0, f32.byteLength);
    this.placements = this.records.texture;
  }

  levelGroups({ data, ranges }: ModelLevels, merges: boolean): readonly PartGroup[] {
    this.separateLevels ??= this.groups.map((group) => ({
      ...group,
      lod: 1,
      geometry: this.createGeometry(data, group.firstPart),
      ranges: ranges[group.firstPart.primitive],
    }));
    if (!merges) return this.separateLevels;
    this.mergedLevels ??= this.merge(this.separateLevels);
    return this.mergedLevels;
  }

  uniformsOf({ firstPlacement, matrices }: PartGroup): Record<string, IUniform> {
    return {
      placements: { value: this.placements },
      firstPlacement: { value: firstPlacement },
      ...lonePartUniforms(matrices[0]),
    };
  }

  windingsOf({ mirrored }: PartGroup): number {
    return mirrored ? MIRRORED : UNMIRRORED;
  }

  posePoint({ matrices }: PartGroup, part: number, _copy: number, point: Vector3): void {
    point.applyMatrix4(matrices[part]);
  }

  dispose(): void {
    for (const { geometry } of new Set([this.groups, this.separateLevels ?? [], this.mergedLevels ?? []].flat()))
      geometry.dispose();
    this.records.dispose();
  }

  private createGroup(lod: number, parts: ModelPart[], firstPlacement: number): PartGroup {
    const { data } = this.model;
    const [firstPart] = parts;
    const { mode } = data.primitives[firstPart.primitive];
    const geometry = this.createGeometry(data, firstPart);
    const deformed = isDeformed(data, firstPart, undefined);
    const matrices = parts.map(({ node }) =>
      deformed ? new Matrix4() : new Matrix4().fromArray(this.matrices, node * 16),
    );
    const mirrored = isMirroredAtRest(data, firstPart);
    const { material } = firstPart;
    return { lod, firstPart, partCount: parts.length, material, mode, geometry, mirrored, matrices, firstPlacement };
  }

  /** `data` is the model's, or that of its generated levels. */
  private createGeometry(data: ModelData, part: ModelPart): InstancedBufferGeometry {
    const geometry = this.model.createInstancedGeometry(part.primitive, data);
    geometry.morphAttributes = {};
    geometry.deleteAttribute('skinIndex').deleteAttribute('skinWeight');
    if (isDeformed(data, part, undefined)) this.deform(geometry, data, part);
    return geometry;
  }

  /** Joins the small groups of each material. */
  private merge(groups: readonly LevelGroup[]): LevelGroup[] {
    let room = MAX_MERGED_VERTICES;
    const sets = groupBy(groups, (group) => {
      const { geometry, partCount, material, mirrored, mode } = group;
      const vertices = geometry.getAttribute('position').count * partCount;
      if (mode !== 'triangles' || vertices > Math.min(room, MAX_MERGED_VERTICES / 8)) return group;
      room -= vertices;
      return `${material} ${mirrored} ${Object.keys(geometry.attributes)}`;
    });
    return [...sets.values()].map((set) => {
      const parts = set.flatMap((group) => group.matrices.map((matrix) => ({ ...group, matrix })));
      if (set.length === 1) return set[0];
      const placed = { partCount: 1, matrices: [new Matrix4()], firstPlacement: this.identityPlacement };
      return { ...set[0], ...placed, ...mergeLevels(parts) };
    });
  }

  /** A skin or morph that never changes is applied once, here, and not to every vertex of every frame. */
  private deform(geometry: InstancedBufferGeometry, data: ModelData, part: ModelPart): void {
    const { position, normal, tangent } = data.primitives[part.primitive].attributes;
    const posed = { position: position.slice(), normal: normal?.slice(), tangent: tangent?.slice() };
    poseVertices(data, part, { matrices: this.matrices }, posed);
    for (const [name, values] of Object.entries(posed)) {
      const original = geometry.getAttribute(name);
      if (values && original) geometry.setAttribute(name, new BufferAttribute(values, original.itemSize));
    }
    geometry.boundingSphere = null;
    geometry.computeBoundingSphere();
    if (part.skin >= 0) this.alignWindings(geometry, data, part);
  }

  /** Where only some joints are mirrored, turns triangles over so that all wind as the first vertex does. */
  private alignWindings(geometry: InstancedBufferGeometry, data: ModelData, part: ModelPart): void {
    const { joints, inverseBinds } = data.skins[part.skin];
    const isMirrored = (node: number, joint: number) =>
      determinantAt(this.matrices, node * 16) * determinantAt(inverseBinds, joint * 16) < 0;
    if (data.primitives[part.primitive].mode !== 'triangles' || !joints.some(isMirrored)) return;
    const mirrored = isMirroredAtRest(this.model.data, part);
    const index = data.primitives[part.primitive].index.slice();
    for (let corner = 0; corner < index.length; corner += 3) {
      if (isMirroredAtRest(data, part, index[corner]) !== mirrored) index.subarray(corner, corner + 3).reverse();
    }
    geometry.setIndex(new BufferAttribute(index, 1));
  }
}

/** For `context.shared`. The batches of one model share its geometries, so that going from one to the next binds less. */
export const createPartGroups = (_context: ProxyContext, model: DrawnModel) => new PartGroups(model, model.origin);
