// Times a frame from outside the contender. In a cut frame every GL call is made, but the rasteriser is kept out.
import type { Picture } from '../case.js';
import type { FrameSample, Run } from '../protocol.js';
import { GlTarget } from './gl-target.js';

type Gl = WebGL2RenderingContext;
export type FrameKind = Pick<Run, 'kind' | 'uncut'>;

/** The vertices of one primitive, by mode: POINTS, three kinds of line, three kinds of triangle. */
const PRIMITIVE_VERTICES = [1, 2, 2, 2, 3, 3, 3];

export class GlProbe {
  picture: Picture | undefined;
  private gl: Gl | undefined;
  private uncut = false;
  private draws = 0;
  private vertices = 0;
  private drains = 0;
  private readonly target = new GlTarget();
  private readonly pixel = new Uint8Array(4);

  constructor() {
    this.wrapDraws();
    this.wrapMultiDraws();
    this.wrapFences();
  }

  /** Times `draw`, then waits until the GPU has done what it was sent. */
  measure({ kind, uncut }: FrameKind, draw: () => void): FrameSample {
    this.uncut = uncut;
    this.draws = this.vertices = 0;
    const start = performance.now();
    draw();
    const end = performance.now();
    if (kind === 'picture') this.picture = this.readPicture();
    else this.read(1, 1, this.pixel);
    this.drains++;
    this.uncut = false;
    return { ms: end - start, drainMs: performance.now() - end, draws: this.draws, vertices: this.vertices };
  }

  private read(width: number, height: number, bytes: Uint8Array): void {
    this.gl?.readPixels(0, 0, width, height, this.gl.RGBA, this.gl.UNSIGNED_BYTE, bytes);
  }

  private readPicture(): Picture {
    if (!this.gl) throw new Error('Nothing was drawn.');
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    const row = width * 4;
    const [bottomUp, data] = [new Uint8Array(row * height), new Uint8Array(row * height)];
    this.read(width, height, bottomUp);
    for (let y = 0; y < height; y++) data.set(bottomUp.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
    return { width, height, data };
  }

  /** Counts a draw, and says whether to cut it. */
  private cuts(gl: Gl, vertices: number): boolean {
    this.gl = gl;
    this.draws++;
    if (this.uncut) this.vertices += vertices;
    return !this.uncut && this.target.showsScene;
  }

  /**
   * A browser hears that a fence has passed some tasks later. Frames here follow each other sooner than that, and a
   * renderer would skip them to wait for a GPU that is known to be idle.
   */
  private wrapFences(): void {
    const probe = this;
    const { prototype } = WebGL2RenderingContext;
    const { fenceSync, getSyncParameter } = prototype;
    type Fence = WebGLSync & { drains?: number };
    prototype.fenceSync = function (condition, flags) {
      const fence: Fence | null = fenceSync.call(this, condition, flags);
      if (fence) fence.drains = probe.drains;
      return fence;
    };
    prototype.getSyncParameter = function (this: Gl, fence: Fence, name) {
      const answer = getSyncParameter.call(this, fence, name);
      return answer === this.UNSIGNALED && fence.drains !== probe.drains ? this.SIGNALED : answer;
    };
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
      drawArrays.call(this, mode, first, probe.cuts(this, count) ? one(mode, count) : count);
    };
    prototype.drawElements = function (mode, count, type, offset) {
      drawElements.call(this, mode, probe.cuts(this, count) ? one(mode, count) : count, type, offset);
    };
    prototype.drawRangeElements = function (mode, start, end, count, type, offset) {
      drawRangeElements.call(this, mode, start, end, probe.cuts(this, count) ? one(mode, count) : count, type, offset);
    };
    prototype.drawArraysInstanced = function (mode, first, count, instances) {
      const cut = probe.cuts(this, count * instances);
      if (cut) drawArraysInstanced.call(this, mode, first, one(mode, count), Math.min(instances, 1));
      else drawArraysInstanced.call(this, mode, first, count, instances);
    };
    prototype.drawElementsInstanced = function (mode, count, type, offset, instances) {
      const cut = probe.cuts(this, count * instances);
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
          const vertices = probe.uncut ? verticesOf(args, countsAt, kind.endsWith('Instanced')) : 0;
          if (probe.cuts(this, vertices) && args.at(-1) !== 0) {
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

/** The vertices of a multi-draw, from its arguments. They end with the instance counts, if any, and the draw count. */
function verticesOf(args: unknown[], countsAt: number, isInstanced: boolean): number {
  const itemOf = (at: number, draw: number) => (args.at(at) as number[])[(args.at(at + 1) as number) + draw];
  let vertices = 0;
  for (let draw = 0; draw < (args.at(-1) as number); draw++) {
    vertices += itemOf(countsAt, draw) * (isInstanced ? itemOf(-3, draw) : 1);
  }
  return vertices;
}
