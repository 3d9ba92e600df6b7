import { ExternalTexture, type WebGLRenderer } from 'three';
import { glOf } from './renderer-access.js';

/** As wide as a record texture, so that `texelOf` serves both. */
export const LAYER_WIDTH = 2048;

/** An array of `uvec4` or `uvec2` texels in several layers, which passes draw into and shaders fetch from by index. */
export class LayeredTexture {
  /** The value for a `usampler2DArray`. It stays the same when the storage changes. */
  readonly texture = new ExternalTexture();
  width = 0;
  height = 0;
  private readonly gl: WebGL2RenderingContext;

  constructor(
    private readonly renderer: WebGLRenderer,
    readonly layers: number,
    private readonly format: 'RGBA32UI' | 'RG32UI' = 'RGBA32UI',
  ) {
    this.gl = glOf(renderer);
    this.resize(1);
  }

  /** The most texels in a layer, and the most layers, on this GPU. */
  static limits(renderer: WebGLRenderer): { texels: number; layers: number } {
    const gl = glOf(renderer);
    const layers = gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS);
    return { texels: renderer.capabilities.maxTextureSize * LAYER_WIDTH, layers };
  }

  get texels(): number {
    return this.width * this.height;
  }

  /** Makes room for `texels`, with a share to `spare`, and gives back room that is far too large. */
  reserve(texels: number, spare: number, keep = false): void {
    if (texels <= this.texels && this.texels <= Math.max(texels * 4, LAYER_WIDTH)) return;
    this.resize(Math.ceil(texels * (1 + spare)) || 1, keep);
  }

  dispose(): void {
    this.gl.deleteTexture(this.texture.sourceTexture);
    this.texture.sourceTexture = null;
  }

  private resize(texels: number, keep = false): void {
    const { gl, renderer, texture, width, height } = this;
    const former = texture.sourceTexture;
    this.width = Math.min(texels, LAYER_WIDTH);
    this.height = Math.min(Math.ceil(texels / LAYER_WIDTH), renderer.capabilities.maxTextureSize);
    texture.sourceTexture = gl.createTexture();
    renderer.state.bindTexture(gl.TEXTURE_2D_ARRAY, texture.sourceTexture);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl[this.format], this.width, this.height, this.layers);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    if (keep) this.copyFrom(former, Math.min(width, this.width), Math.min(height, this.height));
    gl.deleteTexture(former);
  }

  private copyFrom(source: WebGLTexture | null, width: number, height: number): void {
    const { gl } = this;
    const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    for (let layer = 0; layer < this.layers; layer++) {
      gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, source, 0, layer);
      gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, layer, 0, 0, width, height);
    }
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
    gl.deleteFramebuffer(framebuffer);
  }
}

/** Layers of textures of one size that a pass draws into at once. */
export class LayerTarget {
  private readonly gl: WebGL2RenderingContext;
  private readonly framebuffer: WebGLFramebuffer;
  /** Its textures change size together, so the first tells when. */
  private attached: WebGLTexture | null = null;

  constructor(
    renderer: WebGLRenderer,
    readonly layers: readonly (readonly [texture: LayeredTexture, layer: number])[],
  ) {
    this.gl = glOf(renderer);
    this.framebuffer = this.gl.createFramebuffer();
  }

  /** It goes past three's cache, so the caller must put the binding back. */
  bind(binding: number): void {
    const { gl, layers } = this;
    gl.bindFramebuffer(binding, this.framebuffer);
    if (binding === gl.READ_FRAMEBUFFER || this.attached === layers[0][0].texture.sourceTexture) return;
    this.attached = layers[0][0].texture.sourceTexture;
    for (const [index, [{ texture }, layer]] of layers.entries())
      gl.framebufferTextureLayer(binding, gl.COLOR_ATTACHMENT0 + index, texture.sourceTexture, 0, layer);
    gl.drawBuffers(layers.map((_, index) => gl.COLOR_ATTACHMENT0 + index));
  }

  dispose(): void {
    this.gl.deleteFramebuffer(this.framebuffer);
  }
}

/** How many `uvec4` layers one pass can draw into: 8, 4 or 0. A tiled GPU may refuse as many as it has draw buffers. */
export function countDrawLayers(renderer: WebGLRenderer): number {
  const gl = glOf(renderer);
  const bound = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  const texture = new LayeredTexture(renderer, 8);
  const found = [8, 4].find((count) => {
    if (count > gl.getParameter(gl.MAX_DRAW_BUFFERS)) return false;
    const target = new LayerTarget(
      renderer,
      Array.from({ length: count }, (_, layer) => [texture, layer]),
    );
    target.bind(gl.DRAW_FRAMEBUFFER);
    const complete = gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, bound);
    target.dispose();
    return complete;
  });
  texture.dispose();
  return found ?? 0;
}
