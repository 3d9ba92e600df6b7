import { ExternalTexture, MathUtils, type WebGLRenderer } from 'three';
import { glOf } from './renderer-access.js';
import { type Cell, ShelfPacker } from './shelf-packer.js';

/** The longest side of a cell. What is larger is cut into tiles. */
export const MAX_CELL = 1024;
const LEAST_CANVAS = 32;

export type CanvasPen = OffscreenCanvasRenderingContext2D;

export interface AtlasCell extends Cell {
  readonly generation: number;
}

/** What a 2D canvas has drawn, premultiplied, in one square texture. It is emptied only as a whole. */
export class CanvasAtlas {
  readonly texture = new ExternalTexture();
  side = 0;
  /** Counts the calls of `clear`. A cell of an earlier generation is invalid. */
  generation = 0;
  private readonly gl: WebGL2RenderingContext;
  /** One for each size class, because resizing a canvas costs more than drawing and uploading a line of text. */
  private readonly pens = new Map<number, CanvasPen>();
  private packer!: ShelfPacker;

  constructor(
    private readonly renderer: WebGLRenderer,
    side: number,
  ) {
    this.gl = glOf(renderer);
    this.clear(side);
  }

  /** Empties it, at `side` texels a side. */
  clear(side = this.side): void {
    const { gl, texture } = this;
    this.generation++;
    this.packer = new ShelfPacker(side, side, 4);
    if (side === this.side) return;
    this.side = side;
    this.dispose();
    texture.sourceTexture = gl.createTexture();
    this.renderer.state.bindTexture(gl.TEXTURE_2D, texture.sourceTexture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, side, side);
  }

  /** Stores what `draw` puts on a clear canvas of this size, if there is room. */
  add(width: number, height: number, draw: (pen: CanvasPen) => void): AtlasCell | undefined {
    const { gl } = this;
    const { state } = this.renderer;
    const cell = this.packer.allocate(width, height);
    if (!cell) return undefined;
    const pen = this.penFor(width, height);
    draw(pen);
    state.bindTexture(gl.TEXTURE_2D, this.texture.sourceTexture as WebGLTexture);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, cell.x, cell.y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pen.canvas);
    return { ...cell, generation: this.generation };
  }

  /** A clear canvas of at least this size, in its first state. */
  private penFor(width: number, height: number): CanvasPen {
    const [columns, rows] = [width, height].map((side) => MathUtils.ceilPowerOfTwo(Math.max(side, LEAST_CANVAS)));
    const key = columns * 2 * MAX_CELL + rows;
    let pen = this.pens.get(key);
    if (pen) resetPen(pen);
    // Kept in main memory, from where an upload is several times faster.
    pen ??= new OffscreenCanvas(columns, rows).getContext('2d', { willReadFrequently: true }) as CanvasPen;
    this.pens.set(key, pen);
    return pen;
  }

  free(cell: AtlasCell): void {
    if (cell.generation === this.generation) this.packer.free(cell);
  }

  dispose(): void {
    this.gl.deleteTexture(this.texture.sourceTexture);
  }
}

/** Clears it and its state. Safari has `reset()` only from 17.2. */
export function resetPen({ canvas }: CanvasPen): void {
  const { width } = canvas;
  canvas.width = width;
}
