import type { ModelData, ModelPart, Primitive } from '../assets/model-data.js';

/** In metres. Its multiples are exact as floats. */
const ORIGIN_STEP = 256;

/**
 * The point of a model's space from which its matrices count on the GPU, where they are floats. It is 0, 0, 0 unless the
 * parts lie far out, as those of a file with map coordinates do.
 */
export function originOf({ lods, primitives, skins, restMatrices }: ModelData): number[] {
  const least = [Infinity, Infinity, Infinity];
  const greatest = [-Infinity, -Infinity, -Infinity];
  for (const { node, primitive, skin } of lods[0].parts) {
    const { box } = primitives[primitive];
    const joint = heaviestJointOf(primitives[primitive], 0, 1);
    let middle = [0, 1, 2].map((axis) => (box[axis] + box[axis + 3]) / 2);
    if (skin >= 0) middle = transformPoint(skins[skin].inverseBinds, joint * 16, middle);
    middle = transformPoint(restMatrices, (skin >= 0 ? skins[skin].joints[joint] : node) * 16, middle);
    for (const [axis, value] of middle.entries()) {
      least[axis] = Math.min(least[axis], value);
      greatest[axis] = Math.max(greatest[axis], value);
    }
  }
  // A model with no parts gives NaN.
  return least.map((value, axis) => Math.round((value + greatest[axis]) / 2 / ORIGIN_STEP) * ORIGIN_STEP || 0);
}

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

/** A skinned part follows its joints and not its node, so there it depends on the vertex. */
export function isMirroredAtRest({ restMatrices, primitives, skins }: ModelData, part: ModelPart, vertex = 0): boolean {
  if (part.skin < 0) return determinantAt(restMatrices, part.node * 16) < 0;
  const { joints, inverseBinds } = skins[part.skin];
  const joint = heaviestJointOf(primitives[part.primitive], vertex, vertex + 1);
  return determinantAt(restMatrices, joints[joint] * 16) * determinantAt(inverseBinds, joint * 16) < 0;
}

/** The joint that has the most weight in the vertices from `first` up to `end`. */
export function heaviestJointOf(
  { attributes: { skinIndex, skinWeight } }: Primitive,
  first: number,
  end: number,
): number {
  const totals: number[] = [];
  let heaviest = 0;
  for (let influence = first * 4; skinIndex && skinWeight && influence < end * 4; influence++) {
    const joint = skinIndex[influence];
    totals[joint] = (totals[joint] ?? 0) + skinWeight[influence];
    if (totals[joint] > (totals[heaviest] ?? 0)) heaviest = joint;
  }
  return heaviest;
}

/** Of the 3 x 3 matrix whose rows, or columns, start at `at` and lie four apart. */
export function determinantAt(m: ArrayLike<number>, at: number): number {
  return (
    m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
    m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
    m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8])
  );
}

function transformPoint(m: ArrayLike<number>, at: number, [x, y, z]: number[]): number[] {
  return [at, at + 1, at + 2].map((row) => m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]);
}
