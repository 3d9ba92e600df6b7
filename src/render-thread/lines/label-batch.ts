import type { Camera, Matrix4, PerspectiveCamera, Texture, Vector2 } from 'three';
import { LABEL } from '../../shared/lines/label-records.js';
import { RecordTexture } from '../backend/record-texture.js';
import { withRoom } from '../backend/with-room.js';
import { blendFor, type Frame, type ProxyContext } from '../core/proxy.js';
import { type Glyph, type GlyphCache, NOT_STORED } from './glyph-cache.js';
import { ANCHOR, GLYPH, LABEL_FACTORY, packPair } from './label-factory.js';
import { EXTENT, LabelLayout, STATE } from './label-layout.js';
import type { OverlapFilter } from './overlap-filter.js';
import { createQuadMesh, RENDER_ORDER } from './quad-mesh.js';

/** One list of labels in one draw. A label has glyphs on the GPU only once it has been in view. */
export class LabelBatch {
  /** The records in the heap, and the tick that wrote them. */
  readonly source = { pointer: 0, bytes: 0, tick: 0 };
  /** Whether any label is on its way between two places. */
  moves = false;
  private readonly layout: LabelLayout;
  private anchors = new Uint32Array();
  private depths = new Float32Array();
  private records = new Uint32Array();
  /** Whether the glyphs on the GPU are not those of the labels that are stored. */
  private isStale = false;
  private readonly glyphTexture: RecordTexture;
  private readonly anchorTexture: RecordTexture;
  private readonly quads: ReturnType<typeof createQuadMesh>;

  constructor(
    private readonly context: ProxyContext,
    private readonly cache: GlyphCache,
    atlas: Texture,
    private readonly viewport: Vector2,
    material: number,
    beforeDraw: (camera: Camera) => void,
  ) {
    this.layout = new LabelLayout(cache);
    this.glyphTexture = new RecordTexture(context.renderer, 'uvec4');
    this.anchorTexture = new RecordTexture(context.renderer, 'uvec4');
    const uniforms = {
      labelGlyphs: { value: this.glyphTexture.texture },
      labelAnchors: { value: this.anchorTexture.texture },
      labelAtlas: { value: atlas },
      labelViewport: { value: viewport },
    };
    this.quads = createQuadMesh(context, RENDER_ORDER.labels, { material, factory: LABEL_FACTORY, uniforms });
    this.quads.binding.onBeforeDraw = beforeDraw;
  }

  /** Reads `source` anew, and forgets all glyphs. */
  list(): void {
    const { layout, source } = this;
    const { heap, renderer } = this.context;
    layout.list(heap.i32, source.pointer / 4, (source.pointer + source.bytes) / 4, renderer.getPixelRatio());
    this.anchors = withRoom(this.anchors, layout.count * ANCHOR.stride);
    if (this.depths.buffer !== this.anchors.buffer) this.depths = new Float32Array(this.anchors.buffer);
    this.isStale = true;
    this.quads.mesh.visible = layout.count > 0;
    // No draw will come to give the room back.
    if (layout.count === 0) this.upload();
  }

  /** Projects the anchors, in doubles, and gives `filter` those that are in view. */
  place(camera: Camera, { elements: toClip }: Matrix4, frame: Readonly<Frame>, filter: OverlapFilter): void {
    const { anchors, depths, layout, viewport } = this;
    const { extents } = layout;
    const { i32, f32, f64 } = this.context.heap;
    const blend = blendFor(frame, this.source.tick);
    const bend = 4 * blend * (1 - blend);
    const { isPerspectiveCamera, far } = camera as PerspectiveCamera;
    const { reversedDepth } = camera;
    const nearest = reversedDepth ? 1 : -1;
    const isLogarithmic = this.context.renderer.capabilities.logarithmicDepthBuffer && isPerspectiveCamera;
    const logScale = isLogarithmic ? 2 / Math.log2(far + 1) : 0;
    this.moves = false;
    for (let index = 0; index < layout.count; index++) {
      const extent = index * EXTENT.stride;
      const record = extents[extent + EXTENT.record];
      const from = (record + LABEL.previous) / 2;
      const to = (record + LABEL.current) / 2;
      this.moves ||=
        blend < 1 && (f64[from] !== f64[to] || f64[from + 1] !== f64[to + 1] || f64[from + 2] !== f64[to + 2]);
      const x = f64[from] + (f64[to] - f64[from]) * blend + f32[record + LABEL.bend] * bend;
      const y = f64[from + 1] + (f64[to + 1] - f64[from + 1]) * blend + f32[record + LABEL.bend + 1] * bend;
      const z = f64[from + 2] + (f64[to + 2] - f64[from + 2]) * blend + f32[record + LABEL.bend + 2] * bend;
      const w = toClip[3] * x + toClip[7] * y + toClip[11] * z + toClip[15];
      const right = (((toClip[0] * x + toClip[4] * y + toClip[8] * z + toClip[12]) / w) * viewport.x) / 2;
      const up = (((toClip[1] * x + toClip[5] * y + toClip[9] * z + toClip[13]) / w) * viewport.y) / 2;
      const clipDepth = (toClip[2] * x + toClip[6] * y + toClip[10] * z + toClip[14]) / w;
      // From -1 at the near plane to 1 at the far one.
      const depth = reversedDepth ? 1 - 2 * clipDepth : clipDepth;
      const anchor = index * ANCHOR.stride;
      anchors[anchor + ANCHOR.alpha] = 0;
      if (!(Math.abs(depth) <= 1 && i32[record + LABEL.alpha] > 0)) continue;
      const pastSide = Math.abs(right) - viewport.x / 2;
      const pastEnd = Math.abs(up) - viewport.y / 2;
      if (!(pastSide < extents[extent + EXTENT.halfWidth] && pastEnd < extents[extent + EXTENT.halfHeight])) continue;
      if (extents[extent + EXTENT.state] === STATE.listed) layout.layOut(i32, extent);
      const halfWidth = extents[extent + EXTENT.halfWidth];
      const halfHeight = extents[extent + EXTENT.halfHeight];
      if (pastSide >= halfWidth || pastEnd >= halfHeight) continue;
      anchors[anchor + ANCHOR.alpha] = i32[record + LABEL.alpha];
      const column = Math.round(viewport.x / 2 + right);
      const row = Math.round(viewport.y / 2 - up);
      anchors[anchor + ANCHOR.pixel] = packPair(column, row);
      anchors[anchor + ANCHOR.color] = i32[record + LABEL.color];
      const drawnDepth = isLogarithmic ? Math.log2(1 + w) * logScale - 1 : clipDepth;
      depths[anchor + ANCHOR.depth] = i32[record + LABEL.foreground] ? nearest : drawnDepth;
      const rank = i32[record + LABEL.hideOverlap] ? depth : -2;
      filter.add(anchors, anchor + ANCHOR.alpha, rank, column, row, halfWidth, halfHeight);
    }
  }

  /** Puts in the atlas the labels that are shown, up to an area in pixels. Returns whether there was room for all. */
  store(maxArea: number): boolean {
    const { count, extents, glyphs } = this.layout;
    let fits = true;
    for (let index = 0; index < count; index++) {
      const extent = index * EXTENT.stride;
      if (extents[extent + EXTENT.state] !== STATE.laidOut || !this.shows(index)) continue;
      if (4 * extents[extent + EXTENT.halfWidth] * extents[extent + EXTENT.halfHeight] > maxArea) continue;
      for (let at = extents[extent + EXTENT.first]; at < extents[extent + EXTENT.end]; at++) {
        if (glyphs[at].spot === NOT_STORED && !this.cache.store(glyphs[at])) fits = false;
      }
      extents[extent + EXTENT.state] = STATE.stored;
      this.isStale = true;
    }
    return fits;
  }

  /** Adds the glyphs of the labels that are shown. */
  collect(found: Set<Glyph>): void {
    const { count, extents, glyphs } = this.layout;
    for (let index = 0; index < count; index++) {
      if (!this.shows(index)) continue;
      const extent = index * EXTENT.stride;
      for (let at = extents[extent + EXTENT.first]; at < extents[extent + EXTENT.end]; at++) found.add(glyphs[at]);
    }
  }

  upload(): void {
    this.anchorTexture.upload({ u32: this.anchors }, 0, this.layout.count * ANCHOR.stride * 4);
    if (this.isStale) this.uploadGlyphs();
    this.isStale = false;
  }

  dispose(): void {
    for (const part of [this.quads, this.glyphTexture, this.anchorTexture]) part.dispose();
  }

  private shows(index: number): boolean {
    return this.anchors[index * ANCHOR.stride + ANCHOR.alpha] !== 0;
  }

  /** In the order of the list, so that later labels cover earlier ones. */
  private uploadGlyphs(): void {
    const { count, extents, glyphs, offsets, glyphCount } = this.layout;
    const records = withRoom(this.records, glyphCount * GLYPH.stride);
    this.records = records;
    let words = 0;
    for (let index = 0; index < count; index++) {
      const extent = index * EXTENT.stride;
      if (extents[extent + EXTENT.state] !== STATE.stored) continue;
      for (let at = extents[extent + EXTENT.first]; at < extents[extent + EXTENT.end]; at++) {
        const { spot, width, height } = glyphs[at];
        if (spot === NOT_STORED) continue;
        records[words + GLYPH.label] = index;
        records[words + GLYPH.offset] = offsets[at];
        records[words + GLYPH.spot] = spot;
        records[words + GLYPH.size] = packPair(width, height);
        words += GLYPH.stride;
      }
    }
    const bytes = this.glyphTexture.uploadWhatFits({ u32: records }, 0, words * 4, this.context.report);
    this.quads.mesh.geometry.setQuadCount(bytes / 4 / GLYPH.stride);
  }
}
