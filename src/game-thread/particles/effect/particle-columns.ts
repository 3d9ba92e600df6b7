import type { Matrix4 } from 'three';
import { TwinloopError } from '../../../shared/errors.js';
import type { HeapViews } from '../../../shared/heap-views.js';
import { ATTRIBUTES, type Attribute, ID } from './attributes.js';

/** Component `c` of particle `i` is `heap.f32[offsets[c] + i * stride]`. A stride of 0 means one value for all. */
export interface Column {
  offsets: readonly number[];
  stride: 0 | 1;
}

/** An emitter's particles as typed arrays. A particle's index changes when others die; its id does not. */
export class ParticleColumns {
  private readonly views = new Map<Attribute, Float32Array[]>();
  private idView: Uint32Array | undefined;

  /** @internal */
  constructor(
    private readonly heap: HeapViews,
    private readonly emitter: { name: string; capacity: number },
    private readonly firstColumns: ReadonlyMap<Attribute, number>,
    /** The first column's index in `heap.f32`, and the words from one column to the next. */
    private readonly start: number,
    private readonly columnWords: number,
    /** Writes the matrix that takes positions in the columns to the world. */
    readonly getFrameMatrix: (target: Matrix4) => Matrix4,
  ) {}

  get ids(): Uint32Array {
    const [offset] = this.locate(ID).offsets;
    this.idView ??= this.heap.u32.subarray(offset, offset + this.emitter.capacity);
    return this.idView;
  }

  has(attribute: Attribute): boolean {
    return this.firstColumns.has(attribute);
  }

  /** One array for each component. They stay valid while the system is in its world. */
  get(attribute: Attribute): Float32Array[] {
    let views = this.views.get(attribute);
    if (!views) {
      views = this.locate(attribute).offsets.map((at) => this.heap.f32.subarray(at, at + this.emitter.capacity));
      this.views.set(attribute, views);
    }
    return views;
  }

  /** The particle leaves in this tick if a column module asks, and else in the next. */
  kill(index: number): void {
    this.get(ATTRIBUTES.lifetime)[0][index] = 0;
  }

  /** @internal */
  locate(attribute: Attribute): Column {
    const first = this.firstColumns.get(attribute);
    if (first !== undefined) return this.at(attribute.initial.map((_, component) => first + component));
    const cause = `emitter "${this.emitter.name}" keeps no column for "${attribute?.name}".`;
    throw new TwinloopError('INVALID_ARGUMENT', `${cause} List it in the emitter's attributes.`);
  }

  /** @internal */
  at(columns: readonly number[]): Column {
    return { offsets: columns.map((column) => this.start + column * this.columnWords), stride: 1 };
  }

  /** @internal Sets an attribute of the first `count` particles to its starting value. */
  reset(attribute: Attribute, count: number): void {
    for (const [index, view] of this.get(attribute).entries()) view.fill(attribute.initial[index], 0, count);
  }
}
