import type { WebGLRenderer } from 'three';
import { GpuFence } from './gpu-fence.js';
import { LAYER_WIDTH, type LayerTarget } from './layered-texture.js';
import { glOf } from './renderer-access.js';
import { withRoom } from './with-room.js';

/** Brings the first texels of a target's `uvec4` layers back to the CPU, without waiting for the GPU. */
export class LayerReader {
  /** What `finish` read. Each layer starts `layerWords` after the one before. */
  words = new Uint32Array(0);
  layerWords = 0;
  private totalWords = 0;
  private readonly gl: WebGL2RenderingContext;
  private readonly buffer: WebGLBuffer;
  private readonly fence: GpuFence;

  constructor(renderer: WebGLRenderer) {
    this.gl = glOf(renderer);
    this.buffer = this.gl.createBuffer();
    this.fence = new GpuFence(renderer);
  }

  get isBusy(): boolean {
    return this.fence.isSet;
  }

  /** The target must have been drawn into. */
  start(target: LayerTarget, texels: number): void {
    const { gl } = this;
    const [width, height] = [Math.min(texels, LAYER_WIDTH), Math.ceil(texels / LAYER_WIDTH)];
    const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    this.layerWords = width * height * 4;
    this.totalWords = this.layerWords * target.layers.length;
    target.bind(gl.READ_FRAMEBUFFER);
    this.withBuffer(() => {
      gl.bufferData(gl.PIXEL_PACK_BUFFER, this.totalWords * 4, gl.STREAM_READ);
      for (let layer = 0; layer < target.layers.length; layer++) {
        gl.readBuffer(gl.COLOR_ATTACHMENT0 + layer);
        gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, layer * this.layerWords * 4);
      }
    });
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    this.fence.flush(true);
  }

  /** Returns true once, when `words` are there. */
  finish(): boolean {
    const { gl, fence } = this;
    if (!fence.isSet || fence.isPending || gl.isContextLost()) return false;
    this.words = withRoom(this.words, this.totalWords);
    this.withBuffer(() => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, this.words, 0, this.totalWords));
    fence.clear();
    return true;
  }

  dispose(): void {
    this.fence.clear();
    this.gl.deleteBuffer(this.buffer);
  }

  private withBuffer(work: () => void): void {
    const { gl } = this;
    const bound = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, this.buffer);
    work();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound);
  }
}
