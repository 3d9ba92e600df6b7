import { now } from '../../shared/clock.js';
import type { SceneState } from '../../shared/materials/variant.js';
import type { Stage } from '../proxy.js';
import { findFailure } from './compile-error.js';
import type { Variant } from './shader.js';
import { WarmUpStage } from './warm-up-stage.js';

/** No further step starts in a frame once this much of it has gone on compiling. */
const FRAME_BUDGET_MS = 4;
const IDLE_BUDGET_MS = 50;
const PARALLEL_LINKS = 8;

/** Takes variants from queued to ready or failed: in the background where the browser can, and a few a frame. */
export class CompileQueue {
  readonly parallel: boolean;
  /** Whether three is working for the queue, and not for a real draw. */
  busy = false;
  /** What objects wait for goes before what is warmed in advance. */
  private readonly urgent = new Set<Variant>();
  private readonly background = new Set<Variant>();
  private readonly linking = new Set<Variant>();
  private warmUp: WarmUpStage | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly onChange: (variant: Variant) => void,
  ) {
    this.parallel = stage.renderer.extensions.has('KHR_parallel_shader_compile');
  }

  get pending(): Variant[] {
    return [...this.linking, ...this.urgent, ...this.background];
  }

  get isEmpty(): boolean {
    return this.linking.size + this.urgent.size + this.background.size === 0;
  }

  add(variant: Variant, isUrgent: boolean): void {
    if (variant.state !== 'queued' || this.urgent.has(variant)) return;
    if (isUrgent) this.background.delete(variant);
    (isUrgent ? this.urgent : this.background).add(variant);
  }

  /** Does one frame's share, which is at least one variant if any can move. */
  run(live: SceneState, inFrame: boolean): void {
    const end = now() + (inFrame ? FRAME_BUDGET_MS : IDLE_BUDGET_MS);
    this.busy = true;
    try {
      // Without the extension a link blocks the next call that needs it, so its draw is not put off.
      while (this.step(live, inFrame) && (now() < end || (!this.parallel && this.linking.size > 0)));
    } finally {
      this.busy = false;
    }
  }

  /** Ends a variant that a real draw has linked, or that this queue has. */
  settle(variant: Variant): void {
    for (const list of [this.urgent, this.background, this.linking]) list.delete(variant);
    variant.state = variant.shader.failure ? 'failed' : 'ready';
    variant.waitMs = now() - variant.requestedAt;
    this.onChange(variant);
  }

  dispose(): void {
    this.warmUp?.dispose();
  }

  private step(live: SceneState, inFrame: boolean): boolean {
    const gl = this.stage.renderer.getContext() as WebGL2RenderingContext;
    const linked = [...this.linking].find(({ program }) => program?.isReady() || gl.isContextLost());
    const [queued] = this.urgent.size > 0 ? this.urgent : this.background;
    const variant = linked ?? (this.linking.size < PARALLEL_LINKS ? queued : undefined);
    if (!variant) return false;
    const { shader } = variant;
    const start = now();
    this.warmUp ??= new WarmUpStage(this.stage);
    try {
      if (variant.program) shader.failure ??= findFailure(gl, variant.program, shader.inputs);
      if (!shader.failure) this.warmUp.run(linked ? 'render' : 'compile', variant, live, inFrame);
    } catch (thrown) {
      // A list can hold what no real object would, and it must not stop the frames.
      shader.failure = `: ${thrown}`;
    }
    variant.program = shader.program;
    shader.variantsByProgram.set(shader.program, variant);
    variant.compileMs += now() - start;
    if (linked || shader.failure) {
      this.settle(variant);
    } else {
      this.urgent.delete(variant);
      this.background.delete(variant);
      this.linking.add(variant);
      variant.state = 'compiling';
      this.onChange(variant);
    }
    return true;
  }
}
