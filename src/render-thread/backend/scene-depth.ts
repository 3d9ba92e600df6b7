import {
  type Camera,
  DepthFormat,
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  type Object3D,
  RedFormat,
  type RenderTarget,
  type TextureDataType,
  UnsignedInt248Type,
  UnsignedIntType,
  UnsignedShortType,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { ProxyContext } from '../core/proxy.js';
import { redrawDepth } from './redraw-depth.js';
import { glOf } from './renderer-access.js';

/** A copy that no sprite has read for this long, or at most twice as long, is freed. */
const IDLE_MS = 5000;

const size = new Vector2();

/** A copy of the depth of what has been drawn so far, which a shader cannot read from the buffer that it draws into. */
export class SceneDepth {
  private readonly gl: WebGL2RenderingContext;
  /** One for each target and the canvas, since a mirror and the view that it is in differ in size. */
  private readonly copies = new Map<RenderTarget | null, WebGLRenderTarget>();
  private readonly recentlyRead = new Set<WebGLRenderTarget>();
  private idleTimer: number | undefined;
  private readonly canvas: CanvasDepth;
  private readonly last = { frame: -1, camera: undefined as Camera | undefined, texture: null as DepthTexture | null };
  private redrawing = false;

  constructor(private readonly renderer: WebGLRenderer) {
    this.gl = glOf(renderer);
    this.canvas = canvasDepthOf(this.gl);
  }

  /** Call just before `object` is drawn. It copies once for each render, and gives null where there is no depth. */
  capture(camera: Camera, object: Object3D): DepthTexture | null {
    const { gl, renderer, last } = this;
    const { frame } = renderer.info.render;
    if (this.redrawing) return null;
    if (last.frame === frame && last.camera === camera) return last.texture;
    const target = renderer.getRenderTarget();
    const level = renderer.getActiveMipmapLevel();
    if (target) size.set(target.width >> level, target.height >> level);
    else size.set(gl.drawingBufferWidth, gl.drawingBufferHeight);
    if (size.x * size.y === 0 || !(target ? target.depthBuffer : this.canvas !== 'none')) return null;
    const source = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const copy = this.copyFor(target);
    copy.setSize(size.x, size.y);
    // Making a target leaves the canvas bound, where the rest of this render would go.
    renderer.initRenderTarget(copy);
    const { __webglFramebuffer: destination } = renderer.properties.get(copy) as {
      __webglFramebuffer: WebGLFramebuffer;
    };
    try {
      this.redrawing = !target && this.canvas === 'unreadable';
      if (this.redrawing) redrawDepth(renderer, camera, object, destination);
      else blitDepth(gl, source, destination);
    } finally {
      this.redrawing = false;
      renderer.state.bindFramebuffer(gl.FRAMEBUFFER, source);
    }
    Object.assign(last, { frame, camera, texture: copy.depthTexture });
    return last.texture;
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    for (const target of this.copies.keys()) this.drop({ target });
  }

  /** A blit needs equal formats, and a host may give its target another depth texture at any time. */
  private copyFor(target: RenderTarget | null): WebGLRenderTarget {
    const stencilBuffer = target ? hasStencil(target) : this.canvas === 'packed';
    const type = depthTypeOf(target, stencilBuffer);
    let copy = this.copies.get(target);
    if (copy?.stencilBuffer !== stencilBuffer || copy.depthTexture?.type !== type) {
      this.drop({ target });
      const depthTexture = new DepthTexture(1, 1, type);
      depthTexture.format = stencilBuffer ? DepthStencilFormat : DepthFormat;
      // three gives every target a colour, so it is the smallest there is.
      copy = new WebGLRenderTarget(1, 1, { stencilBuffer, depthTexture, format: RedFormat });
      this.copies.set(target, copy);
      target?.addEventListener('dispose', this.drop);
    }
    this.recentlyRead.add(copy);
    this.idleTimer ??= setTimeout(this.dropIdle, IDLE_MS);
    return copy;
  }

  private readonly dropIdle = (): void => {
    for (const [target, copy] of this.copies) if (!this.recentlyRead.has(copy)) this.drop({ target });
    this.recentlyRead.clear();
    this.idleTimer = this.copies.size > 0 ? setTimeout(this.dropIdle, IDLE_MS) : undefined;
  };

  private readonly drop = ({ target }: { target: RenderTarget | null }): void => {
    target?.removeEventListener('dispose', this.drop);
    this.copies.get(target)?.dispose();
    this.copies.delete(target);
  };
}

export function createSceneDepth({ renderer }: ProxyContext): SceneDepth {
  return new SceneDepth(renderer);
}

/** Both `packed` and `plain` have 24 bits of depth, the first with 8 of stencil. */
type CanvasDepth = 'none' | 'packed' | 'plain' | 'unreadable';

/**
 * With no stencil, every browser reports plain depth, and only a failed blit would tell otherwise. Chromium's is packed
 * all the same, and WebKit's is plain. Firefox checks a blit against one format and its driver against another.
 */
function canvasDepthOf(gl: WebGL2RenderingContext): CanvasDepth {
  const { depth, stencil } = gl.getContextAttributes() ?? {};
  if (!depth) return 'none';
  if (stencil || gl.getParameter(gl.VERSION).includes('Chromium')) return 'packed';
  return gl.getParameter(gl.VENDOR) === 'WebKit' ? 'plain' : 'unreadable';
}

/** With samples, three draws into a renderbuffer and not into the target's depth texture. */
function hasStencil({ samples, stencilBuffer, depthTexture }: RenderTarget): boolean {
  return samples > 0 || !depthTexture ? stencilBuffer : depthTexture.format === DepthStencilFormat;
}

function depthTypeOf(target: RenderTarget | null, stencil: boolean): TextureDataType {
  const type = target?.depthTexture?.type;
  if (type === FloatType) return type;
  if (stencil) return UnsignedInt248Type;
  return type === UnsignedShortType ? type : UnsignedIntType;
}

/** It goes past three's cache of bindings, and so puts both back. */
function blitDepth(gl: WebGL2RenderingContext, source: WebGLFramebuffer | null, destination: WebGLFramebuffer): void {
  const [read, draw] = [gl.getParameter(gl.READ_FRAMEBUFFER_BINDING), gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING)];
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, destination);
  gl.blitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw);
}
