import type { WebGLRenderer } from 'three';
import { glOf } from './renderer-access.js';

/** Tells, without waiting, whether the GPU has got through the commands up to a point. */
export class GpuFence {
  private readonly gl: WebGL2RenderingContext;
  private sync: WebGLSync | null = null;

  constructor(renderer: WebGLRenderer) {
    this.gl = glOf(renderer);
  }

  get isSet(): boolean {
    return this.sync !== null;
  }

  get isPending(): boolean {
    const { gl, sync } = this;
    return sync !== null && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /** Sends the commands so far to the GPU. With `follow`, the fence is set behind them. */
  flush(follow: boolean): void {
    const { gl } = this;
    if (follow) this.sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  clear(): void {
    this.gl.deleteSync(this.sync);
    this.sync = null;
  }
}
