import {
  LinearMipmapLinearFilter,
  SRGBColorSpace,
  type Texture,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { Bounds } from './bounds.js';
import { glOf, keepingTarget } from './renderer-access.js';

const scissor = new Vector4();

/**
 * A render target that holds finished pictures, in premultiplied linear colour. It is stored as sRGB, so that dark
 * colours keep their steps. Its first row is at v = 0, where a picture has its bottom.
 */
export class PictureTarget {
  renderTarget: WebGLRenderTarget;
  /** Written since the mipmaps were last made. */
  readonly written: Bounds[] = [];
  private readonly levels: number;

  constructor(
    private readonly renderer: WebGLRenderer,
    width: number,
    height: number,
    maxLevels = Infinity,
  ) {
    this.levels = Math.min(Math.floor(Math.log2(Math.max(width, height))) + 1, maxLevels);
    this.renderTarget = this.createTarget(width, height);
  }

  get width(): number {
    return this.renderTarget.width;
  }

  get height(): number {
    return this.renderTarget.height;
  }

  get texture(): Texture {
    return this.renderTarget.texture;
  }

  /** Makes it taller, and keeps what it holds. */
  grow(height: number): void {
    const { renderer, renderTarget: old } = this;
    keepingTarget(renderer, () => {
      this.renderTarget = this.createTarget(old.width, height);
      renderer.setRenderTarget(this.renderTarget);
      for (let level = 0; level < this.levels; level++) {
        this.blit(old, level, level, sideAt(old.width, level), sideAt(old.height, level));
      }
    });
    old.dispose();
  }

  /** Remakes the mipmaps of what was written, and no more. It leaves other framebuffers bound. */
  updateMipmaps(): void {
    const { renderTarget: target, written } = this;
    const { state } = this.renderer;
    state.setScissorTest(true);
    for (let level = 1; level < this.levels; level++) {
      const width = sideAt(target.width, level);
      const height = sideAt(target.height, level);
      for (let index = 0; index < written.length; index++) {
        const region = written[index];
        // A texel more, because a level of an odd size does not halve exactly.
        const left = Math.floor(region.left * (width / target.width)) - 1;
        const top = Math.floor(region.top * (height / target.height)) - 1;
        const right = Math.ceil(region.right * (width / target.width)) + 1;
        const bottom = Math.ceil(region.bottom * (height / target.height)) + 1;
        state.scissor(scissor.set(left, top, right - left, bottom - top));
        this.blit(target, level - 1, level, width, height);
      }
    }
    written.length = 0;
    // Tells the panels that show it. three never uploads a render target's texture.
    target.texture.needsUpdate = true;
  }

  dispose(): void {
    this.renderTarget.dispose();
  }

  private createTarget(width: number, height: number): WebGLRenderTarget {
    const target = new WebGLRenderTarget(width, height, {
      colorSpace: SRGBColorSpace,
      depthBuffer: false,
      minFilter: LinearMipmapLinearFilter,
      anisotropy: 16,
    });
    // three makes a framebuffer for each entry.
    target.texture.mipmaps = Array(this.levels).fill({});
    keepingTarget(this.renderer, () => this.renderer.initRenderTarget(target));
    return target;
  }

  private blit(source: WebGLRenderTarget, from: number, to: number, width: number, height: number): void {
    const { state, properties } = this.renderer;
    const gl = glOf(this.renderer);
    const read = (properties.get(source) as Framebuffers).__webglFramebuffer;
    const draw = (properties.get(this.renderTarget) as Framebuffers).__webglFramebuffer;
    const right = sideAt(source.width, from);
    const bottom = sideAt(source.height, from);
    state.bindFramebuffer(gl.READ_FRAMEBUFFER, read[from]);
    state.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw[to]);
    gl.blitFramebuffer(0, 0, right, bottom, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.LINEAR);
  }
}

interface Framebuffers {
  __webglFramebuffer: WebGLFramebuffer[];
}

/** The error for a render target that this GPU cannot hold, if it cannot. */
export function findSizeError(renderer: WebGLRenderer, what: string, width: number, height: number, remedy: string) {
  const { maxTextureSize } = renderer.capabilities;
  if (Math.max(width, height) <= maxTextureSize) return undefined;
  const problem = `${what} needs ${width} x ${height} texels, and this GPU's MAX_TEXTURE_SIZE is ${maxTextureSize}.`;
  return new TwinloopError('LIMIT_REACHED', `${problem} ${remedy}`);
}

function sideAt(side: number, level: number): number {
  return Math.max(side >> level, 1);
}
