import { ExternalTexture, type WebGLRenderer } from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { HeapViews } from '../../shared/heap-views.js';
import { glOf } from './renderer-access.js';

const WIDTH_BITS = 11;
const WIDTH = 2 ** WIDTH_BITS;
const LEAST_WIDTH = 16;

/** Declares `texelOf(index)`, the coordinates for `texelFetch` of a record texture's texel. */
export const RECORD_TEXTURE_GLSL = /* glsl */ `
#ifndef TEXEL_OF
#define TEXEL_OF
ivec2 texelOf(int index) { return ivec2(index & ${WIDTH - 1}, index >> ${WIDTH_BITS}); }
#endif
`;

/** A shader reads `uvec2` and `uvec4` texels through a `usampler2D`, and `vec4` ones through a `sampler2D`. */
const FORMATS = {
  uvec2: { storage: 'RG32UI', format: 'RG_INTEGER', type: 'UNSIGNED_INT', view: 'u32', words: 2 },
  uvec4: { storage: 'RGBA32UI', format: 'RGBA_INTEGER', type: 'UNSIGNED_INT', view: 'u32', words: 4 },
  vec4: { storage: 'RGBA32F', format: 'RGBA', type: 'FLOAT', view: 'f32', words: 4 },
} as const;

export type TexelFormat = keyof typeof FORMATS;

/** The heap, or an array of the texels' type under the heap's name for it. */
export type TexelSource = Partial<Pick<HeapViews, 'u32' | 'f32'>>;

/**
 * A long array of records that a vertex shader fetches by index. It is filled straight from the heap, at once, and only
 * where asked. three's `DataTexture` would upload its whole capacity, and not until it is drawn.
 */
export class RecordTexture {
  /** The value for a sampler uniform. It stays the same when the storage grows. */
  readonly texture = new ExternalTexture();
  private readonly gl: WebGL2RenderingContext;
  private readonly texel: (typeof FORMATS)[TexelFormat];
  /** In texels. */
  private capacity = 0;
  private hasReported = false;

  constructor(
    private readonly renderer: WebGLRenderer,
    format: TexelFormat,
  ) {
    this.gl = glOf(renderer);
    this.texel = FORMATS[format];
    this.reserve(1);
  }

  /** Makes room for `bytes`, and gives back room that is far too large. Returns true if that dropped the content. */
  reserve(bytes: number): boolean {
    const { gl, renderer, texel } = this;
    const texels = Math.max(LEAST_WIDTH, bytes / (texel.words * 4));
    if (texels <= this.capacity && this.capacity <= Math.max(texels * 8, 64 * WIDTH)) return false;
    if (bytes > this.maxBytes) throw this.tooLarge(bytes);
    this.dispose();
    // One row grows fast, since it is small.
    const width = Math.min(Math.ceil(texels * 2), WIDTH);
    const rows = Math.min(Math.ceil((texels * 1.25) / WIDTH), renderer.capabilities.maxTextureSize);
    this.capacity = width * rows;
    this.texture.sourceTexture = gl.createTexture();
    renderer.state.bindTexture(gl.TEXTURE_2D, this.texture.sourceTexture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl[texel.storage], width, rows);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return true;
  }

  /** Replaces the content with `bytes` from `pointer`. */
  upload(source: TexelSource, pointer: number, bytes: number): void {
    this.reserve(bytes);
    this.write(source, pointer, bytes, 0);
  }

  /** As `upload`, for a list that can do without its end. It reports the first such loss, and returns the bytes kept. */
  uploadWhatFits(source: TexelSource, pointer: number, bytes: number, report: (error: TwinloopError) => void): number {
    const kept = Math.min(bytes, this.maxBytes);
    if (kept < bytes && !this.hasReported) report(this.tooLarge(bytes));
    this.hasReported ||= kept < bytes;
    this.upload(source, pointer, kept);
    return kept;
  }

  /** Copies whole texels to `offsetBytes` of the room that was reserved. */
  write(source: TexelSource, pointer: number, bytes: number, offsetBytes: number): void {
    const { gl, texel } = this;
    const { state } = this.renderer;
    state.bindTexture(gl.TEXTURE_2D, this.texture.sourceTexture as WebGLTexture);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    const first = offsetBytes / (texel.words * 4);
    const end = first + bytes / (texel.words * 4);
    // At most three rectangles: the rest of a row, whole rows, and the start of a row.
    for (let next = first; next < end; ) {
      const column = next % WIDTH;
      const width = Math.min(WIDTH - column, end - next);
      const height = width === WIDTH ? Math.floor((end - next) / WIDTH) : 1;
      const from = pointer / 4 + (next - first) * texel.words;
      const row = next >> WIDTH_BITS;
      gl.texSubImage2D(
        gl.TEXTURE_2D,
        0,
        column,
        row,
        width,
        height,
        gl[texel.format],
        gl[texel.type],
        source[texel.view] as ArrayBufferView,
        from,
      );
      next += width * height;
    }
  }

  dispose(): void {
    this.gl.deleteTexture(this.texture.sourceTexture);
    this.texture.sourceTexture = null;
  }

  private get maxBytes(): number {
    return this.renderer.capabilities.maxTextureSize * WIDTH * this.texel.words * 4;
  }

  private tooLarge(bytes: number): TwinloopError {
    const limit = `this GPU's MAX_TEXTURE_SIZE of ${this.renderer.capabilities.maxTextureSize} holds ${this.maxBytes}`;
    return new TwinloopError('LIMIT_REACHED', `one draw needs ${bytes} bytes of records, and ${limit}. Draw fewer.`);
  }
}
