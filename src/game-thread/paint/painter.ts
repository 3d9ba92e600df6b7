import type { Matrix4 } from 'three';
import type { ModelData } from '../../shared/assets/model-data.js';
import type { ModelPose } from '../../shared/assets/pose-vertices.js';
import { PAGE_VERTICES, type PaintedPart, type PaintLayout } from '../../shared/paint/paint-layout.js';
import { Brush } from './brush.js';
import { BrushSearch } from './brush-search.js';
import { Ink } from './ink.js';
import { PaintHistory } from './paint-history.js';
import { checkPaintable, PAGE_FLOATS, PaintLayer } from './paint-layer.js';
import { PosedPart } from './posed-part.js';
import { spatialOrderOf } from './spatial-order.js';

const originals = new Float32Array(PAGE_FLOATS);

/** Changes the paint of one mesh. It takes arguments that have been checked. */
export class Painter {
  readonly brush = new Brush();
  readonly ink = new Ink();
  readonly history = new PaintHistory();
  /** None until a colour is written. */
  layer: PaintLayer | undefined;
  readonly layout: PaintLayout;
  private readonly posed = new PosedPart();
  private readonly search: BrushSearch;
  /** The part that is being painted. */
  private painted!: PaintedPart;

  /** `show` is given each new layer, or none. If it throws, nothing has changed. */
  constructor(
    private readonly model: ModelData,
    private readonly show: (layer: PaintLayer | undefined) => void,
  ) {
    this.layout = checkPaintable(model);
    this.search = new BrushSearch(this.brush, this.posed, (first, count, weights) =>
      this.applyInk(first, count, weights),
    );
  }

  /** Applies the ink within the brush, on all LODs. Returns how many vertices it reached. */
  stroke(toWorld: Matrix4, pose: ModelPose | undefined): number {
    const toBrush = this.brush.enter(toWorld);
    let reached = 0;
    for (const { parts } of this.layout.lods) {
      for (const painted of parts) {
        if (pose?.hidden?.[painted.part.node]) continue;
        this.painted = painted;
        reached += this.search.run(this.posed.set(this.model, painted.part, pose, toBrush));
      }
    }
    this.history.endCall();
    return reached;
  }

  /** Applies the ink to some vertices of a LOD. */
  paintVertices(lod: number, vertices: ArrayLike<number>): void {
    const { parts } = this.layout.lods[lod];
    for (let index = 0; index < vertices.length; index++) {
      this.painted = findPart(parts, vertices[index]);
      const { places } = spatialOrderOf(this.model.primitives[this.painted.part.primitive]);
      this.applyInk(places[vertices[index] - this.painted.firstVertex], 1, undefined);
    }
    this.history.endCall();
  }

  /** Replaces the colours of the LODs that are given, as one step. Pages that stay the same are not touched. */
  assign(lods: readonly (Float32Array | undefined)[]): void {
    const layer = this.layer ?? this.createLayer();
    for (const [lod, colors] of lods.entries()) {
      if (!colors) continue;
      for (const painted of this.layout.lods[lod].parts) {
        const places = layer.placesOf(painted);
        for (let at = 0; at < painted.vertexCount * 4; at++) {
          const texel = painted.firstColor + places[at >> 2];
          const value = colors[painted.firstVertex * 4 + at];
          if (layer.colors[texel * 4 + (at & 3)] === value) continue;
          this.touch(layer, texel);
          layer.colors[texel * 4 + (at & 3)] = value;
        }
      }
    }
    this.history.endCall();
  }

  /** Drops the layer, as one step. */
  clear(): void {
    const { layer } = this;
    if (!layer) return;
    this.dropLayer();
    this.history.saveCleared(layer);
  }

  /** Returns whether there was a step to undo or redo. */
  undoOrRedo(action: 'undo' | 'redo'): boolean {
    const { history } = this;
    history.endStep();
    const step = history.peek(action);
    if (!step) return false;
    const layer = this.layer ?? this.createLayer();
    if (action === 'redo' && step.clears) this.dropLayer();
    history.swap(action, layer);
    return true;
  }

  private applyInk(firstPlace: number, count: number, weights: Float32Array | undefined): void {
    if (this.ink.blend === 'erase') {
      if (!this.layer) return;
      this.readOriginals(firstPlace, count);
    }
    const layer = this.layer ?? this.createLayer();
    const texel = this.painted.firstColor + firstPlace;
    this.touch(layer, texel);
    this.ink.apply(layer.colors, texel * 4, count, weights, originals);
  }

  private touch(layer: PaintLayer, texel: number): void {
    const page = (texel / PAGE_VERTICES) | 0;
    this.history.save(layer, page);
    layer.markChanged(page);
  }

  private readOriginals(firstPlace: number, count: number): void {
    const primitive = this.model.primitives[this.painted.part.primitive];
    const { color } = primitive.attributes;
    const { vertices } = spatialOrderOf(primitive);
    for (let at = 0; at < count * 4; at++) {
      originals[at] = color ? color[vertices[firstPlace + (at >> 2)] * 4 + (at & 3)] : 1;
    }
  }

  private dropLayer(): void {
    this.show(undefined);
    this.layer = undefined;
  }

  private createLayer(): PaintLayer {
    const layer = new PaintLayer(this.model);
    this.show(layer);
    this.layer = layer;
    return layer;
  }
}

function findPart(parts: readonly PaintedPart[], vertex: number): PaintedPart {
  let low = 0;
  for (let high = parts.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (parts[middle].firstVertex <= vertex) low = middle;
    else high = middle - 1;
  }
  return parts[low];
}
