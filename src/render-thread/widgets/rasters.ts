import { Color, type WebGLRenderer } from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { DrawColor, DrawingItem, TextItem } from '../../shared/widgets/draw-list.js';
import { canvasFont } from '../../shared/widgets/font.js';
import type { PenCommand, RecordedGradient } from '../../shared/widgets/pen-commands.js';
import { type AtlasCell, CanvasAtlas, type CanvasPen, inkOf, resetPen } from '../backend/canvas-atlas.js';
import { type Bounds, boundsAt } from './bounds.js';

const ATLAS_SIDE = 2048;
const MAX_SHARED = 4096;
/** A drawing this short is likely an icon, of which there are many alike. A longer one is likely live. */
const MAX_SHARED_COMMANDS = 24;

const color = new Color();

/** What a 2D canvas draws for an item, from the item's `x` and `y`. */
export interface Raster {
  readonly ink: Bounds;
  readonly shared: boolean;
  /** By scale, and then by tile. */
  readonly cells: Map<number, AtlasCell[]>;
  draw(pen: CanvasPen): void;
}

/** Runs of text and custom drawings. Whole runs keep the browser's shaping, bidirectional order and font fallback. */
export class Rasters {
  readonly atlas: CanvasAtlas;
  private readonly known = new Map<string, Raster>();
  /** Never drawn on, so that it keeps its font from one run to the next. */
  private readonly ruler = new OffscreenCanvas(1, 1).getContext('2d') as CanvasPen;
  private rulerStyle = '';
  private hasReported = false;

  /** `beforeReuse` must draw whatever still needs the atlas's content. */
  constructor(
    renderer: WebGLRenderer,
    private readonly beforeReuse: () => void,
    private readonly report: (error: TwinloopError) => void,
  ) {
    this.atlas = new CanvasAtlas(renderer, ATLAS_SIDE);
  }

  ofText(item: TextItem): Raster {
    const { text, font, lang, direction, letterSpacing, outline } = item;
    const style = `${font}\n${lang}\n${direction}\n${letterSpacing}`;
    const [red, green, blue] = item.color;
    const key = `${style}\n${red} ${green} ${blue} ${outline?.width} ${outline?.color}\n${text}`;
    const known = this.known.get(key);
    if (known) return known;
    if (style !== this.rulerStyle) {
      // A canvas ignores a font that it cannot parse, and would measure with the last run's.
      resetPen(this.ruler);
      chooseFont(this.ruler, item);
      this.rulerStyle = style;
    }
    const ink = inkOf(this.ruler.measureText(text), 1 + (outline?.width ?? 0));
    return this.share(key, { ink, shared: true, cells: new Map(), draw: (pen) => drawText(pen, item) });
  }

  ofDrawing({ width, height, commands }: DrawingItem): Raster {
    const shared = commands.length <= MAX_SHARED_COMMANDS;
    const draw = (pen: CanvasPen) => this.replay(pen, commands);
    const raster = { ink: boundsAt(0, 0, width, height), shared, cells: new Map(), draw };
    if (!shared) return raster;
    const key = JSON.stringify([width, height, commands]);
    return this.known.get(key) ?? this.share(key, raster);
  }

  /** A full atlas starts afresh, which costs only the rasters that are painted again. */
  store(width: number, height: number, draw: (pen: CanvasPen) => void): AtlasCell {
    const { atlas } = this;
    const cell = atlas.add(width, height, draw);
    if (cell) return cell;
    this.beforeReuse();
    atlas.clear();
    return atlas.add(width, height, draw) as AtlasCell;
  }

  /** A live drawing gives its room back, so that it does not push the text out of the atlas. */
  release({ shared, cells }: Raster): void {
    if (shared) return;
    for (const cell of [...cells.values()].flat()) this.atlas.free(cell);
  }

  private share(key: string, raster: Raster): Raster {
    if (this.known.size === MAX_SHARED) this.known.clear();
    this.known.set(key, raster);
    return raster;
  }

  private replay(pen: CanvasPen, commands: readonly PenCommand[]): void {
    const members = pen as unknown as Record<string, unknown>;
    try {
      for (const [name, ...values] of commands) {
        const member = members[name];
        if (typeof member === 'function') member.apply(pen, values);
        else if (name === 'font') pen.font = canvasFont(values[0] as string);
        else members[name] = typeof values[0] === 'object' ? toGradient(pen, values[0] as RecordedGradient) : values[0];
      }
    } catch (thrown) {
      const problem = `a custom drawing stops at a call that the canvas refuses (${thrown}). Check its arguments.`;
      if (!this.hasReported) this.report(new TwinloopError('INVALID_ARGUMENT', problem));
      this.hasReported = true;
    }
  }
}

function chooseFont(pen: CanvasPen, { font, lang, direction = 'ltr', letterSpacing }: TextItem): void {
  if (lang) Object.assign(pen, { lang });
  pen.font = canvasFont(font);
  pen.direction = direction;
  pen.textAlign = 'left';
  if (letterSpacing) pen.letterSpacing = `${letterSpacing}px`;
}

function drawText(pen: CanvasPen, item: TextItem): void {
  const { text, outline } = item;
  chooseFont(pen, item);
  if (outline) {
    Object.assign(pen, { strokeStyle: toStyle(outline.color), lineWidth: outline.width * 2, lineJoin: 'round' });
    pen.globalAlpha = outline.color[3];
    pen.strokeText(text, 0, 0);
    pen.globalAlpha = 1;
  }
  pen.fillStyle = toStyle(item.color);
  pen.fillText(text, 0, 0);
}

function toStyle(channels: DrawColor): string {
  return color.fromArray(channels).getStyle();
}

function toGradient(pen: CanvasPen, { create, numbers, stops }: RecordedGradient): CanvasGradient {
  const gradient = (pen[create] as (...values: number[]) => CanvasGradient)(...numbers);
  for (const [offset, stop] of stops) gradient.addColorStop(offset, stop);
  return gradient;
}
