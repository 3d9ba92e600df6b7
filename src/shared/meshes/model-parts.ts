import type { ModelData, ModelPart } from '../assets/model-data.js';

/**
 * Groups the parts that differ only in their nodes' matrices, so that each group can be the instances of one draw.
 * The renderer and the paint layout both rely on this order.
 */
export function groupParts(
  model: ModelData,
  parts: readonly ModelPart[],
  isAlone: (part: ModelPart) => boolean,
): ModelPart[][] {
  const groups = new Map<unknown, ModelPart[]>();
  for (const part of parts) {
    const key = isAlone(part) ? part : `${part.primitive} ${part.material} ${isMirroredAtRest(model, part)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(part);
  }
  return [...groups.values()];
}

export function isMirroredAtRest({ restMatrices }: ModelData, { node }: ModelPart): boolean {
  return determinantAt(restMatrices, node * 16) < 0;
}

/** Of the 3 x 3 matrix whose rows, or columns, start at `at` and lie four apart. */
export function determinantAt(m: ArrayLike<number>, at: number): number {
  return (
    m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
    m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
    m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8])
  );
}
