import { BufferGeometry, GLBufferAttribute, Sphere, Vector3, type WebGLRenderer } from 'three';
import type { ProxyContext } from '../core/proxy.js';
import { glOf } from './renderer-access.js';

const MIN_QUADS = 1024;
/** A buffer of more quads than this shrinks once it has been mostly idle for that long. */
const SHRINK = { quads: 2 ** 15, ms: 1000 };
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
    this.indices.users.add(this);
    this.index = this.indices.attribute as never;
    this.boundingSphere = new Sphere(new Vector3(), Infinity);
    this.setQuadCount(0);
  }

  get quadCount(): number {
    return this.drawRange.count / QUAD_CORNERS.length;
  }

  setQuadCount(count: number): void {
    this.setDrawRange(0, count * QUAD_CORNERS.length);
    this.indices.reserve(count);
  }

  override dispose(): void {
    this.indices.users.delete(this);
    this.indices.reserve(0);
    // three would delete the buffer that the other geometries use.
    this.index = null;
    super.dispose();
  }
}

class QuadIndices {
  readonly attribute: GLBufferAttribute;
  readonly users = new Set<QuadGeometry>();
  private readonly gl: WebGL2RenderingContext;
  private capacity = 0;
  /** The most quads that were asked for since `timer` was set. */
  private peak = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(renderer: WebGLRenderer) {
    this.gl = glOf(renderer);
    this.attribute = new GLBufferAttribute(this.gl.createBuffer(), this.gl.UNSIGNED_INT, 1, 4, 0);
  }

  reserve(quads: number): void {
    this.peak = Math.max(this.peak, quads);
    if (quads >= this.capacity) this.fill(quads);
    // By a timer, since the call that ends a spike may be the last.
    if (this.capacity > SHRINK.quads && quads * 8 < this.capacity && this.timer === undefined) {
      this.peak = quads;
      this.timer = setTimeout(() => this.shrink(), SHRINK.ms);
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.gl.deleteBuffer(this.attribute.buffer);
  }

  private shrink(): void {
    let quads = 0;
    for (const { quadCount } of this.users) quads = Math.max(quads, quadCount);
    this.timer = undefined;
    if (Math.max(quads, this.peak) * 8 < this.capacity) this.fill(quads);
    else this.reserve(quads);
  }

  private fill(quads: number): void {
    const { gl, attribute } = this;
    this.capacity = Math.max(MIN_QUADS, Math.ceil(quads * 1.5));
    const indices = new Uint32Array(this.capacity * QUAD_CORNERS.length);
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
}

function createQuadIndices({ renderer }: ProxyContext): QuadIndices {
  return new QuadIndices(renderer);
}
