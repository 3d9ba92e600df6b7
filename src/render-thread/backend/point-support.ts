import type { WebGLRenderer } from 'three';
import type { ProxyContext } from '../core/proxy.js';
import { glOf } from './renderer-access.js';

/** For `context.service`: what a renderer can do with points. */
export function createPointSupport({ renderer }: Pick<ProxyContext, 'renderer'>) {
  const gl = glOf(renderer);
  const canvasHasSamples = gl.getContextAttributes()?.antialias ?? false;
  return {
    /** In pixels. It is 0 on Direct3D, where a geometry shader would turn each point back into a quad. */
    maxSize: nameOf(renderer).includes('Direct3D') ? 0 : (gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)?.[1] ?? 0),
    /** Of the target that is bound. */
    isMultisampled(): boolean {
      const target = renderer.getRenderTarget();
      return target ? target.samples > 0 : canvasHasSamples;
    },
    dispose() {},
  };
}

/** Firefox names the GPU outright, and warns of the extension that the others need. */
function nameOf(renderer: WebGLRenderer): string {
  const gl = glOf(renderer);
  const name = gl.getParameter(gl.RENDERER);
  const info = name === 'WebKit WebGL' && gl.getExtension('WEBGL_debug_renderer_info');
  return `${info ? gl.getParameter(info.UNMASKED_RENDERER_WEBGL) : name}`;
}
