/** One of a primitive's pairs of `JOINTS_n` and `WEIGHTS_n`. */
export interface InfluenceSet {
  joints: ArrayLike<number>;
  weights: Float32Array;
}

/**
 * Keeps the four strongest joints of each vertex, in the file's order, with weights that add up to 1. A joint with no
 * weight is cleared, since exporters leave anything there. `lostShare` is the most that any vertex lost.
 */
export function toInfluences(sets: readonly InfluenceSet[]) {
  const { length } = sets[0].weights;
  const skinIndex = new Uint16Array(length);
  const skinWeight = new Float32Array(length);
  const joints = new Float64Array(sets.length * 4);
  const weights = new Float64Array(sets.length * 4);
  let lastJoint = 0;
  let lostShare = 0;
  for (let first = 0; first < length; first += 4) {
    let count = 0;
    let total = 0;
    for (const set of sets) {
      for (let at = first; at < first + 4; at++) {
        if (!(set.weights[at] > 0)) continue;
        // A joint that is named twice is one influence.
        let slot = 0;
        while (slot < count && joints[slot] !== set.joints[at]) slot++;
        if (slot === count) weights[count++] = 0;
        joints[slot] = set.joints[at];
        weights[slot] += set.weights[at];
        total += set.weights[at];
      }
    }
    if (count === 0) {
      joints[0] = sets[0].joints[first];
      weights[0] = total = count = 1;
    }

    let kept = total;
    for (; count > 4; count--) {
      let weakest = 0;
      for (let slot = 1; slot < count; slot++) if (weights[slot] <= weights[weakest]) weakest = slot;
      kept -= weights[weakest];
      joints.copyWithin(weakest, weakest + 1, count);
      weights.copyWithin(weakest, weakest + 1, count);
    }
    lostShare = Math.max(lostShare, 1 - kept / total);
    for (let slot = 0; slot < count; slot++) {
      skinIndex[first + slot] = joints[slot];
      skinWeight[first + slot] = weights[slot] / kept;
      lastJoint = Math.max(lastJoint, joints[slot], skinIndex[first + slot]);
    }
  }
  return { skinIndex, skinWeight, lastJoint, lostShare };
}
