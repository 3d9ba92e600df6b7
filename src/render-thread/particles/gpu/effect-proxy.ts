import { now } from '../../../shared/clock.js';
import { type GpuEffectDescription, MEMBER } from '../../../shared/particles/gpu/effect.js';
import { MAX_STEPS } from '../../../shared/particles/gpu/step-log.js';
import { LayeredTexture } from '../../backend/layered-texture.js';
import { createRangePass } from '../../backend/range-pass.js';
import type { RangeProgram } from '../../backend/range-program.js';
import { isContextLost } from '../../backend/renderer-access.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../../core/proxy.js';
import { createDepthProbe, type DepthProbe } from './depth-probe.js';
import { EffectMember } from './effect-member.js';
import { Measurer } from './measurer.js';
import { SlotPool } from './slot-pool.js';
import { Stepper } from './stepper.js';

/** A frame that is behind runs at least and at most so many rounds, and between those stops at so many slots. */
const FRAME_BUDGET = { leastRounds: 4, mostRounds: 64, slots: 2 ** 22 };
/** Particles are measured after so many rounds, and when steps have stopped. */
const MEASURE_AFTER = { rounds: 15, idleMs: 100 };
/** Steps wait so many frames for the first depth to collide with. */
const DEPTH_WAIT_FRAMES = 3;

/** What draws an effect's records. */
export interface EffectWatcher {
  /** Called in each frame in which the effect has `changed`, or is between two ticks. */
  follow(frame: Readonly<Frame>, changed: boolean): void;
}

/** Runs the steps of all systems of one effect. It draws nothing itself. */
export class GpuEffectProxy implements RenderProxy {
  readonly resource = true;
  readonly members: (EffectMember | undefined)[] = [];
  /** None if this GPU cannot run the effect. */
  readonly pools: SlotPool[] = [];
  readonly watchers = new Set<EffectWatcher>();
  /** The tick of the newest step that has run. */
  tick = -1;
  /** No step runs, and nothing is drawn, until these have linked. */
  readonly linking: RangeProgram[] = [];
  private readonly stepper: Stepper;
  private readonly measurer: Measurer | undefined;
  private readonly depth: DepthProbe | undefined;
  refused = false;
  private changed = false;
  private depthWait = DEPTH_WAIT_FRAMES;
  private unmeasuredRounds = 0;
  private steppedAt = 0;
  /** Lets fences pass, and how many more rounds they wait for at most. */
  private endHold: (() => void) | undefined;
  private heldRounds = 0;

  constructor(
    private readonly context: ProxyContext,
    private readonly description: GpuEffectDescription,
  ) {
    const { emitters } = description;
    const pass = context.service(createRangePass);
    const limits = LayeredTexture.limits(context.renderer);
    const fits = ({ slots, stateLayers, recordLayers }: (typeof emitters)[number]) =>
      slots <= limits.texels && Math.max(stateLayers, recordLayers) <= limits.layers;
    this.holdFences(false);
    this.stepper = new Stepper(pass, this.pools);
    if (pass.drawLayers === 0) this.refuse('this GPU cannot draw into four integer textures at once.');
    else if (!emitters.every(fits))
      this.refuse(`this GPU's textures hold ${limits.texels} slots of ${limits.layers * 4} words. Lower its capacity.`);
    if (this.refused) return;
    if (emitters.some(({ readsDepth }) => readsDepth)) this.depth = context.shared(createDepthProbe);
    for (const emitter of emitters)
      this.pools.push(new SlotPool(pass, emitter, context.heap, emitter.readsDepth ? this.depth : undefined));
    this.measurer = new Measurer(pass, this.pools);
    this.linking.push(this.measurer.program, ...this.pools.flatMap(({ programs }) => Object.values(programs).flat()));
  }

  command(_opcode: number, pointer: number, bytes: number): void {
    const { members, description } = this;
    const { u32 } = this.context.heap;
    if (this.refused) return;
    for (let at = pointer / 4; at < (pointer + bytes) / 4; at += MEMBER.stride + u32[at + MEMBER.words]) {
      const index = u32[at + MEMBER.index];
      const generation = u32[at + MEMBER.generation];
      if (members[index]?.generation !== generation) {
        const { emitters, horizon } = description;
        members[index] = generation ? new EffectMember(index, generation, emitters.length, horizon) : undefined;
        this.changed = true;
      }
      members[index]?.receive(u32, at + MEMBER.stride, at + MEMBER.stride + u32[at + MEMBER.words]);
    }
    while (members.length > 0 && !members.at(-1)) members.pop();
  }

  update(frame: Readonly<Frame>): boolean {
    const { members, measurer, depth } = this;
    const ready = this.isLinked && (!depth || depth.hasDepth || this.depthWait-- <= 0);
    if (this.refused || !measurer) return false;
    const reply = measurer.finish();
    if (reply) this.context.reply(this.description.id, reply);
    if (ready) {
      this.step();
      this.measure(measurer);
    }
    let behind = false;
    for (const member of members) behind ||= Boolean(member?.queue.count);
    this.holdFences(behind);
    for (const watcher of this.watchers) watcher.follow(frame, this.changed);
    this.changed = false;
    return behind || measurer.isBusy || this.unmeasuredRounds > 0 || blendFor(frame, this.tick) < 1;
  }

  dispose(): void {
    this.holdFences(false);
    this.measurer?.dispose();
    for (const pool of this.pools) pool.dispose();
  }

  get isLinked(): boolean {
    const { linking } = this;
    while (linking.at(-1)?.isSettled) {
      const { failure } = linking.pop() as RangeProgram;
      if (failure !== undefined) this.refuse(`its shader did not compile: ${failure}`);
    }
    return linking.length === 0;
  }

  private step(): void {
    const { members, stepper } = this;
    for (const pool of this.pools) pool.reserve(members.length);
    let rounds = 0;
    for (let slots = 0; rounds < FRAME_BUDGET.mostRounds; rounds++) {
      if (rounds >= FRAME_BUDGET.leastRounds && slots >= FRAME_BUDGET.slots) break;
      const stepped = stepper.addRound(members);
      if (stepped < 0) break;
      slots += stepped;
    }
    if (rounds === 0) return;
    stepper.flush();
    this.changed = true;
    this.unmeasuredRounds += rounds;
    this.heldRounds -= rounds;
    this.steppedAt = now();
    for (const member of members) if (member) this.tick = Math.max(this.tick, member.tick);
  }

  private measure(measurer: Measurer): void {
    const { members, unmeasuredRounds: rounds } = this;
    if (rounds === 0 || measurer.isBusy) return;
    if (rounds < MEASURE_AFTER.rounds && now() - this.steppedAt < MEASURE_AFTER.idleMs) return;
    this.unmeasuredRounds = 0;
    measurer.start(members.filter((member): member is EffectMember => member !== undefined && member.step >= 0));
  }

  /** A fence means "drawn", so it waits for the steps before it. It gives up on a GPU that cannot catch up. */
  private holdFences(behind: boolean): void {
    if (!behind || this.heldRounds <= 0) {
      this.endHold?.();
      this.endHold = undefined;
    }
    if (!behind) this.heldRounds = Math.min(this.description.horizon * 2, MAX_STEPS);
    else if (this.heldRounds > 0 && !this.endHold)
      this.context.hold(
        new Promise<void>((end) => {
          this.endHold = end;
        }),
      );
  }

  private refuse(reason: string): void {
    // A lost context can do nothing, but the next one may.
    if (!this.refused && !isContextLost(this.context.renderer)) this.context.reply(this.description.id, reason);
    this.refused = true;
    this.members.length = 0;
    this.holdFences(false);
  }
}
