import type { ModelData } from '../../shared/assets/model-data.js';
import { show } from '../../shared/check.js';
import { DirtyPages } from '../../shared/dirty-pages.js';
import { TwinloopError } from '../../shared/errors.js';
import { PAGE_VERTICES, type PaintedPart, type PaintLayout, paintLayoutOf } from '../../shared/paint/paint-layout.js';
import type { ComponentLink } from '../core/component-link.js';
import { PaintResource } from './paint-resource.js';
import { spatialOrderOf } from './spatial-order.js';

/** With their table of places, this many fill a record texture of 8,192 rows to less than two thirds. */
const MAX_PAINTED_VERTICES = 2 ** 23;
const MAX_READ_VERTICES = 2 ** 25;
export const PAGE_FLOATS = PAGE_VERTICES * 4;

/** The colours of one mesh, for all its LODs, as `PaintLayout` orders them. They start as the model's. */
export class PaintLayer {
  readonly layout: PaintLayout;
  readonly colors: Float32Array;
  readonly dirty: DirtyPages;
  /** Set while it is in a world. Called when a page changes while all are clean. */
  onChange: (() => void) | undefined;

  constructor(readonly model: ModelData) {
    this.layout = paintLayoutOf(model);
    const { colorTexels, lods } = this.layout;
    this.colors = new Float32Array(colorTexels * 4).fill(1);
    this.dirty = new DirtyPages(colorTexels / PAGE_VERTICES);
    for (const painted of lods.flatMap(({ parts }) => parts)) {
      const { color } = model.primitives[painted.part.primitive].attributes;
      if (!color) continue;
      const places = this.placesOf(painted);
      for (let at = 0; at < color.length; at++) {
        this.colors[(painted.firstColor + places[at >> 2]) * 4 + (at & 3)] = color[at];
      }
    }
  }

  /** For each vertex of a part, where its colour lies after the part's first. */
  placesOf({ part }: PaintedPart): Uint32Array {
    return spatialOrderOf(this.model.primitives[part.primitive]).places;
  }

  /** Puts it in the world for as long as `link` uses it. The result's `id` names its `PaintProxy`. */
  use(link: ComponentLink): PaintResource {
    return link.use(this, () => new PaintResource(this));
  }

  markChanged(page: number): void {
    if (this.dirty.mark(page) && this.dirty.count === 1) this.onChange?.();
  }
}

/** The layout of a model that is small enough to paint. */
export function checkPaintable(model: ModelData): PaintLayout {
  const layout = paintLayoutOf(model);
  if (layout.colorTexels <= MAX_PAINTED_VERTICES) return layout;
  const size = `model ${show(model.name)} takes ${layout.colorTexels} colours, and a mesh can have ${MAX_PAINTED_VERTICES}`;
  throw new TwinloopError('LIMIT_REACHED', `${size}. Split it into several models to paint it.`);
}

/** The colours of a LOD in the order of its vertices: a layer's, or else the model's own, or else white. */
export function readColors(model: ModelData, lod: number, layer: PaintLayer | undefined): Float32Array {
  const { parts, vertexCount } = paintLayoutOf(model).lods[lod];
  // A small model can place one primitive so often that no array would hold its colours.
  if (vertexCount > MAX_READ_VERTICES) checkPaintable(model);
  const colors = new Float32Array(vertexCount * 4).fill(1);
  for (const painted of parts) {
    const start = painted.firstVertex * 4;
    if (layer) {
      const places = layer.placesOf(painted);
      for (let at = 0; at < painted.vertexCount * 4; at++) {
        colors[start + at] = layer.colors[(painted.firstColor + places[at >> 2]) * 4 + (at & 3)];
      }
    } else {
      colors.set(model.primitives[painted.part.primitive].attributes.color ?? [], start);
    }
  }
  return colors;
}
