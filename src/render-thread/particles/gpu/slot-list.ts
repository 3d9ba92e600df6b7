import { MESH_PARTICLE } from '../../../shared/particles/mesh-particles.js';
import { LayeredTexture, LayerTarget } from '../../backend/layered-texture.js';
import type { RangePass } from '../../backend/range-pass.js';
import type { RangeProgram } from '../../backend/range-program.js';

/** In words: the plane whose distance from a position is its depth, as floats; then what is said below. */
export const LIST_ROW = { plane: 0, layer: 4, half: 5, scaleSign: 6, stride: 8 } as const;
/** For `scaleSign`: the range lists particles whatever their scale. With 0 or 1, only those that it does not or does mirror. */
export const ANY_SIGN = 2;

const KEYS_GLSL = /* glsl */ `
uniform usampler2DArray records;
out uvec2 entry;
void main() {
  locate();
  vec4 plane = uintBitsToFloat(fetchRow(0));
  uvec4 given = fetchRow(1);
  uvec4 point = fetchLayer(records, index, int(given.x));
  bool listed = true;
  if (given.z != ${ANY_SIGN}u) {
    uvec4 scale = fetchLayer(records, index, int(given.x) + ${MESH_PARTICLE.scale >> 2});
    listed = ((scale.x ^ scale.x >> 16 ^ scale.y) >> 15 & 1u) == given.z;
  }
  // With these bits flipped, floats sort as unsigned integers do. The top bit keeps the list's two halves apart.
  uint depth = floatBitsToUint(dot(plane, vec4(uintBitsToFloat(point.xyz), 1)));
  depth ^= uint(int(depth) >> 31) | 0x80000000u;
  entry = uvec2(depth >> 1 | given.y << 31, listed ? index : -1);
}`;

// Each texel finds the entry that belongs to it in the merge of two sorted runs, by a search along its diagonal.
const MERGE_GLSL = /* glsl */ `
uniform usampler2DArray list;
uniform vec2 runAndCount;
out uvec2 entry;
uvec2 at(int place) { return fetchLayer(list, place, 0).xy; }
void main() {
  locate();
  int run = int(runAndCount.x), count = int(runAndCount.y);
  int first = place & -2 * run;
  int second = min(first + run, count);
  int end = min(second + run, count);
  // The first run's entries before low, and the second's before across - low, come before this one.
  int across = second + place;
  int low = max(first, across - end), high = min(place, second);
  while (low < high) {
    int middle = (low + high) >> 1;
    if (at(middle).x <= at(across - middle - 1).x) low = middle + 1;
    else high = middle;
  }
  uvec2 one = at(min(low, count - 1)), other = at(min(across - low, count - 1));
  entry = across - low >= end || (low < second && one.x <= other.x) ? one : other;
}`;

/**
 * A list of slots to draw, each with a key of its depth. It is sorted by merging, which takes a tenth of the passes of a
 * bitonic sort, needs no padding, and keeps ties in their order, so that nothing flickers.
 */
export class SlotList {
  private readonly sides: LayeredTexture[];
  private readonly targets: LayerTarget[];
  private readonly keys: RangeProgram;
  private readonly merge: RangeProgram | undefined;

  constructor(
    private readonly pass: RangePass,
    sorted: boolean,
  ) {
    const { renderer } = pass;
    this.sides = Array.from({ length: sorted ? 2 : 1 }, () => new LayeredTexture(renderer, 1, 'RG32UI'));
    this.targets = this.sides.map((side) => new LayerTarget(renderer, [[side, 0]]));
    this.keys = pass.acquire(KEYS_GLSL);
    this.merge = sorted ? pass.acquire(MERGE_GLSL) : undefined;
  }

  get texture() {
    return this.sides[0].texture;
  }

  get programs(): RangeProgram[] {
    return this.merge ? [this.keys, this.merge] : [this.keys];
  }

  /** Lists `count` slots. They are the indices of the ranges that the pass has had since its length was `first`. */
  fill(records: LayeredTexture, first: number, count: number): void {
    const { pass, sides, targets, keys, merge } = this;
    const end = pass.length;
    pass.addRange(0, count, 0, 0);
    const wholeEnd = pass.length;
    this.reserve(count);
    pass.run(() => {
      // So that the last pass writes the first side.
      let side = merge ? Math.ceil(Math.log2(count)) & 1 : 0;
      keys.use();
      keys.setTexture('records', records.texture, true);
      pass.draw(keys, targets[side], first, end);
      for (let run = 1; merge && run < count; run *= 2) {
        merge.use();
        merge.setTexture('list', sides[side].texture, true);
        merge.setPair('runAndCount', run, count);
        side = 1 - side;
        pass.draw(merge, targets[side], end, wholeEnd);
      }
    });
  }

  reserve(count: number): void {
    for (const side of this.sides) side.reserve(count, 0.25);
  }

  dispose(): void {
    for (const program of this.programs) this.pass.release(program);
    for (const owned of [...this.targets, ...this.sides]) owned.dispose();
  }
}
