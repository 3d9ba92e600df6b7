import { HOST_PAINT_PROXY, type HostPaintDescription, PAINTED_VERTEX } from '../../shared/host-objects/records.js';
import { PAGE_VERTICES } from '../../shared/paint/paint-layout.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { spatialOrderOf } from '../paint/spatial-order.js';

/** Sends the pages of a layer that changed, by vertex, since a host's colours lie in the order of its vertices. */
export class HostPaint extends Component {
  readonly proxy = HOST_PAINT_PROXY;

  constructor(
    private readonly layer: PaintLayer,
    private readonly description: HostPaintDescription,
  ) {
    super();
  }

  override onAdd(): void {
    this.layer.onChange = () => this.markChanged();
  }

  override onRemove(): void {
    this.layer.onChange = undefined;
  }

  override describe(): HostPaintDescription {
    return this.description;
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const pages = this.layer.dirty.take();
    if (fresh) this.send(link, 0, Infinity);
    else for (const page of pages) this.send(link, page * PAGE_VERTICES, (page + 1) * PAGE_VERTICES);
  }

  private send(link: ComponentLink, first: number, end: number): void {
    const { colors, model } = this.layer;
    const { vertices } = spatialOrderOf(model.primitives[0]);
    const count = Math.min(end, vertices.length) - first;
    let record = link.command(0, count * PAINTED_VERTEX.stride * 4) / 4;
    const { u32, f32 } = link.heap;
    for (let place = first; place < first + count; place++, record += PAINTED_VERTEX.stride) {
      u32[record + PAINTED_VERTEX.vertex] = vertices[place];
      for (let channel = 0; channel < 4; channel++)
        f32[record + PAINTED_VERTEX.color + channel] = colors[place * 4 + channel];
    }
  }
}
