import type { Camera } from 'three';
import { roundUp } from '../../shared/layout.js';
import { ViewVolume } from '../copies/view-volume.js';
import type { ProxyContext } from '../core/proxy.js';
import type { DepthSorter } from './depth-sorter.js';
import type { QuadsProxy } from './quads-proxy.js';

/** The most draws that a batch is split into. Its emitters behind so many changes of batch share the last. */
export const MAX_LAYERS = 64;
const CULLED = MAX_LAYERS;
/** With more than this share of an unsplit batch in view, drawing all of it costs less than listing the rest. */
const WORTH_CULLING = 0.75;

/** For each camera, lists the quads of a batch's emitters that it sees: layer by layer, and sorted if there is a sorter. */
export class QuadOrder {
  /** The layer of each emitter. Call `reset` before changing it. */
  layerOf = new Uint8Array(0);
  private readonly volume = new ViewVolume();
  /** The same for the last camera, with `CULLED` for what it does not see, and that again for each record. */
  private emitterLayers = new Uint8Array(0);
  private recordLayers = new Uint8Array(0);
  private readonly counts = new Uint32Array(MAX_LAYERS);
  /** Where each layer ends in the list. */
  private readonly ends = new Uint32Array(MAX_LAYERS);
  private list = new Uint32Array(0);
  private sorted: Uint32Array | undefined;
  private isListed = false;
  private boundsVersion = -1;
  private recordsVersion = -1;

  constructor(
    private readonly context: ProxyContext,
    private readonly batch: QuadsProxy,
    private readonly sorter?: DepthSorter,
  ) {}

  beforeDraw(camera: Camera, layer: number): void {
    const { batch, counts } = this;
    if (this.volume.update(camera, this.context.root) || this.boundsVersion !== batch.bounds.version)
      this.update(camera);
    batch.firstListed.value = this.isListed ? this.ends[layer] - counts[layer] : -1;
    batch.layers[layer].object.geometry.setQuadCount(counts[layer]);
  }

  /** Puts every emitter in the first layer. */
  reset(): void {
    this.layerOf.fill(0);
    this.boundsVersion = -1;
  }

  /** Gives back the room of a burst. Call it when the batch is empty. */
  trim(): void {
    this.sorter?.trim();
    this.sorted = undefined;
    this.resize(0);
    this.batch.drawList.reserve(0);
    for (const { object } of this.batch.layers) object.geometry.setQuadCount(0);
  }

  private update(camera: Camera): void {
    const { batch, counts } = this;
    const { latest } = batch;
    const layersChanged = this.cull();
    const seen = counts.reduce((sum, count) => sum + count);
    const sorted = seen > 0 ? this.sorter?.sort(this.context.heap, latest, batch.frames, camera) : undefined;
    const drawsAll = seen === counts[0] && seen > latest.count * WORTH_CULLING;
    const changed = layersChanged || sorted || this.recordsVersion !== latest.version;
    this.sorted = sorted ?? this.sorted;
    this.recordsVersion = latest.version;
    this.isListed = !drawsAll || this.sorted !== undefined;
    if (drawsAll) this.ends[0] = counts[0] = latest.count - batch.spareRecords;
    if (!changed || seen === 0) return;
    const list = drawsAll ? this.sorted : this.listByLayer();
    if (list) batch.drawList.upload({ u32: list }, 0, roundUp(drawsAll ? latest.count : seen, 4) * 4);
  }

  /** Counts the quads of each layer that the camera sees. Returns whether any emitter is drawn elsewhere than before. */
  private cull(): boolean {
    const { volume, counts, layerOf } = this;
    const { bounds, spareRecords } = this.batch;
    const { spheres } = bounds;
    let changed = this.emitterLayers.length !== bounds.count;
    if (changed) this.emitterLayers = new Uint8Array(bounds.count);
    counts.fill(0);
    for (let emitter = 0, at = 0; emitter < bounds.count; emitter++, at += 4) {
      const radius = spheres[at + 3];
      const isSeen = radius >= 0 && volume.sees(spheres[at], spheres[at + 1], spheres[at + 2], radius);
      const layer = isSeen ? (layerOf[emitter] ?? 0) : CULLED;
      if (isSeen) counts[layer] += bounds.endRecord(emitter) - bounds.firstRecord(emitter) - spareRecords;
      changed ||= layer !== this.emitterLayers[emitter];
      this.emitterLayers[emitter] = layer;
    }
    this.boundsVersion = bounds.version;
    return changed;
  }

  private listByLayer(): Uint32Array {
    const { bounds, latest, spareRecords } = this.batch;
    const { count } = latest;
    if (this.list.length < count + 4 || this.list.length > (count + 4) * 8) this.resize(count * 2 + 4);
    const { list, recordLayers, counts, ends, sorted } = this;
    recordLayers.fill(CULLED, 0, count);
    for (let emitter = 0; emitter < bounds.count; emitter++) {
      const layer = this.emitterLayers[emitter];
      if (layer !== CULLED)
        recordLayers.fill(layer, bounds.firstRecord(emitter), bounds.endRecord(emitter) - spareRecords);
    }
    ends[0] = 0;
    for (let layer = 1; layer < MAX_LAYERS; layer++) ends[layer] = ends[layer - 1] + counts[layer - 1];
    for (let place = 0; place < count; place++) {
      const record = sorted ? sorted[place] : place;
      const layer = recordLayers[record];
      if (layer !== CULLED) list[ends[layer]++] = record;
    }
    return list;
  }

  private resize(records: number): void {
    this.list = new Uint32Array(records);
    this.recordLayers = new Uint8Array(records);
  }
}
