import { Matrix4, Sphere, Vector3 } from 'three';
import { isBlended } from '../../shared/materials/shader-map.js';
import { RadixSort } from '../../shared/particles/radix-sort.js';
import { ViewVolume } from '../copies/view-volume.js';
import type { ProxyContext } from '../core/proxy.js';
import type { DepthSorter } from './depth-sorter.js';
import { MAX_LAYERS, QuadOrder } from './quad-order.js';
import { createQuadBatches, type QuadsProxy } from './quads-proxy.js';

/** Overlap is judged on a grid of this many cells each way. A row of them is the bits of one word. */
const CELLS = 32;
/** Each layer lies at least this share of its depth behind the one before, so that three cannot take them for a tie. */
const LEAST_GAP = 1e-6;

/** One draw of a batch, and the cells of the screen that its emitters cover. */
interface Layer {
  batch: QuadsProxy;
  index: number;
  depth: number;
  readonly rows: Int32Array;
  readonly bounds: Sphere;
}

interface Placed {
  batch: QuadsProxy;
  emitter: number;
  depth: number;
}

const toView = new Matrix4();
const toClip = new Matrix4();
const point = new Vector3();
const depthFloat = new Float32Array(1);
const depthBits = new Int32Array(depthFloat.buffer);
/** The cells of the emitter that is being placed. */
const covered = { columns: 0, firstRow: 0, lastRow: 0 };

/**
 * Splits batches into the fewest draws that keep their emitters in order of depth. Going from front to back, an emitter
 * joins the nearest draw of its batch that it can reach without passing a draw that covers it on the screen. Additive
 * draws may pass each other, so with nothing else about, they are never split.
 */
class QuadLayers {
  private readonly batches: ReturnType<typeof createQuadBatches>;
  private readonly volume = new ViewVolume();
  /** Both are kept from frame to frame, to be filled again. */
  private readonly layers: Layer[] = [];
  private readonly placed: Placed[] = [];
  private readonly radix = new RadixSort();
  private layerCount = 0;

  constructor(private readonly context: ProxyContext) {
    this.batches = context.service(createQuadBatches);
    this.batches.arrange = () => this.arrange();
  }

  dispose(): void {}

  private arrange(): void {
    const { camera, root } = this.context;
    if (!this.volume.update(camera, root) && !this.batches.stale) return;
    this.batches.stale = false;
    let blended = 0;
    let covering = false;
    for (const batch of this.batches.members) {
      for (let index = 0; index < batch.layers.length; index++) batch.layers[index].object.visible = index === 0;
      batch.layers[0].bounds = batch.bounds.all;
      batch.order?.reset();
      if (!takesPart(batch)) continue;
      blended++;
      covering ||= batch.surface.blend !== 'additive';
    }
    this.layerCount = 0;
    if (blended > 1 && covering) {
      toView.multiplyMatrices(camera.matrixWorldInverse, root.matrixWorld);
      toClip.multiplyMatrices(camera.projectionMatrix, toView);
      this.sortEmitters();
      for (let turn = 0; turn < this.placed.length; turn++) this.place(this.placed[this.radix.order[turn]]);
    } else this.placed.length = 0;
    this.layers.length = this.layerCount;
  }

  private sortEmitters(): void {
    const { placed, volume, radix } = this;
    let count = 0;
    for (const batch of this.batches.members) {
      if (!takesPart(batch)) continue;
      const { spheres, count: emitters } = batch.bounds;
      batch.order ??= new QuadOrder(this.context, batch);
      if (batch.order.layerOf.length !== emitters) batch.order.layerOf = new Uint8Array(emitters);
      for (let emitter = 0; emitter < emitters; emitter++) {
        if (spheres[emitter * 4 + 3] < 0) continue;
        const { x, y, z } = point.fromArray(spheres, emitter * 4);
        placed[count] ??= { batch, emitter, depth: 0 };
        const each = placed[count++];
        each.batch = batch;
        each.emitter = emitter;
        // What is out of view comes last and splits nothing. It is kept for the other cameras of a host.
        each.depth = volume.sees(x, y, z, spheres[emitter * 4 + 3]) ? volume.depthOf(x, y, z) : Number.MAX_VALUE;
      }
    }
    placed.length = count;
    radix.reset(count);
    for (let index = 0; index < count; index++) {
      // A float's bits are in its order, once a negative one's are turned over and the sign is.
      depthFloat[0] = placed[index].depth;
      radix.keys[index] = depthBits[0] ^ ((depthBits[0] >> 31) | (1 << 31));
    }
    radix.sort(2 ** 32 - 1);
  }

  private place({ batch, emitter, depth }: Placed): void {
    const { spheres } = batch.bounds;
    const radius = spheres[emitter * 4 + 3];
    const isSeen = depth < Number.MAX_VALUE;
    point.fromArray(spheres, emitter * 4);
    covered.columns = isSeen ? (-1 << edgeCell(0, radius, -1)) & (-1 >>> (CELLS - 1 - edgeCell(0, radius, 1))) : 0;
    covered.firstRow = edgeCell(1, radius, -1);
    covered.lastRow = edgeCell(1, radius, 1);
    const layer = this.layerFor(batch, depth);
    for (let row = covered.firstRow; row <= covered.lastRow; row++) layer.rows[row] |= covered.columns;
    layer.bounds.radius = Math.max(layer.bounds.radius, layer.bounds.center.distanceTo(point) + radius);
    (batch.order as QuadOrder).layerOf[emitter] = layer.index;
  }

  private layerFor(batch: QuadsProxy, depth: number): Layer {
    let farthest: Layer | undefined;
    let reachable: Layer | undefined;
    let blocked = false;
    for (let at = this.layerCount - 1; at >= 0 && !(blocked && farthest); at--) {
      const layer = this.layers[at];
      if (layer.batch === batch) {
        farthest ??= layer;
        if (!blocked) reachable = layer;
      }
      blocked ||= mustFollow(layer, batch);
    }
    const index = farthest ? farthest.index + 1 : 0;
    return reachable ?? (index < MAX_LAYERS ? this.addLayer(batch, index, depth) : (farthest as Layer));
  }

  /** three sorts draws by the centres of their spheres, so a layer's is at its nearest emitter, which is at `point`. */
  private addLayer(batch: QuadsProxy, index: number, depth: number): Layer {
    const before = this.layers[this.layerCount - 1]?.depth ?? -Infinity;
    this.layers[this.layerCount] ??= { batch, index, depth, rows: new Int32Array(CELLS), bounds: new Sphere() };
    const layer = this.layers[this.layerCount++];
    layer.batch = batch;
    layer.index = index;
    layer.depth = depth;
    layer.rows.fill(0);
    layer.bounds.set(point, 0);
    if (depth < Number.MAX_VALUE) {
      layer.depth = Math.max(depth, before + (Math.abs(depth) + 1) * LEAST_GAP);
      const { elements } = toView;
      const toEye = layer.bounds.center.set(elements[2], elements[6], elements[10]);
      toEye.setLength(depth - layer.depth).add(point);
    }
    if (index === batch.layers.length) batch.addLayer();
    batch.layers[index].object.visible = true;
    batch.layers[index].bounds = layer.bounds;
    return layer;
  }
}

/** The last cell along an axis of the screen, toward `side`, that a sphere at `point` may reach. */
function edgeCell(axis: number, radius: number, side: number): number {
  const { elements: clip } = toClip;
  const { x, y, z } = point;
  const w = clip[3] * x + clip[7] * y + clip[11] * z + clip[15];
  const center = (clip[axis] * x + clip[axis + 4] * y + clip[axis + 8] * z + clip[axis + 12]) / w;
  const nearest = w - radius * Math.sqrt(clip[3] ** 2 + clip[7] ** 2 + clip[11] ** 2);
  const slope = Math.sqrt(
    (clip[axis] - center * clip[3]) ** 2 +
      (clip[axis + 4] - center * clip[7]) ** 2 +
      (clip[axis + 8] - center * clip[11]) ** 2,
  );
  const edge = nearest > 0 ? center + (side * radius * slope) / nearest : side;
  return Math.min(Math.max(Math.floor(((edge + 1) / 2) * CELLS), 0), CELLS - 1);
}

function takesPart({ latest, surface }: QuadsProxy): boolean {
  return latest.count > 0 && isBlended(surface.blend);
}

/** Whether `layer` must be drawn after an emitter of `batch` that is behind it in the `covered` cells. */
function mustFollow({ batch: { surface }, rows }: Layer, { surface: own }: QuadsProxy): boolean {
  if (surface.order !== own.order || (surface.blend === 'additive' && own.blend === 'additive')) return false;
  for (let row = covered.firstRow; row <= covered.lastRow; row++) if (rows[row] & covered.columns) return true;
  return false;
}

const createQuadLayers = (context: ProxyContext) => new QuadLayers(context);

/** Has a batch culled emitter by emitter, and from now on keeps all of the renderer's batches in order. */
export function keepInOrder(context: ProxyContext, batch: QuadsProxy, sorter?: DepthSorter): void {
  batch.order = new QuadOrder(context, batch, sorter);
  context.service(createQuadLayers);
}
