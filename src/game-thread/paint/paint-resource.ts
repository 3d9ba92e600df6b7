import { PAGE_VERTICES } from '../../shared/paint/paint-layout.js';
import { PAINT_PATCH, PAINT_PROXY, type PaintDescription } from '../../shared/paint/paint-records.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { PaintLayer } from './paint-layer.js';

/** Sending this many unchanged pages costs less than another command and upload. */
const MERGED_GAP = 4;

/** Sends the pages that changed as commands, which are never skipped. Strokes between two publications coalesce. */
export class PaintResource extends Component {
  readonly proxy = PAINT_PROXY;
  id = -1;

  constructor(private readonly layer: PaintLayer) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    this.id = link.id;
    this.layer.onChange = () => this.markChanged();
  }

  override onRemove(): void {
    this.layer.onChange = undefined;
  }

  override describe(): PaintDescription {
    return { texels: this.layer.layout.texels };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { dirty } = this.layer;
    if (fresh) {
      dirty.take();
      this.sendAll(link);
    } else {
      dirty.takeRuns((first, end) => this.sendColors(link, first * PAGE_VERTICES, end * PAGE_VERTICES), MERGED_GAP);
    }
  }

  private sendAll(link: ComponentLink): void {
    const { lods, colorTexels, texels } = this.layer.layout;
    this.sendColors(link, 0, colorTexels);
    const start = beginPatch(link, colorTexels, texels);
    for (const painted of lods.flatMap(({ parts }) => parts)) {
      link.heap.f32.set(this.layer.placesOf(painted), start + (painted.firstPlace - colorTexels) * 4);
    }
  }

  private sendColors(link: ComponentLink, first: number, end: number): void {
    const start = beginPatch(link, first, end);
    link.heap.f32.set(this.layer.colors.subarray(first * 4, end * 4), start);
  }
}

/** Returns the float of the heap at which to write the texels from `first` to `end`. */
function beginPatch(link: ComponentLink, first: number, end: number): number {
  const header = link.command(0, (PAINT_PATCH.stride + (end - first) * 4) * 4) / 4;
  link.heap.u32[header + PAINT_PATCH.firstTexel] = first;
  return header + PAINT_PATCH.stride;
}
