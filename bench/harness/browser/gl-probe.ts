// Keeps the rasteriser out of the timings: every GL call is made, but a draw is cut to its first primitive.
import type { Picture } from '../case.js';
import type { FrameSample, Run } from '../protocol.js';

type Gl = WebGL2RenderingContext;

/** The vertices of one primitive, by mode: POINTS, three kinds of line, three kinds of triangle. */
const PRIMITIVE_VERTICES = [1, 2, 2, 2, 3, 3, 3];

export class GlProbe {
  /** The last uncut frame. */
  picture: Picture | undefined;
  private gl: Gl | undefined;
  private kind: Run['kind'] = 'warm-up';
  private draws = 0;
  private readonly pixel = new Uint8Array(4);

  constructor() {
    this.wrapDraws();
    this.wrapMultiDraws();
  }

  /** Times `draw`, then waits until the GPU has done what it was sent. */
  measure(kind: Run['kind'], draw: () => void): FrameSample {
    this.kind = kind;
    this.draws = 0;
    const start = performance.now();
    draw();
    const end = performance.now();
    if (kind === 'uncut') this.picture = this.readPicture();
    else this.read(1, 1, this.pixel);
    this.kind = 'warm-up';
    return { ms: end - start, drainMs: performance.now() - end, draws: this.draws };
  }

  private read(width: number, height: number, bytes: Uint8Array): void {
    this.gl?.readPixels(0, 0, width, height, this.gl.RGBA, this.gl.UNSIGNED_BYTE, bytes);
  }

  private readPicture(): Picture {
    if (!this.gl) throw new Error('Nothing was drawn.');
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    const bytes = new Uint8Array(width * height * 4);
    this.read(width, height, bytes);
    const rows = Array.from({ length: height }, (_, y) => [...bytes.subarray(y * width * 4, (y + 1) * width * 4)]);
    return { width, height, data: rows.reverse().flat() };
  }

  /** Counts a draw, and says whether to cut it. */
  private cuts(gl: Gl): boolean {
    this.gl = gl;
    this.draws++;
    // What set-up paints into a render target may never be painted again, and the uncut frame must show it.
    if (this.kind === 'warm-up') return gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) === null;
    return this.kind !== 'uncut';
  }

  /** The wrappers are written out, because rest arguments would add garbage and time to each of a peer's many draws. */
  private wrapDraws(): void {
    const probe = this;
    const { prototype } = WebGL2RenderingContext;
    const { clear, drawArrays, drawElements, drawRangeElements, drawArraysInstanced, drawElementsInstanced } =
      prototype;
    prototype.clear = function (mask) {
      probe.gl = this;
      clear.call(this, mask);
    };
    prototype.drawArrays = function (mode, first, count) {
      drawArrays.call(this, mode, first, probe.cuts(this) ? one(mode, count) : count);
    };
    prototype.drawElements = function (mode, count, type, offset) {
      drawElements.call(this, mode, probe.cuts(this) ? one(mode, count) : count, type, offset);
    };
    prototype.drawRangeElements = function (mode, start, end, count, type, offset) {
      drawRangeElements.call(this, mode, start, end, probe.cuts(this) ? one(mode, count) : count, type, offset);
    };
    prototype.drawArraysInstanced = function (mode, first, count, instances) {
      if (probe.cuts(this)) drawArraysInstanced.call(this, mode, first, one(mode, count), Math.min(instances, 1));
      else drawArraysInstanced.call(this, mode, first, count, instances);
    };
    prototype.drawElementsInstanced = function (mode, count, type, offset, instances) {
      const cut = probe.cuts(this);
      if (cut) drawElementsInstanced.call(this, mode, one(mode, count), type, offset, Math.min(instances, 1));
      else drawElementsInstanced.call(this, mode, count, type, offset, instances);
    };
  }

  /** A multi-draw becomes one primitive of its first draw. */
  private wrapMultiDraws(): void {
    const probe = this;
    const { prototype } = WebGL2RenderingContext;
    const getExtension: (name: string) => Record<string, (...args: unknown[]) => void> | null = prototype.getExtension;
    /** Where each function has its list of vertex counts. A list is followed by an offset into it. */
    const COUNTS_AT = { Arrays: 3, ArraysInstanced: 3, Elements: 1, ElementsInstanced: 1 };
    prototype.getExtension = function (this: Gl, name: string) {
      const extension = getExtension.call(this, name);
      if (name !== 'WEBGL_multi_draw' || !extension) return extension;
      for (const [kind, countsAt] of Object.entries(COUNTS_AT)) {
        const draw = Object.getPrototypeOf(extension)[`multiDraw${kind}WEBGL`];
        extension[`multiDraw${kind}WEBGL`] = (...args) => {
          if (probe.cuts(this) && args.at(-1) !== 0) {
            args.splice(countsAt, 2, [PRIMITIVE_VERTICES[args[0] as number]], 0);
            if (kind.endsWith('Instanced')) args.splice(-3, 2, [1], 0);
            args[args.length - 1] = 1;
          }
          draw.apply(extension, args);
        };
      }
      return extension;
    } as Gl['getExtension'];
  }
}

function one(mode: number, count: number): number {
  return Math.min(count, PRIMITIVE_VERTICES[mode]);
}
