import { now } from '../../shared/clock.js';
import type { SceneState } from '../../shared/materials/variant.js';
import { GpuFence } from '../backend/gpu-fence.js';
import { findFailureLog, type ThreeProgram } from '../backend/shaders/link-status.js';
import { WarmUpScene } from '../backend/shaders/warm-up-scene.js';
import type { ProxyContext } from '../core/proxy.js';
import type { Variant } from './shader.js';
import type { ShaderCache } from './shader-cache.js';

/** No further step starts in a frame once this much of it has gone on compiling. */
const FRAME_BUDGET_MS = 4;
const IDLE_BUDGET_MS = 50;
/** No frame matters until `mount` has resolved, and the driver works on one program while the next is linked. */
const LOADING_BUDGET_MS = 250;
const PARALLEL_LINKS = 8;
/** If the GPU takes longer than this over one frame's warm-up draws, the next frame gets only one. */
const SLOW_ROUND_MS = 40;
/** A driver may go on optimising a program over the first few frames that draw it, and hold each of them up. */
const EXTRA_DRAWS = 3;
/** A driver that has reported nothing done for this long is no longer waited for. */
const MAX_WAIT_MS = 30_000;

/**
 * Takes variants from queued to ready or failed, a few a frame. Each is linked, in the background where the browser
 * can, then drawn once, and is ready when the GPU has got through that draw.
 */
export class CompileQueue {
  readonly parallel: boolean;
  /** Whether three is working for the queue, and not for a real draw. */
  busy = false;
  /** Hears of each variant that this queue has made ready. */
  onReady: ((variant: Variant) => void) | undefined;
  /** What objects wait for goes before what is warmed in advance. */
  private readonly urgent = new Set<Variant>();
  private readonly background = new Set<Variant>();
  private readonly linking = new Set<Variant>();
  private readonly drawn = new Set<Variant>();
  /** Ready variants, and in how many more frames to draw each unless a real object does. */
  private readonly redrawing = new Map<Variant, number>();
  /** Follows the draws of `drawn`. */
  private readonly fence: GpuFence;
  private flushedAt = 0;
  private movedAt = 0;
  /** The GPU's share of the work does not show in this thread's time, so it is rationed apart. */
  private drawsPerFrame = 1;
  /** Whether the supervisor has been told that this thread may block. */
  private announced = false;
  private warmUp: WarmUpScene | undefined;

  constructor(
    private readonly context: ProxyContext,
    private readonly cache: ShaderCache,
  ) {
    this.fence = new GpuFence(context.renderer);
    this.parallel = context.renderer.extensions.has('KHR_parallel_shader_compile');
  }

  get pending(): Variant[] {
    return [...this.drawn, ...this.linking, ...this.urgent, ...this.background];
  }

  get isEmpty(): boolean {
    return this.redrawing.size + this.drawn.size + this.linking.size + this.urgent.size + this.background.size === 0;
  }

  has(variant: Variant): boolean {
    return variant.state === 'queued' || variant.state === 'compiling' || this.redrawing.has(variant);
  }

  add(variant: Variant, isUrgent: boolean): void {
    if (variant.state !== 'queued' || this.urgent.has(variant)) return;
    if (isUrgent) this.background.delete(variant);
    (isUrgent ? this.urgent : this.background).add(variant);
  }

  /** Does one frame's share. */
  run(live: SceneState, inFrame: boolean): void {
    const { fence } = this;
    // Until then, asking anything about a program would block this thread behind the last draws.
    if (fence.isPending && !this.isOverdue) return;
    const wasQuick = now() - this.flushedAt < SLOW_ROUND_MS;
    if (fence.isSet) this.drawsPerFrame = wasQuick ? Math.max(this.drawn.size * 2, 1) : 1;
    fence.clear();
    for (const variant of this.drawn) {
      this.settle(variant);
      this.redrawing.set(variant, EXTRA_DRAWS);
      this.onReady?.(variant);
    }

    this.busy = true;
    for (const [variant, left] of this.redrawing) {
      if (left === 1 || variant.used) this.redrawing.delete(variant);
      else this.redrawing.set(variant, left - 1);
      if (!variant.used) this.warm('render', variant, live, inFrame);
    }
    const { isLoading } = this.cache.litSetUp;
    const end = now() + (isLoading ? LOADING_BUDGET_MS : inFrame ? FRAME_BUDGET_MS : IDLE_BUDGET_MS);
    while (this.step(live, inFrame)) {
      if (isLoading) fence.flush(false);
      // Without the extension a link holds up the whole frame anyway, so its draw is not put off.
      const mustDraw = !this.parallel && this.linking.size > 0;
      if (now() >= end && !mustDraw) break;
    }
    this.busy = false;
    fence.flush(this.drawn.size > 0);
    this.flushedAt = now();
  }

  /** Call it while the queue is empty. */
  announceIdle(): void {
    if (this.announced) this.context.notify({ twinloop: 'compiling', busy: false });
    this.announced = false;
  }

  /** Ends a variant that a real draw has linked, or that this queue has. */
  settle(variant: Variant): void {
    this.move(variant, undefined);
    variant.state = variant.failure ? 'failed' : 'ready';
    variant.waitMs = now() - variant.requestedAt;
  }

  /** Fails a variant whose program did not link. */
  checkLink(variant: Variant, program: ThreeProgram): void {
    const log = findFailureLog(this.context.renderer, program);
    if (log !== undefined)
      variant.failure ??= this.cache.support?.explainFailure(log, variant.shader.inputs) ?? `: ${log}`;
  }

  /** Fails a variant that needs more than the GPU has. */
  checkLimits(variant: Variant): void {
    variant.excess = this.cache.support?.findExcess(this.context.renderer, variant.shader.inputs, variant.scene);
    variant.failure ??= variant.excess?.problem;
  }

  dispose(): void {
    this.fence.clear();
    this.warmUp?.dispose();
  }

  private get isOverdue(): boolean {
    return now() - this.movedAt > MAX_WAIT_MS;
  }

  private step(live: SceneState, inFrame: boolean): boolean {
    const mayDraw = !inFrame || this.cache.litSetUp.isLoading || this.drawn.size < this.drawsPerFrame;
    const linked = mayDraw ? [...this.linking].find(({ program }) => program?.isReady() || this.isOverdue) : undefined;
    const mayLink = this.parallel ? this.linking.size < PARALLEL_LINKS : mayDraw;
    const [queued] = this.urgent.size > 0 ? this.urgent : this.background;
    const variant = linked ?? (mayLink ? queued : undefined);
    if (!variant) return false;
    const { shader } = variant;
    const start = now();
    try {
      if (variant.program) this.checkLink(variant, variant.program);
      else this.checkLimits(variant);
      if (!variant.failure) {
        this.warm(linked ? 'render' : 'compile', variant, live, inFrame);
        variant.program = shader.shared.program;
        shader.variantsByProgram.set(variant.program, variant);
      }
    } catch (thrown) {
      // A list can hold what no real object would, and it must not stop the frames.
      variant.failure = `: ${thrown}`;
    }
    variant.compileMs += now() - start;
    variant.state = 'compiling';
    if (variant.failure) this.settle(variant);
    else this.move(variant, linked ? this.drawn : this.linking);
    return true;
  }

  /** `live` supplies what the variant does not depend on, but three keys it on all the same. */
  private warm(step: 'compile' | 'render', variant: Variant, live: SceneState, inFrame: boolean): void {
    const { shader, scene } = variant;
    // A driver may block for longer than a hang takes. This also counts as progress during start-up.
    this.context.notify({ twinloop: 'compiling', busy: true });
    this.announced = true;
    // A draw to the canvas replaces its picture, even that of a world at rest.
    if (inFrame) this.context.requestFrame();
    this.warmUp ??= new WarmUpScene(this.context);
    shader.blank();
    shader.shared.specialize(variant.specialization);
    this.warmUp.run(
      step,
      shader.shared,
      shader.geometry,
      { ...live, ...scene },
      inFrame,
      this.cache.litSetUp.shadowTargets?.(shader.pass),
    );
  }

  private move(variant: Variant, to: Set<Variant> | undefined): void {
    for (const list of [this.urgent, this.background, this.linking, this.drawn]) list.delete(variant);
    to?.add(variant);
    if (!variant.general) this.cache.changed.add(variant);
    this.movedAt = now();
  }
}
