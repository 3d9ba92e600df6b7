import { DirtyPages } from '../../shared/dirty-pages.js';
import { COLUMN, PAGE_SIZE, TRACK } from '../../shared/meshes/instance-records.js';
import { LayeredTexture, LayerTarget } from '../backend/layered-texture.js';
import type { RangePass } from '../backend/range-pass.js';
import type { RangeProgram } from '../backend/range-program.js';
import type { ProxyContext } from '../core/proxy.js';
import type { ColumnTexture } from './column-texture.js';
import { ROW } from './interpolation-pass.js';

/** A position, then a quaternion. */
const POSE_TEXELS = 2;

/** The poses that one batch's instances have in this frame, on the GPU. Only pages that move are worked out again. */
export class InstancePoses {
  readonly texels: LayeredTexture;
  readonly stalePages = new DirtyPages();
  private readonly target: LayerTarget;
  private readonly row = new Uint32Array(ROW.stride);
  private readonly rowFloats = new Float32Array(this.row.buffer);
  /** Where its row and its rectangles are in the pass's list. */
  private rowTexel = 0;
  private start = 0;
  private end = 0;
  private pass!: RangePass;

  constructor(
    { renderer }: ProxyContext,
    private readonly data: ColumnTexture,
    private readonly capacity: number,
  ) {
    this.texels = new LayeredTexture(renderer, 1);
    this.texels.reserve(capacity * POSE_TEXELS, 0);
    this.target = new LayerTarget(renderer, [[this.texels, 0]]);
    for (let column = 0; column < TRACK.stride; column++) {
      this.row[ROW.positionColumns + column] = data.columns[COLUMN.positions + column].firstTexel;
      this.row[ROW.quaternionColumns + column] = data.columns[COLUMN.quaternions + column].firstTexel;
    }
    this.row[ROW.capacity] = capacity;
  }

  /** As in `INSTANCE_STATE`. */
  setTime(now: number, span: number): void {
    this.rowFloats[ROW.now] = now;
    this.rowFloats[ROW.span] = span;
  }

  /** Lists the stale pages, for the next `draw`. */
  addTo(pass: RangePass): void {
    this.pass = pass;
    this.rowTexel = pass.addRow(this.row);
    this.start = pass.length;
    this.stalePages.takeRuns(this.addPages);
    this.end = pass.length;
  }

  draw(program: RangeProgram): void {
    program.setTexture('samples', this.data.texture.texture);
    this.pass.draw(program, this.target, this.start, this.end);
  }

  dispose(): void {
    this.target.dispose();
    this.texels.dispose();
  }

  private readonly addPages = (firstPage: number, endPage: number): void => {
    const first = firstPage * PAGE_SIZE * POSE_TEXELS;
    const end = Math.min(endPage * PAGE_SIZE, this.capacity) * POSE_TEXELS;
    this.pass.addRange(first, end - first, this.rowTexel, first);
  };
}
