import { TwinloopError } from '../../shared/errors.js';
import type { ComponentLink } from '../core/component-link.js';
import { type BatchId, type Timed, ticksOf } from './common-options.js';
import { Label } from './label.js';
import type { LineBatcher } from './line-batcher.js';
import type { LineSink } from './line-sink.js';
import type { LineStyle } from './line-style.js';
import { checkSegments, type Floats } from './point-lists.js';

export interface Call {
  timing: Timed;
  /** The tick that ends it, once it is published. */
  expiry?: number;
  draw(sink: LineSink): void;
}

/** Keeps what is drawn while the batcher downloads, for as long as it would have lasted. */
export class PendingLines implements LineSink {
  /** None once the download has failed. */
  private calls: Call[] | undefined = [];

  /** `open` makes the batcher, unless the lines have been removed. */
  constructor(
    private readonly link: ComponentLink,
    open: (code: typeof import('./line-batcher.js')) => LineBatcher | undefined,
  ) {
    const { world } = link;
    const stopAging = link.on('endOfTick', () => {
      this.calls = this.calls?.filter(({ expiry }) => expiry !== world.tick);
    });
    const drawn = import('./line-batcher.js').then((code) => open(code)?.replay(this.calls as Call[]));
    const report = (cause: unknown) =>
      link.report(new TwinloopError('ASSET_FETCH_FAILED', `the code that draws lines did not load (${cause}).`));
    link.holdFences(
      drawn.catch(report).then(() => {
        this.calls = undefined;
        stopAging();
      }),
    );
  }

  stroke(style: LineStyle, path: number[], count: number): undefined {
    const own = path.slice(0, count * 3);
    this.keep(style.clone(), (sink, kept) => sink.stroke(kept, own, count));
  }

  fill(style: LineStyle, path: number[], count: number, indices?: ArrayLike<number>): void {
    const own = [path.slice(0, count * 3), count, indices && Array.from(indices)] as const;
    this.keep(style.clone(), (sink, kept) => sink.fill(kept, ...own));
  }

  segments(style: LineStyle, ends: Floats, colors?: Floats): void {
    checkSegments(ends, colors);
    const own = [ends.slice(), colors?.slice()] as const;
    this.keep(style.clone(), (sink, kept) => sink.segments(kept, ...own));
  }

  spareLabel(): Label {
    return new Label();
  }

  label(label: Label): void {
    this.keep(label, (sink) => sink.label(label));
  }

  clear(batch: BatchId | undefined): void {
    this.calls = this.calls?.filter(({ timing }) => batch !== undefined && timing.batch !== batch);
  }

  publish(): void {
    const { tick, dt } = this.link.world;
    for (const call of this.calls ?? []) call.expiry ??= tick + ticksOf(call.timing, dt);
  }

  private keep<Kept extends Timed>(timing: Kept, draw: (sink: LineSink, kept: Kept) => void): void {
    this.calls?.push({ timing, draw: (sink) => draw(sink, timing) });
    this.link.markChanged();
  }
}
