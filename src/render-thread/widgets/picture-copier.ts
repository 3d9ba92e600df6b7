import { NoBlending, type Texture, type WebGLRenderer } from 'three';
import { groupBy } from '../../shared/group-by.js';
import { defineLayout } from '../../shared/layout.js';
import { addRegion, type Bounds, boundsAt } from '../backend/bounds.js';
import type { PictureTarget } from '../backend/picture-target.js';
import { QuadPass } from '../backend/quad-pass.js';
import type { ProxyContext } from '../core/proxy.js';

/** What the source holds. A painting is premultiplied sRGB with its top row first, and a scene is opaque. */
export const SOURCE_KIND = { painting: 0, srgbScene: 1, linearScene: 2 };

const COPY_QUAD = defineLayout({ cover: 4, from: 4, origin: 2, kind: 2 });

const VERTEX = /* glsl */ `
out vec4 from, style;
void fetch() {
  from = field(${COPY_QUAD.from});
  style = field(${COPY_QUAD.origin});
}`;

const FRAGMENT = /* glsl */ `
in vec4 from, style;
void main() {
  int kind = int(style.z + 0.5);
  vec2 offset = gl_FragCoord.xy - style.xy;
  if (kind == ${SOURCE_KIND.painting}) offset.y = from.w - from.y - offset.y;
  vec4 texel = texelFetch(source, ivec2(clamp(from.xy + offset, from.xy + 0.5, from.zw - 0.5)), 0);
  if (kind != ${SOURCE_KIND.painting}) texel.a = 1.0;
  vec3 color = min(texel.rgb / max(texel.a, 1e-4), 1.0);
  painted = vec4(kind == ${SOURCE_KIND.linearScene} ? color : toLinear(color), 1.0) * texel.a;
}`;

export interface Copy {
  target: PictureTarget;
  /** The texels of the source. */
  from: Bounds;
  /** Where they go. */
  to: Bounds;
  /** What is written: `to`, and round it any texels that repeat its edges. */
  cover: Bounds;
}

/**
 * Makes finished pictures of what was drawn elsewhere. Nothing is drawn straight into a target, so a picture may show
 * itself with no feedback loop.
 */
export class PictureCopier {
  private readonly pass: QuadPass;

  constructor(private readonly renderer: WebGLRenderer) {
    const shader = { stride: COPY_QUAD.stride, vertex: VERTEX, fragment: FRAGMENT, blending: NoBlending };
    this.pass = new QuadPass(renderer, shader);
  }

  /** One draw for each target. It leaves other framebuffers bound. */
  copy(source: Texture, kind: number, copies: readonly Copy[]): void {
    const { pass } = this;
    const ends = new Map<PictureTarget, number>();
    for (const [target, own] of groupBy(copies, (copy) => copy.target)) {
      for (const { from, to, cover } of own) {
        const quad = pass.add();
        pass.values.set([...edgesOf(cover), ...edgesOf(from), to.left, to.top, kind], quad);
        addRegion(target.written, cover);
      }
      ends.set(target, pass.count);
    }
    pass.begin(source);
    let first = 0;
    for (const [target, end] of ends) {
      this.renderer.setRenderTarget(target.renderTarget);
      pass.setTargetSize(target.width, target.height);
      pass.draw(first, end);
      target.updateMipmaps();
      first = end;
    }
  }

  /** Copies a source of the target's own size. */
  fill(source: Texture, kind: number, target: PictureTarget): void {
    const whole = boundsAt(0, 0, target.width, target.height);
    this.copy(source, kind, [{ target, from: whole, to: whole, cover: whole }]);
  }

  dispose(): void {
    this.pass.dispose();
  }
}

export function createPictureCopier({ renderer }: ProxyContext): PictureCopier {
  return new PictureCopier(renderer);
}

function edgesOf({ left, top, right, bottom }: Bounds): number[] {
  return [left, top, right, bottom];
}
