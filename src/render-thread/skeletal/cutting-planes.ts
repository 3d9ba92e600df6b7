import { MEMBER } from '../../shared/skeletal/crowd.js';
import type { CopyPage } from '../copies/copy-source.js';
import type { ViewVolume } from '../copies/view-volume.js';
import type { MemberRange } from './member-range.js';

export const PLANE_COUNT = 6;
const PLANE_VALUES = 4;
const SAMPLE_SIZE = 128;
const LEAST_SAMPLE_STEP = 4;

/**
 * Finds the planes of a view that cut a crowd, by an even sample. Most of a test is its planes, and a crowd on the
 * ground meets two or three. Drawing a stray member that is behind another is never wrong.
 */
export class CuttingPlanes {
  /** All six, with the `count` that cut first. */
  readonly planes = new Float64Array(PLANE_COUNT * PLANE_VALUES);
  count = 0;
  /** The least square of distance in the sample. A member that is nearer may cost as much as many, so it gets all planes. */
  nearest = 0;

  find(f32: Float32Array, { first, stride }: MemberRange, page: CopyPage, volume: ViewVolume, eye: ViewVolume['eye']) {
    const { planes } = volume;
    const step = Math.floor(page.count / SAMPLE_SIZE);
    const isSampled = step >= LEAST_SAMPLE_STEP;
    let cutting = isSampled ? 0 : -1;
    this.nearest = Infinity;
    for (let place = step >> 1; isSampled && place < page.count; place += step) {
      const at = first + page.indexAt(place) * stride + MEMBER.position;
      const x = f32[at];
      const y = f32[at + 1];
      const z = f32[at + 2];
      const square = (x - eye.x) ** 2 + (y - eye.y) ** 2 + (z - eye.z) ** 2;
      if (square < this.nearest) this.nearest = square;
      for (let plane = 0, from = 0; plane < PLANE_COUNT; plane++, from += PLANE_VALUES) {
        cutting |= +(planes[from] * x + planes[from + 1] * y + planes[from + 2] * z + planes[from + 3] < 0) << plane;
      }
    }
    this.count = 0;
    for (let plane = 0, last = PLANE_COUNT; plane < PLANE_COUNT; plane++) {
      const to = (cutting & (1 << plane) ? this.count++ : --last) * PLANE_VALUES;
      for (let value = 0; value < PLANE_VALUES; value++) this.planes[to + value] = planes[plane * PLANE_VALUES + value];
    }
  }
}
