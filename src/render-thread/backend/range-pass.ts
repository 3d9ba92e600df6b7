import { DoubleSide, Material, NoBlending, type WebGLRenderer } from 'three';
import type { ProxyContext } from '../core/proxy.js';
import { countDrawLayers, LAYER_WIDTH, type LayerTarget } from './layered-texture.js';
import { RangeProgram } from './range-program.js';
import { RecordTexture } from './record-texture.js';
import { glOf } from './renderer-access.js';
import { withRoom } from './with-room.js';

/** Programs that nothing runs are kept up to this many, so that a one-shot effect is not compiled for each shot. */
const MAX_UNUSED_PROGRAMS = 48;
const RECTANGLE_VERTICES = 6;

/**
 * Runs fragment shaders over ranges of texels, any number of ranges in one draw. Add rows and ranges, and then draw them
 * inside `run`. It may be called in the middle of a render, and leaves the renderer as it found it.
 */
export class RangePass {
  /** How many layers one draw can write. */
  readonly drawLayers: number;
  /** Texels of rows and rectangles so far. A draw takes the rectangles that were added between two readings of it. */
  length = 0;
  private words = new Uint32Array(0);
  private readonly gl: WebGL2RenderingContext;
  private readonly list: RecordTexture;
  private readonly noAttributes: WebGLVertexArrayObject;
  private readonly drawState = Object.assign(new Material(), { blending: NoBlending, depthTest: false });
  private readonly programs = new Map<string, { program: RangeProgram; users: number }>();
  /** From the one that has been unused for longest. */
  private readonly unused = new Set<string>();

  constructor(readonly renderer: WebGLRenderer) {
    this.gl = glOf(renderer);
    this.drawLayers = countDrawLayers(renderer);
    this.list = new RecordTexture(renderer, 'uvec4');
    this.noAttributes = this.gl.createVertexArray();
    this.drawState.side = DoubleSide;
  }

  /** The program of that text. Give it back with `release`. */
  acquire(fragment: string): RangeProgram {
    const entry = this.programs.get(fragment) ?? { program: new RangeProgram(this.renderer, fragment), users: 0 };
    this.programs.set(fragment, entry);
    this.unused.delete(fragment);
    entry.users++;
    return entry.program;
  }

  release(program: RangeProgram): void {
    const { programs, unused } = this;
    for (const [text, entry] of programs) if (entry.program === program && --entry.users === 0) unused.add(text);
    if (unused.size <= MAX_UNUSED_PROGRAMS) return;
    const [oldest] = unused;
    programs.get(oldest)?.program.dispose();
    programs.delete(oldest);
    unused.delete(oldest);
  }

  /** Adds whole texels for shaders to read, and returns the first. */
  addRow(source: Uint32Array, start = 0, end = source.length): number {
    const first = this.grow((end - start) / 4);
    for (let from = start, to = first * 4; from < end; ) this.words[to++] = source[from++];
    return first;
  }

  /** Adds `count` texels from `first`, whose indices count from `firstIndex`. */
  addRange(first: number, count: number, row: number, firstIndex: number): void {
    // At most three rectangles: the rest of a row, whole rows, and the start of a row.
    for (let next = first, end = first + count; next < end; ) {
      const left = next % LAYER_WIDTH;
      const top = (next - left) / LAYER_WIDTH;
      const width = Math.min(LAYER_WIDTH - left, end - next);
      const height = width === LAYER_WIDTH ? Math.floor((end - next) / LAYER_WIDTH) : 1;
      const at = this.grow(1) * 4;
      this.words[at] = left | (top << 16);
      this.words[at + 1] = (left + width) | ((top + height) << 16);
      this.words[at + 2] = row;
      this.words[at + 3] = firstIndex - first;
      next += width * height;
    }
  }

  /** Uploads what was added, calls `draws`, and starts a new list. */
  run(draws: () => void): void {
    const { gl, length } = this;
    this.length = 0;
    this.list.upload({ u32: this.words }, 0, length * 16);
    this.words = withRoom(this.words, length * 4);
    this.renderer.state.setMaterial(this.drawState, false, 0);
    // These go past three's cache, and are put back.
    const framebuffer = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const attributes = gl.getParameter(gl.VERTEX_ARRAY_BINDING);
    const viewport = gl.getParameter(gl.VIEWPORT);
    const scissored = gl.isEnabled(gl.SCISSOR_TEST);
    gl.bindVertexArray(this.noAttributes);
    if (scissored) gl.disable(gl.SCISSOR_TEST);
    try {
      draws();
    } finally {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
      gl.bindVertexArray(attributes);
      gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
      if (scissored) gl.enable(gl.SCISSOR_TEST);
    }
  }

  /** Draws the rectangles from `first` to `end` with a program that is in use. */
  draw(program: RangeProgram, target: LayerTarget, first: number, end: number): void {
    const { gl } = this;
    const { width, height } = target.layers[0][0];
    target.bind(gl.DRAW_FRAMEBUFFER);
    gl.viewport(0, 0, width, height);
    program.setPair('targetSize', width, height);
    program.setTexture('ranges', this.list.texture);
    gl.drawArrays(gl.TRIANGLES, first * RECTANGLE_VERTICES, (end - first) * RECTANGLE_VERTICES);
  }

  dispose(): void {
    for (const { program } of this.programs.values()) program.dispose();
    this.programs.clear();
    this.list.dispose();
    this.gl.deleteVertexArray(this.noAttributes);
  }

  private grow(texels: number): number {
    this.length += texels;
    if (this.length * 4 > this.words.length) {
      const grown = new Uint32Array(this.length * 8);
      grown.set(this.words);
      this.words = grown;
    }
    return this.length - texels;
  }
}

export function createRangePass({ renderer }: ProxyContext): RangePass {
  return new RangePass(renderer);
}
