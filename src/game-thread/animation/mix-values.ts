/** Some of a pose's values, by their offsets. */
export class ValueSet {
  /** Where each quaternion starts. */
  readonly turns: number[] = [];
  /** All that is blended in a straight line. */
  readonly numbers: number[] = [];

  add(at: number, width: number, isTurn: boolean): void {
    if (isTurn) this.turns.push(at);
    else for (let index = 0; index < width; index++) this.numbers.push(at + index);
  }
}

/** Two ends to mix between: where their values lie in `starts` and `goals`, counted from `start` and `goal`. */
export interface MixEnds {
  starts: Float64Array;
  goals: Float64Array;
  start: number;
  goal: number;
  set: ValueSet;
}

/** From this cosine up, three.js blends two quaternions in a straight line. */
const STRAIGHT_COSINE = 0.9995;
/** From this one up, five terms of the series are within 1e-8 of a slerp. */
const SERIES_COSINE = 0.9;
/** For a squared length this near to 1, three terms are within 1e-10 of its inverse root. */
const SERIES_LACK = 5e-4;

/**
 * Gives some of `target` what lies a `share` of the way between two ends, with three's slerp for rotations. Keys, blends,
 * fades and layers all come down to this. The slerp's weights are a power series in the cosine, which needs no
 * trigonometry, and whose coefficients depend only on `share`.
 */
export function mixValues(target: Float64Array, { turns, numbers }: ValueSet, ends: MixEnds, share: number): void {
  const { starts, goals, start, goal } = ends;
  const { turns: endTurns, numbers: endNumbers } = ends.set;
  for (let index = 0; index < numbers.length; index++) {
    const value = starts[start + endNumbers[index]];
    target[numbers[index]] = value + (goals[goal + endNumbers[index]] - value) * share;
  }
  const kept = 1 - share;
  // sin(t a) / sin(a) = t + k1 g + k2 g g + ..., where g = cos(a) - 1 and each ki is the last times (t t - i i) / (i (2 i + 1)).
  const to1 = share * (share * share - 1) * (1 / 3);
  const to2 = to1 * (share * share - 4) * (1 / 10);
  const to3 = to2 * (share * share - 9) * (1 / 21);
  const to4 = to3 * (share * share - 16) * (1 / 36);
  const to5 = to4 * (share * share - 25) * (1 / 55);
  const from1 = kept * (kept * kept - 1) * (1 / 3);
  const from2 = from1 * (kept * kept - 4) * (1 / 10);
  const from3 = from2 * (kept * kept - 9) * (1 / 21);
  const from4 = from3 * (kept * kept - 16) * (1 / 36);
  const from5 = from4 * (kept * kept - 25) * (1 / 55);
  for (let index = 0; index < turns.length; index++) {
    const at = turns[index];
    const startAt = start + endTurns[index];
    const goalAt = goal + endTurns[index];
    const x = starts[startAt];
    const y = starts[startAt + 1];
    const z = starts[startAt + 2];
    const w = starts[startAt + 3];
    const goalX = goals[goalAt];
    const goalY = goals[goalAt + 1];
    const goalZ = goals[goalAt + 2];
    const goalW = goals[goalAt + 3];
    const dot = x * goalX + y * goalY + z * goalZ + w * goalW;
    const cosine = Math.abs(dot);
    let from: number;
    let to: number;
    if (x === goalX && y === goalY && z === goalZ && w === goalW) {
      from = 1;
      to = 0;
    } else if (cosine >= STRAIGHT_COSINE) {
      const own = kept * kept * (x * x + y * y + z * z + w * w);
      const other = share * share * (goalX * goalX + goalY * goalY + goalZ * goalZ + goalW * goalW);
      const lack = 1 - (own + other + 2 * kept * share * cosine);
      const inverseLength =
        Math.abs(lack) < SERIES_LACK ? 1 + lack * (1 / 2 + lack * (3 / 8)) : 1 / Math.sqrt(1 - lack);
      from = kept * inverseLength;
      to = share * inverseLength;
    } else if (cosine >= SERIES_COSINE) {
      const gap = cosine - 1;
      from = kept + gap * (from1 + gap * (from2 + gap * (from3 + gap * (from4 + gap * from5))));
      to = share + gap * (to1 + gap * (to2 + gap * (to3 + gap * (to4 + gap * to5))));
    } else {
      const angle = Math.acos(cosine);
      const sine = Math.sqrt(1 - cosine * cosine);
      from = Math.sin(kept * angle) / sine;
      to = Math.sin(share * angle) / sine;
    }
    if (dot < 0) to = -to;
    target[at] = x * from + goalX * to;
    target[at + 1] = y * from + goalY * to;
    target[at + 2] = z * from + goalZ * to;
    target[at + 3] = w * from + goalW * to;
  }
}

/** Adds to some of `target` how `pose` differs from `reference`, as three's additive blend mode does. */
export function addValues(target: Float64Array, pose: Float64Array, reference: Float64Array, set: ValueSet): void {
  for (const at of set.numbers) target[at] += pose[at] - reference[at];
  for (const at of set.turns) {
    multiplyTurn(target, reference, at, -1);
    multiplyTurn(target, pose, at, 1);
  }
}

/** A `sign` of -1 multiplies by the inverse. */
function multiplyTurn(target: Float64Array, by: Float64Array, at: number, sign: number): void {
  const x = target[at];
  const y = target[at + 1];
  const z = target[at + 2];
  const w = target[at + 3];
  const byX = by[at] * sign;
  const byY = by[at + 1] * sign;
  const byZ = by[at + 2] * sign;
  const byW = by[at + 3];
  target[at] = x * byW + w * byX + y * byZ - z * byY;
  target[at + 1] = y * byW + w * byY + z * byX - x * byZ;
  target[at + 2] = z * byW + w * byZ + x * byY - y * byX;
  target[at + 3] = w * byW - x * byX - y * byY - z * byZ;
}
