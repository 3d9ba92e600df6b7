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

/** From this cosine up, three.js blends two quaternions in a straight line. */
const STRAIGHT_COSINE = 0.9995;
/** From this one up, five terms of the series are within 1e-8 of a slerp. */
const SERIES_COSINE = 0.9;

/**
 * Moves some of `target` a `share` of the way to `goal`, with three's slerp for rotations. Keys, blends, fades and
 * layers all come down to this. The slerp's weights are a power series in the cosine, which needs no trigonometry, and
 * whose coefficients depend only on `share`.
 */
export function mixValues(target: Float64Array, goal: Float64Array, { turns, numbers }: ValueSet, share: number): void {
  for (let index = 0; index < numbers.length; index++) {
    const at = numbers[index];
    target[at] += (goal[at] - target[at]) * share;
  }
  const kept = 1 - share;
  // sin(t a) / sin(a) = t (1 + c1 g (1 + c2 g (1 + ...))), where g = cos(a) - 1 and ci = (t t - i i) / (i (2 i + 1)).
  const to1 = (share * share - 1) * (1 / 3);
  const to2 = (share * share - 4) * (1 / 10);
  const to3 = (share * share - 9) * (1 / 21);
  const to4 = (share * share - 16) * (1 / 36);
  const to5 = (share * share - 25) * (1 / 55);
  const from1 = (kept * kept - 1) * (1 / 3);
  const from2 = (kept * kept - 4) * (1 / 10);
  const from3 = (kept * kept - 9) * (1 / 21);
  const from4 = (kept * kept - 16) * (1 / 36);
  const from5 = (kept * kept - 25) * (1 / 55);
  for (let index = 0; index < turns.length; index++) {
    const at = turns[index];
    const x = target[at];
    const y = target[at + 1];
    const z = target[at + 2];
    const w = target[at + 3];
    const goalX = goal[at];
    const goalY = goal[at + 1];
    const goalZ = goal[at + 2];
    const goalW = goal[at + 3];
    if (x === goalX && y === goalY && z === goalZ && w === goalW) continue;
    const dot = x * goalX + y * goalY + z * goalZ + w * goalW;
    const cosine = Math.abs(dot);
    let from: number;
    let to: number;
    if (cosine >= STRAIGHT_COSINE) {
      const own = kept * kept * (x * x + y * y + z * z + w * w);
      const other = share * share * (goalX * goalX + goalY * goalY + goalZ * goalZ + goalW * goalW);
      const inverseLength = 1 / Math.sqrt(own + other + 2 * kept * share * cosine);
      from = kept * inverseLength;
      to = share * inverseLength;
    } else if (cosine >= SERIES_COSINE) {
      const gap = cosine - 1;
      from = kept * (1 + from1 * gap * (1 + from2 * gap * (1 + from3 * gap * (1 + from4 * gap * (1 + from5 * gap)))));
      to = share * (1 + to1 * gap * (1 + to2 * gap * (1 + to3 * gap * (1 + to4 * gap * (1 + to5 * gap)))));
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
