type Gl = WebGL2RenderingContext;

/** Follows where draws go, from outside the contender. Asking GL at each draw would cost time inside the timer. */
export class GlTarget {
  private framebuffer: WebGLFramebuffer | null = null;
  private feedsBack = false;
  private readonly depthTextures = new WeakMap<WebGLFramebuffer, WebGLTexture | null>();
  private readonly shadowTextures = new WeakSet<WebGLTexture>();

  constructor() {
    const target = this;
    const { prototype } = WebGL2RenderingContext;
    const { bindFramebuffer, framebufferTexture2D, texParameteri, beginTransformFeedback, endTransformFeedback } =
      prototype;
    prototype.bindFramebuffer = function (this: Gl, point, framebuffer) {
      if (point !== this.READ_FRAMEBUFFER) target.framebuffer = framebuffer;
      bindFramebuffer.call(this, point, framebuffer);
    };
    prototype.framebufferTexture2D = function (this: Gl, point, attachment, face, texture, level) {
      const isDepth = attachment === this.DEPTH_ATTACHMENT || attachment === this.DEPTH_STENCIL_ATTACHMENT;
      if (isDepth && target.framebuffer) target.depthTextures.set(target.framebuffer, texture);
      framebufferTexture2D.call(this, point, attachment, face, texture, level);
    };
    prototype.texParameteri = function (this: Gl, kind, name, value) {
      if (name === this.TEXTURE_COMPARE_MODE && value !== this.NONE) {
        const binding = kind === this.TEXTURE_CUBE_MAP ? this.TEXTURE_BINDING_CUBE_MAP : this.TEXTURE_BINDING_2D;
        const texture = this.getParameter(binding);
        if (texture) target.shadowTextures.add(texture);
      }
      texParameteri.call(this, kind, name, value);
    };
    prototype.beginTransformFeedback = function (mode) {
      target.feedsBack = true;
      beginTransformFeedback.call(this, mode);
    };
    prototype.endTransformFeedback = function () {
      target.feedsBack = false;
      endTransformFeedback.call(this);
    };
  }

  /** Whether a draw now goes to the canvas or to a shadow map. Any other simulates or paints, and later frames need it. */
  get showsScene(): boolean {
    if (this.feedsBack) return false;
    if (!this.framebuffer) return true;
    const depth = this.depthTextures.get(this.framebuffer);
    return !!depth && this.shadowTextures.has(depth);
  }
}
