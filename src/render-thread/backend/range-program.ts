import type { Matrix4, Texture, Vector4, WebGLRenderer } from 'three';
import { now } from '../../shared/clock.js';
import { GpuFence } from './gpu-fence.js';
import { LAYER_WIDTH } from './layered-texture.js';
import { RECORD_TEXTURE_GLSL } from './record-texture.js';
import { glOf } from './renderer-access.js';

/** A driver that has not linked a program after this long is no longer waited for. */
const MAX_WAIT_MS = 30_000;

const PRELUDE = /* glsl */ `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp usampler2DArray;
${RECORD_TEXTURE_GLSL}
uniform usampler2D ranges;
`;

// A rectangle's row and offset travel as halves, which no interpolation rounds wrongly.
const VERTEX = /* glsl */ `${PRELUDE}
uniform vec2 targetSize;
out vec4 halves;
void main() {
  uvec4 range = texelFetch(ranges, texelOf(gl_VertexID / 6), 0);
  int corner = gl_VertexID % 6;
  corner = corner < 3 ? corner : corner - 2;
  vec2 texel = vec2(((corner & 1) == 0 ? range.x : range.y) & 0xffffu, (corner < 2 ? range.x : range.y) >> 16);
  halves = vec4(range.zw & 0xffffu, range.zw >> 16) + 0.5;
  gl_Position = vec4(texel / targetSize * 2.0 - 1.0, 0.0, 1.0);
}`;

const FRAGMENT_PRELUDE = /* glsl */ `${PRELUDE}
in vec4 halves;
int place, index, row;
uvec4 fetchRow(int texel) { return texelFetch(ranges, texelOf(row + texel), 0); }
uvec4 fetchLayer(usampler2DArray layers, int at, int layer) { return texelFetch(layers, ivec3(texelOf(at), layer), 0); }
void locate() {
  ivec2 given = ivec2(uvec2(halves.xy) | uvec2(halves.zw) << 16);
  place = int(gl_FragCoord.y) * ${LAYER_WIDTH} + int(gl_FragCoord.x);
  row = given.x;
  index = place + given.y;
}
`;

/**
 * A fragment shader that runs once for each texel of a `RangePass`. After `locate()`, `place` is the texel, `index` is
 * that plus its range's offset, and `fetchRow` reads its range's row. It links without blocking.
 */
export class RangeProgram {
  /** The driver's log, if it did not link. */
  failure: string | undefined;
  private readonly gl: WebGL2RenderingContext;
  private readonly program: WebGLProgram;
  private readonly fence: GpuFence;
  private readonly startedAt = now();
  private readonly locations = new Map<string, WebGLUniformLocation | null>();
  private readonly units = new Map<string, number>();
  private settled = false;

  constructor(
    private readonly renderer: WebGLRenderer,
    fragment: string,
  ) {
    const gl = glOf(renderer);
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [type, code] of [
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT_PRELUDE + fragment],
    ] as const) {
      const stage = gl.createShader(type) as WebGLShader;
      gl.shaderSource(stage, code);
      gl.compileShader(stage);
      gl.attachShader(this.program, stage);
      gl.deleteShader(stage);
    }
    gl.linkProgram(this.program);
    this.fence = new GpuFence(renderer);
    this.fence.flush(true);
  }

  /** Whether it has linked or failed. Asking anything else of it before then would block. */
  get isSettled(): boolean {
    const { gl, program } = this;
    if (this.settled || gl.isContextLost()) return this.settled;
    const parallel = gl.getExtension('KHR_parallel_shader_compile');
    const busy = this.fence.isPending || (parallel && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR));
    if (busy && now() - this.startedAt < MAX_WAIT_MS) return false;
    this.fence.clear();
    this.settled = true;
    if (gl.getProgramParameter(program, gl.LINK_STATUS) || gl.isContextLost()) return true;
    const logs = gl.getAttachedShaders(program)?.map((stage) => gl.getShaderInfoLog(stage)) ?? [];
    this.failure = [gl.getProgramInfoLog(program), ...logs].join(' ').trim();
    return true;
  }

  /** The setters below are for the program that is in use. */
  use(): void {
    this.renderer.state.useProgram(this.program);
  }

  setTexture(name: string, texture: Texture | undefined, layered = false): void {
    const { gl, renderer, units } = this;
    const location = this.locate(name);
    if (!location) return;
    if (!units.has(name)) {
      gl.uniform1i(location, units.size);
      units.set(name, units.size);
    }
    const handle = texture && 'sourceTexture' in texture ? texture.sourceTexture : handleOf(renderer, texture);
    const type = layered ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    (renderer.state.bindTexture as BindToUnit)(type, handle, gl.TEXTURE0 + (units.get(name) as number));
  }

  setWords(name: string, words: Uint32Array): void {
    const location = this.locate(name);
    if (location) this.gl.uniform4uiv(location, words);
  }

  setPair(name: string, x: number, y: number): void {
    this.gl.uniform2f(this.locate(name), x, y);
  }

  setVector(name: string, { x, y, z, w }: Vector4): void {
    this.gl.uniform4f(this.locate(name), x, y, z, w);
  }

  setMatrix(name: string, { elements }: Matrix4): void {
    this.gl.uniformMatrix4fv(this.locate(name), false, elements);
  }

  dispose(): void {
    this.fence.clear();
    this.gl.deleteProgram(this.program);
  }

  private locate(name: string): WebGLUniformLocation | null {
    if (!this.locations.has(name)) this.locations.set(name, this.gl.getUniformLocation(this.program, name));
    return this.locations.get(name) as WebGLUniformLocation | null;
  }
}

/** None once three has freed the texture. */
export function handleOf(renderer: WebGLRenderer, texture: Texture | null | undefined): WebGLTexture | undefined {
  if (!texture || !renderer.properties.has(texture)) return undefined;
  return (renderer.properties.get(texture) as { __webglTexture?: WebGLTexture }).__webglTexture;
}

/** three's declarations lack the third argument. */
type BindToUnit = (type: number, texture: unknown, unit: number) => void;
