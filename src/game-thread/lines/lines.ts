import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { LINE_DEPTHS } from '../../shared/lines/line-records.js';
import { Component } from '../component.js';
import type { ComponentLink } from '../component-link.js';
import { readVector, type VectorLike } from '../values/vector.js';
import { LastingLines } from './lasting-lines.js';
import { type BatchId, checkBatch, type LineOptions, LineStyle } from './line-style.js';
import { TickBatch } from './tick-batch.js';

const NO_OPTIONS: LineOptions = {};

/**
 * Draws lines from game code, one call each.
 *
 * @example
 * world.onTick(() => world.lines.box(crate.position, [1, 1, 1], { color: '#00ff00' }));
 * world.lines.line(muzzle, hit, { color: 'red', lifetime: 2, batch: 'shots' });
 */
export class Lines extends Component {
  readonly proxy = undefined;
  private readonly style = new LineStyle();
  private readonly from = [0, 0, 0];
  private readonly to = [0, 0, 0];
  /** The centre and the size of the shape that is being drawn. */
  private readonly shape = new Float64Array(6);
  private tickBatches: (TickBatch | undefined)[] = [];
  private lasting!: LastingLines;

  line(from: VectorLike, to: VectorLike, options = NO_OPTIONS): void {
    this.style.read(options);
    this.draw(from, to);
  }

  /** The twelve edges of an axis-aligned box, by its centre and its full size. */
  box(center: VectorLike, size: VectorLike, options = NO_OPTIONS): void {
    const { from, to, shape } = this;
    readVector('center', center, shape, 0);
    readVector('size', size, shape, 3);
    if (Math.min(shape[3], shape[4], shape[5]) < 0) throw invalid('size', 'at least 0 on every axis', size);
    this.style.read(options);
    // A corner has a bit for each axis, and an edge runs from it along each axis whose bit is clear.
    for (let corner = 0; corner < 8; corner++) {
      for (let along = 0; along < 3; along++) {
        if ((corner >> along) & 1) continue;
        for (let axis = 0; axis < 3; axis++) {
          from[axis] = to[axis] = shape[axis] + (((corner >> axis) & 1) - 0.5) * shape[3 + axis];
        }
        to[along] = shape[along] + 0.5 * shape[3 + along];
        this.draw(from, to);
      }
    }
  }

  /** Removes the lines of one batch, or all lines. */
  clear(batch?: BatchId): void {
    this.lasting.clear(checkBatch(batch));
    if (batch === undefined) for (const tickBatch of this.tickBatches) tickBatch?.clear();
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    this.lasting = new LastingLines(link);
    link.on('endOfTick', () => {
      this.lasting.expire(link.world.tick);
      for (const tickBatch of this.tickBatches) tickBatch?.expire();
    });
  }

  /** @internal */
  override onRemove(): void {
    this.lasting.clear(undefined);
    this.tickBatches = [];
  }

  /** @internal */
  override publish({ world }: ComponentLink): void {
    this.lasting.schedule(world.tick);
  }

  /** The path of nearly every line. What is rare is kept out of it, so that it is inlined into the caller's loop. */
  private draw(from: VectorLike, to: VectorLike): void {
    const { style } = this;
    if (style.lasting || !this.tickBatches[style.layer]?.add(from, to, style)) this.drawSlowly(from, to);
  }

  private drawSlowly(givenFrom: VectorLike, givenTo: VectorLike): void {
    const { link, style } = this;
    if (!link) throw new TwinloopError('INVALID_STATE', 'these lines were removed. Read world.lines again.');
    const from = readVector('from', givenFrom, this.from);
    const to = readVector('to', givenTo, this.to);
    // A line drawn between ticks joins those on screen, which a snapshot could only replace.
    if (style.lasting || !link.midTick) {
      this.lasting.add(from, to, style);
      return;
    }
    const batch = this.tickBatches[style.layer] ?? this.addTickBatch(link, style.layer);
    batch.makeRoom(link);
    batch.add(from, to, style);
  }

  private addTickBatch(link: ComponentLink, layer: number): TickBatch {
    const batch = new TickBatch(LINE_DEPTHS[layer]);
    this.tickBatches[layer] = link.use(batch, () => batch);
    return batch;
  }
}
