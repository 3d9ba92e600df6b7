import { Color, type WebGLRenderer } from 'three';
import type { DrawColor, TextItem } from '../../shared/widgets/draw-list.js';
import { canvasFont } from '../../shared/widgets/font.js';
import { type Bounds, scaleOut } from '../backend/bounds.js';
import { type AtlasCell, CanvasAtlas, type CanvasPen, MAX_CELL, resetPen } from '../backend/canvas-atlas.js';

/** The atlas starts at `firstSide`. Panels may take it to `keptSide`, and the labels in view on to `maxSide`. */
export const ATLAS = { firstSide: 1024, keptSide: 2048, maxSide: 8192 };
const MAX_SHARED = 4096;
const MAX_SCALES = 8;

const color = new Color();

type TextRun = Omit<TextItem, 'kind' | 'x' | 'y'>;

/** What a 2D canvas draws, from an anchor. */
export interface Raster {
  readonly ink: Bounds;
  readonly byScale: Map<number, Tiles>;
  draw(pen: CanvasPen): void;
  /** Whether others may show it too. */
  shared?: boolean;
  /** Of a run of text. */
  readonly advance?: number;
}

/** A raster at one scale, in tiles of `MAX_CELL`. Only those that are asked for are drawn. */
export interface Tiles {
  readonly raster: Raster;
  readonly scale: number;
  /** In texels. */
  readonly ink: Bounds;
  readonly cells: (AtlasCell | undefined)[];
}

/**
 * The text and custom drawings of panels and labels, in one atlas. Whoever finds it full clears it, so each user checks
 * `atlas.generation` before it draws. Whole runs keep the browser's shaping, bidirectional order and font fallback.
 */
export class Rasters {
  readonly atlas: CanvasAtlas;
  private readonly known = new Map<string, Raster>();
  /** Never drawn on, so that it keeps its font from one run to the next. */
  private readonly ruler = new OffscreenCanvas(1, 1).getContext('2d') as CanvasPen;
  private rulerStyle = '';

  constructor(renderer: WebGLRenderer) {
    this.atlas = new CanvasAtlas(renderer, ATLAS.firstSide);
  }

  ofText(run: TextRun): Raster {
    const { text, font, lang, direction, outline } = run;
    const style = `${canvasFont(font)}\n${lang}\n${direction}`;
    const [red, green, blue] = run.color;
    const key = `${style}\n${red} ${green} ${blue} ${outline?.width} ${outline?.color}\n${text}`;
    const known = this.known.get(key);
    if (known) return known;
    if (style !== this.rulerStyle) {
      // A canvas ignores a font that it cannot parse, and would measure with the last run's.
      resetPen(this.ruler);
      chooseFont(this.ruler, run);
      this.rulerStyle = style;
    }
    const metrics = this.ruler.measureText(text);
    const ink = inkOf(metrics, 1 + (outline?.width ?? 0));
    return this.share(key, { ink, byScale: new Map(), draw: (pen) => drawText(pen, run), advance: metrics.width });
  }

  /** The raster that is known by `key`, which from now on is `raster` if there was none. */
  share(key: string, raster: Raster): Raster {
    const known = this.known.get(key);
    if (known) return known;
    if (this.known.size === MAX_SHARED) this.known.clear();
    this.known.set(key, raster);
    raster.shared = true;
    return raster;
  }

  /** Where a tile is in the atlas. It is drawn if it is not there, and is undefined if there is no room. */
  cellOf(tiles: Tiles, column: number, row: number): AtlasCell | undefined {
    const { ink, cells } = tiles;
    const index = row * Math.ceil((ink.right - ink.left) / MAX_CELL) + column;
    if (cells[index]?.generation !== this.atlas.generation) cells[index] = this.rasterize(tiles, column, row);
    return cells[index];
  }

  /** A live drawing gives its room back, so that it does not push the text out of the atlas. */
  release({ shared, byScale }: Raster): void {
    if (shared) return;
    for (const { cells } of byScale.values()) for (const cell of cells) if (cell) this.atlas.free(cell);
  }

  dispose(): void {
    this.atlas.dispose();
  }

  /** Apart from `cellOf`, where its closure would cost an allocation in every call. */
  private rasterize({ raster, scale, ink }: Tiles, column: number, row: number): AtlasCell | undefined {
    const left = ink.left + column * MAX_CELL;
    const top = ink.top + row * MAX_CELL;
    return this.atlas.add(Math.min(ink.right - left, MAX_CELL), Math.min(ink.bottom - top, MAX_CELL), (pen) => {
      pen.setTransform(scale, 0, 0, scale, -left, -top);
      raster.draw(pen);
    });
  }
}

/** For `context.shared`. */
export function createRasters({ renderer }: { renderer: WebGLRenderer }): Rasters {
  return new Rasters(renderer);
}

export function tilesOf(raster: Raster, scale: number): Tiles {
  let tiles = raster.byScale.get(scale);
  if (!tiles) {
    // A resolution that is animated would add one for good each time.
    if (raster.byScale.size > MAX_SCALES) raster.byScale.clear();
    tiles = { raster, scale, ink: scaleOut(raster.ink, scale), cells: [] };
    raster.byScale.set(scale, tiles);
  }
  return tiles;
}

function chooseFont(pen: CanvasPen, { font, lang, direction = 'ltr' }: TextRun): void {
  if (lang) Object.assign(pen, { lang });
  pen.font = canvasFont(font);
  pen.direction = direction;
  pen.textAlign = 'left';
}

function drawText(pen: CanvasPen, run: TextRun): void {
  const { text, outline } = run;
  chooseFont(pen, run);
  if (outline) {
    Object.assign(pen, { strokeStyle: toStyle(outline.color), lineWidth: outline.width * 2, lineJoin: 'round' });
    pen.globalAlpha = outline.color[3];
    pen.strokeText(text, 0, 0);
    pen.globalAlpha = 1;
  }
  pen.fillStyle = toStyle(run.color);
  pen.fillText(text, 0, 0);
}

function toStyle(channels: DrawColor): string {
  return color.fromArray(channels).getStyle();
}

/** The whole pixels that text covers, from its anchor, with `margin` all round. */
function inkOf(metrics: TextMetrics, margin: number): Bounds {
  return {
    left: Math.floor(-metrics.actualBoundingBoxLeft - margin),
    top: Math.floor(-metrics.actualBoundingBoxAscent - margin),
    right: Math.ceil(metrics.actualBoundingBoxRight + margin),
    bottom: Math.ceil(metrics.actualBoundingBoxDescent + margin),
  };
}
