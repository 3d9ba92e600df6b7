import { BufferGeometry, GLBufferAttribute, Sphere, Vector3, type WebGLRenderer } from 'three';
import type { ProxyContext } from '../proxy.js';

const MIN_QUADS = 1024;
const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];

/** Declares `quadIndex()`, and `quadCorner()`, which runs from (0, 0) at the bottom left to (1, 1). */
export const QUAD_GLSL = /* glsl */ `
int quadIndex() { return gl_VertexID >> 2; }
vec2 quadCorner() { return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1); }
`;

/**
 * Any number of quads in one indexed draw, with no attributes: the vertex shader fetches each quad's record itself.
 * Instancing such small meshes is several times slower. All of a renderer's quad geometries share one index buffer.
 */
export class QuadGeometry extends BufferGeometry {
  private readonly indices: QuadIndices;

  constructor(context: ProxyContext) {
    super();
    this.indices = context.shared(createQuadIndices);
    this.index = this.indices.attribute as never;
    this.boundingSphere = new Sphere(new Vector3(), Infinity);
    this.setQuadCount(0);
  }

  setQuadCount(count: number): void {
    this.indices.reserve(count);
    this.setDrawRange(0, count * QUAD_CORNERS.length);
  }

  override dispose(): void {
    // three would delete the buffer that the other geometries use.
    this.index = null;
    super.dispose();
  }
}

class QuadIndices {
  readonly attribute: GLBufferAttribute;
  private readonly gl: WebGL2RenderingContext;

  constructor(renderer: WebGLRenderer) {
    this.gl = renderer.getContext() as WebGL2RenderingContext;
    this.attribute = new GLBufferAttribute(this.gl.createBuffer(), this.gl.UNSIGNED_INT, 1, 4, 0);
  }

  reserve(quads: number): void {
    const { gl, attribute } = this;
    if (attribute.count > 0 && quads * QUAD_CORNERS.length <= attribute.count) return;
    const indices = new Uint32Array(Math.max(MIN_QUADS, Math.ceil(quads * 1.5)) * QUAD_CORNERS.length);
    for (let index = 0, vertex = 0; index < indices.length; vertex += 4) {
      for (const corner of QUAD_CORNERS) indices[index++] = vertex + corner;
    }
    // The binding belongs to whichever vertex array three left bound, so it is put back.
    const bound = gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, attribute.buffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, bound);
    attribute.count = indices.length;
  }

  dispose(): void {
    this.gl.deleteBuffer(this.attribute.buffer);
  }
}

function createQuadIndices({ renderer }: ProxyContext): QuadIndices {
  return new QuadIndices(renderer);
}
