import { type Camera, MathUtils, Matrix4, Vector2 } from 'three';
import { now } from '../../shared/clock.js';
import { TwinloopError } from '../../shared/errors.js';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { LABEL_CHANNEL, type LabelsDescription } from '../../shared/lines/label-records.js';
import { readViewportSize } from '../backend/viewport.js';
import type { Frame, ProxyContext, RenderProxy } from '../core/proxy.js';
import { type Glyph, GlyphCache, LABEL_ATLAS } from './glyph-cache.js';
import { LabelSheet } from './label-sheet.js';
import { OverlapFilter } from './overlap-filter.js';

/** An atlas larger than `side` shrinks once what is in view has filled less than `share` of it for `ms`. */
const SHRINK = { side: 2048, share: 1 / 32, ms: 1000 };
/** The largest atlas takes labels by their area in pixels, so that if it runs out it is the huge ones that suffer. */
const SMALL_FIRST = [2 ** 13, 2 ** 16, Infinity];

/**
 * Draws a world's labels in two calls. They are placed during the draw, when its camera and viewport are known. While
 * neither they nor the view change, a frame does no work for them.
 */
class LabelsProxy implements RenderProxy {
  private readonly cache: GlyphCache;
  private readonly viewport = new Vector2();
  private readonly toClip = new Matrix4();
  private readonly filter = new OverlapFilter(this.viewport);
  private readonly sheets: LabelSheet[];
  private readonly placed = { toClip: new Matrix4(), viewport: new Vector2(), pixelRatio: 0 };
  private frame: Readonly<Frame> = { tick: 0, time: 0, blend: 1 };
  private due = false;
  /** Whether even the largest atlas could not hold what was in view. */
  private isShort = false;
  private hasReported = false;
  /** When the view last needed much of a large atlas. Infinite while it does. */
  private neededAt = 0;

  constructor(
    private readonly context: ProxyContext,
    { material }: LabelsDescription,
  ) {
    const beforeDraw = (camera: Camera) => this.beforeDraw(camera);
    this.cache = new GlyphCache(context.renderer);
    this.sheets = Object.values(LABEL_CHANNEL).map(
      () => new LabelSheet(context, this.cache, this.viewport, material, beforeDraw),
    );
  }

  records({ channel, pointer, bytes, tick }: RecordRange): void {
    Object.assign(this.sheets[channel].source, { pointer, bytes, tick });
    this.sheets[channel].list();
    this.due = true;
    // With no label left, no draw will say so.
    this.neededAt = Math.min(this.neededAt, now());
  }

  prepare(frame: Readonly<Frame>): void {
    this.frame = frame;
    this.due ||= this.sheets.some(isMoving);
    if (this.cache.atlas.side > SHRINK.side && now() - this.neededAt > SHRINK.ms) this.restart(LABEL_ATLAS.firstSide);
  }

  dispose(): void {
    for (const part of [...this.sheets, this.cache.atlas]) part.dispose();
  }

  private beforeDraw(camera: Camera): void {
    const { sheets, toClip, viewport, placed } = this;
    const { renderer, root } = this.context;
    if (placed.pixelRatio !== renderer.getPixelRatio()) {
      placed.pixelRatio = renderer.getPixelRatio();
      for (const sheet of sheets) sheet.list();
      this.due = true;
    }
    readViewportSize(renderer, camera, viewport);
    toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(root.matrixWorld);
    if (!this.due && toClip.equals(placed.toClip) && viewport.equals(placed.viewport)) return;
    placed.toClip.copy(toClip);
    placed.viewport.copy(viewport);
    this.place(camera);
    if (this.isShort || !this.store(Infinity)) this.refill(camera);
    for (const sheet of sheets) sheet.upload();
    this.due = false;
    const { side } = this.cache.atlas;
    if (side <= SHRINK.side) return;
    this.neededAt = this.areaInView() > SHRINK.share * side ** 2 ? Infinity : Math.min(this.neededAt, now());
  }

  private place(camera: Camera): void {
    for (const sheet of this.sheets) sheet.place(camera, this.toClip, this.frame, this.filter);
    this.filter.resolve();
  }

  private store(maxArea: number): boolean {
    let fits = true;
    for (const sheet of this.sheets) fits = sheet.store(maxArea) && fits;
    return fits;
  }

  /** Starts the atlas afresh with only what is in view, at a size that this fills by half at most. */
  private refill(camera: Camera): void {
    const { atlas, maxSide } = this.cache;
    const wanted = MathUtils.ceilPowerOfTwo(Math.sqrt(2 * this.areaInView()));
    let side = Math.min(Math.max(wanted, atlas.side), maxSide);
    for (; ; side *= 2) {
      this.restart(Math.min(side, maxSide));
      this.place(camera);
      this.isShort = false;
      for (const maxArea of SMALL_FIRST) this.isShort = !this.store(maxArea) || this.isShort;
      if (!this.isShort || side >= maxSide) break;
    }
    this.neededAt = now();
    if (!this.isShort || this.hasReported) return;
    this.hasReported = true;
    const limit = `${maxSide} texels a side${maxSide < LABEL_ATLAS.maxSide ? " (this GPU's MAX_TEXTURE_SIZE)" : ''}`;
    const cause = `the labels in view need more than an atlas of ${limit}, so the largest lose glyphs.`;
    this.context.report(new TwinloopError('LIMIT_REACHED', `${cause} Use hideOverlap, or a smaller fontSize.`));
  }

  private restart(side: number): void {
    this.cache.clear(side);
    for (const sheet of this.sheets) sheet.list();
    this.due = true;
  }

  private areaInView(): number {
    const glyphs = new Set<Glyph>();
    for (const sheet of this.sheets) sheet.collect(glyphs);
    let area = 0;
    for (const { width, height } of glyphs) area += width * height;
    return area;
  }
}

export function createLabelsProxy(context: ProxyContext, description: LabelsDescription): RenderProxy {
  return new LabelsProxy(context, description);
}

function isMoving(sheet: LabelSheet): boolean {
  return sheet.moves;
}
