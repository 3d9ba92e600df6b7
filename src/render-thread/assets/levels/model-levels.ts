import type { ModelData } from '../../../shared/assets/model-data.js';

/** Below this, choosing a level for a copy costs about as much as it saves. */
const MIN_TRIANGLES = 256;
/** Primitives are simplified until they add up to this. The simplifier needs about 300 bytes for each triangle. */
export const MAX_TRIANGLES = 1_500_000;

/** The generated levels of detail of a model. The first is LOD 1. */
export interface ModelLevels {
  /** For each level, how far it strays from the model, in the model's units. They rise. */
  readonly errors: readonly number[];
  /** The same nodes, skins and parts. Each primitive holds the vertices and the indices of all its levels. */
  readonly data: ModelData;
  /** By primitive: the first index and the count of each level. */
  readonly ranges: readonly Int32Array[];
  /** By material: how many levels keep nearly all its area, which counts where surfaces show through one another. */
  readonly wholeLevels: readonly number[];
}

/** As a worker sends them. A primitive that has no levels is left out. */
export interface MadeLevels extends Omit<ModelLevels, 'data' | 'ranges'> {
  readonly primitives: ({ primitive: ModelData['primitives'][number]; ranges: Int32Array } | undefined)[];
}

export function countTriangles({ lods, primitives }: ModelData): number {
  return lods[0].parts.reduce((sum, part) => {
    const { mode, index } = primitives[part.primitive];
    return mode === 'triangles' ? sum + index.length / 3 : sum;
  }, 0);
}

/** Those of the coarsest level that strays no further than `error`. */
export function countTrianglesWithin(data: ModelData, { errors, ranges }: ModelLevels, error: number): number {
  const level = errors.findLastIndex((own) => own <= error);
  if (level < 0) return countTriangles(data);
  return data.lods[0].parts.reduce((sum, { primitive }) => sum + ranges[primitive][level * 2 + 1] / 3, 0);
}

/** A file's own levels win. */
export function wantsLevels(data: ModelData): boolean {
  return data.lods.length === 1 && countTriangles(data) >= MIN_TRIANGLES;
}

export function joinLevels(data: ModelData, { errors, wholeLevels, primitives }: MadeLevels): ModelLevels {
  return {
    errors,
    wholeLevels,
    data: { ...data, primitives: data.primitives.map((own, index) => primitives[index]?.primitive ?? own) },
    ranges: data.primitives.map(
      (own, index) => primitives[index]?.ranges ?? Int32Array.from(errors.flatMap(() => [0, own.index.length])),
    ),
  };
}
