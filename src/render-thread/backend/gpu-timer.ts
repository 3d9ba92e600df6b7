import type { WebGLRenderer } from 'three';
import { now } from '../../shared/clock.js';
import type { Tracer } from '../../shared/trace.js';
import type { Vitals } from '../../shared/vitals.js';
import { glOf } from './renderer-access.js';

/** A query costs the CPU a little, so only a trace has every frame timed. */
const FRAMES_PER_SAMPLE = 4;
const WINDOW = 15;
const MAX_PENDING = 8;

interface TimerQueries {
  readonly TIME_ELAPSED_EXT: GLenum;
  readonly GPU_DISJOINT_EXT: GLenum;
}

/** Times frames on the GPU, for `gpuMs` and the trace. It never waits for a result. */
export class GpuTimer {
  private readonly gl: WebGL2RenderingContext;
  /** The oldest comes first. */
  private readonly pending: { query: WebGLQuery; submittedAt: number }[] = [];
  private readonly times: number[] = [];
  private frameCount = 0;
  private isTiming = false;
  /** Queries cannot be nested, so it gives way for good to one of the user's. */
  private hasRival = false;
  private lastEnd = 0;

  constructor(
    renderer: WebGLRenderer,
    private readonly extension: TimerQueries,
    private readonly vitals: Vitals,
    private readonly tracer: Tracer,
  ) {
    this.gl = glOf(renderer);
  }

  begin(): void {
    const { gl, pending } = this;
    const isDue = this.frameCount++ % FRAMES_PER_SAMPLE === 0 || this.tracer.isRunning;
    this.hasRival ||= isDue && this.activeQuery !== null;
    this.isTiming = isDue && !this.hasRival && pending.length < MAX_PENDING;
    if (!this.isTiming) return;
    const query = gl.createQuery();
    gl.beginQuery(this.extension.TIME_ELAPSED_EXT, query);
    pending.push({ query, submittedAt: now() });
  }

  end(): void {
    if (!this.isTiming) return;
    this.isTiming = false;
    this.hasRival = this.activeQuery !== this.pending.at(-1)?.query;
    if (!this.hasRival) this.gl.endQuery(this.extension.TIME_ELAPSED_EXT);
  }

  /** Takes the results that are ready. Call it between frames. */
  collect(): void {
    const { gl, pending } = this;
    while (pending.length > 0 && gl.getQueryParameter(pending[0].query, gl.QUERY_RESULT_AVAILABLE)) {
      const [{ query, submittedAt }] = pending.splice(0, 1);
      // A change of the GPU's clock, as when it saves power, spoils the result.
      if (!gl.getParameter(this.extension.GPU_DISJOINT_EXT)) {
        this.record(submittedAt, gl.getQueryParameter(query, gl.QUERY_RESULT) / 1e6);
      }
      gl.deleteQuery(query);
    }
  }

  private get activeQuery(): WebGLQuery | null {
    return this.gl.getQuery(this.extension.TIME_ELAPSED_EXT, this.gl.CURRENT_QUERY);
  }

  private record(submittedAt: number, milliseconds: number): void {
    const { times } = this;
    if (times.push(milliseconds) > WINDOW) times.shift();
    this.vitals.set('gpuMs', times.toSorted((first, second) => first - second)[times.length >> 1]);
    // WebGL gives no timestamps, so a frame is shown at the earliest that the GPU can have begun it.
    const start = Math.max(submittedAt, this.lastEnd);
    this.lastEnd = start + milliseconds;
    this.tracer.add({ name: 'gpu', start, end: this.lastEnd });
  }
}
