import { type Camera, MathUtils, Matrix4, Vector2 } from 'three';
import { now } from '../../shared/clock.js';
import { TwinloopError } from '../../shared/errors.js';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { LABEL_CHANNEL, type LabelsDescription } from '../../shared/lines/label-records.js';
import type { CanvasAtlas } from '../backend/canvas-atlas.js';
import { readViewportSize } from '../backend/viewport.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { ATLAS, createRasters } from '../text/rasters.js';
import { type Glyph, GlyphCache } from './glyph-cache.js';
import { LabelBatch } from './label-batch.js';
import { OverlapFilter } from './overlap-filter.js';

/** An atlas larger than `ATLAS.keptSide` shrinks once what is in view has filled less than `share` of it for `ms`. */
const SHRINK = { share: 1 / 32, ms: 1000 };
/** The most of the atlas that the labels in view should fill: when they have filled it, and when panels have. */
const SHARE = { alone: 1 / 2, withPanels: 1 / 4 };
/** The largest atlas takes labels by their area in pixels, so that if it runs out it is the huge ones that suffer. */
const SMALL_FIRST = [2 ** 13, 2 ** 16, Infinity];

/**
 * Draws a world's labels in a call for each channel. They are placed during the draw, when its camera and viewport are known. While
 * neither they nor the view change, a frame does no work for them.
 */
class LabelsProxy implements RenderProxy {
  private readonly atlas: CanvasAtlas;
  private readonly cache: GlyphCache;
  private readonly viewport = new Vector2();
  private readonly toClip = new Matrix4();
  private readonly filter = new OverlapFilter(this.viewport);
  private readonly batches: LabelBatch[];
  private readonly placed = { toClip: new Matrix4(), viewport: new Vector2(), pixelRatio: 0, generation: 0 };
  private frame: Readonly<Frame> = { tick: 0, time: 0, blend: 1 };
  private due = false;
  /** Whether even the largest atlas could not hold what was in view. */
  private overflows = false;
  private hasReported = false;
  /** When the view last needed much of a large atlas. Infinite while it does. */
  private neededAt = 0;

  constructor(
    private readonly context: ProxyContext,
    { material }: LabelsDescription,
  ) {
    const beforeDraw = (camera: Camera) => this.beforeDraw(camera);
    const rasters = context.shared(createRasters);
    this.atlas = rasters.atlas;
    this.placed.generation = rasters.atlas.generation;
    this.cache = new GlyphCache(rasters);
    this.batches = Object.values(LABEL_CHANNEL).map(
      () => new LabelBatch(context, this.cache, this.atlas.texture, this.viewport, material, beforeDraw),
    );
  }

  records({ channel, pointer, bytes, tick }: RecordRange): void {
    Object.assign(this.batches[channel].source, { pointer, bytes, tick });
    this.batches[channel].list();
    this.due = true;
    // With no label left, no draw will say so.
    this.neededAt = Math.min(this.neededAt, now());
  }

  /** A label may be all that moves, and must be drawn until it has arrived. */
  update(frame: Readonly<Frame>): boolean {
    for (const { source } of this.batches) if (blendFor(frame, source.tick) < 1) return true;
    return false;
  }

  prepare(frame: Readonly<Frame>): void {
    this.frame = frame;
    this.due ||= this.batches.some(isMoving);
    if (this.atlas.side > ATLAS.keptSide && now() - this.neededAt > SHRINK.ms) this.restart(ATLAS.firstSide);
  }

  dispose(): void {
    for (const batch of this.batches) batch.dispose();
    // Panels may go on using it.
    if (this.atlas.side > ATLAS.keptSide) this.atlas.clear(ATLAS.firstSide);
  }

  private beforeDraw(camera: Camera): void {
    const { batches, toClip, viewport, placed } = this;
    const { renderer, root } = this.context;
    const panelsCleared = placed.generation !== this.atlas.generation;
    if (panelsCleared || placed.pixelRatio !== renderer.getPixelRatio()) this.relist();
    readViewportSize(renderer, camera, viewport);
    toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(root.matrixWorld);
    if (!this.due && toClip.equals(placed.toClip) && viewport.equals(placed.viewport)) return;
    placed.toClip.copy(toClip);
    placed.viewport.copy(viewport);
    this.place(camera);
    const share = panelsCleared ? SHARE.withPanels : SHARE.alone;
    const isCrowded = panelsCleared && this.sideFor(share) > this.atlas.side;
    if (this.overflows || isCrowded || !this.store(Infinity)) this.refill(camera, this.sideFor(share));
    for (const batch of batches) batch.upload();
    this.due = false;
    const { side } = this.atlas;
    if (side <= ATLAS.keptSide) return;
    this.neededAt = this.areaInView() > SHRINK.share * side ** 2 ? Infinity : Math.min(this.neededAt, now());
  }

  private place(camera: Camera): void {
    for (const batch of this.batches) batch.place(camera, this.toClip, this.frame, this.filter);
    this.filter.resolve();
  }

  private store(maxArea: number): boolean {
    let fits = true;
    for (const batch of this.batches) fits = batch.store(maxArea) && fits;
    return fits;
  }

  /** Clears the atlas, and stores only what is in view. */
  private refill(camera: Camera, leastSide: number): void {
    const { maxSide } = this;
    for (let side = Math.max(leastSide, this.atlas.side); ; side *= 2) {
      this.restart(Math.min(side, maxSide));
      this.place(camera);
      this.overflows = false;
      for (const maxArea of SMALL_FIRST) this.overflows = !this.store(maxArea) || this.overflows;
      if (!this.overflows || side >= maxSide) break;
    }
    this.neededAt = now();
    if (!this.overflows || this.hasReported) return;
    this.hasReported = true;
    const limit = `${maxSide} texels a side${maxSide < ATLAS.maxSide ? " (this GPU's MAX_TEXTURE_SIZE)" : ''}`;
    const cause = `the labels in view need more than an atlas of ${limit}, so the largest lose glyphs.`;
    this.context.report(new TwinloopError('LIMIT_REACHED', `${cause} Use hideOverlap, or a smaller fontSize.`));
  }

  private restart(side: number): void {
    this.atlas.clear(side);
    this.relist();
  }

  private relist(): void {
    this.placed.generation = this.atlas.generation;
    this.placed.pixelRatio = this.context.renderer.getPixelRatio();
    this.cache.clear();
    for (const batch of this.batches) batch.list();
    this.due = true;
  }

  /** The side of an atlas that the labels in view would fill by `share` at most. */
  private sideFor(share: number): number {
    return Math.min(MathUtils.ceilPowerOfTwo(Math.sqrt(this.areaInView() / share)), this.maxSide);
  }

  private get maxSide(): number {
    return Math.min(ATLAS.maxSide, this.context.renderer.capabilities.maxTextureSize);
  }

  private areaInView(): number {
    const glyphs = new Set<Glyph>();
    for (const batch of this.batches) batch.collect(glyphs);
    let area = 0;
    for (const { width, height } of glyphs) area += width * height;
    return area;
  }
}

export function createLabelsProxy(context: ProxyContext, description: LabelsDescription): RenderProxy {
  return new LabelsProxy(context, description);
}

function isMoving(batch: LabelBatch): boolean {
  return batch.moves;
}
