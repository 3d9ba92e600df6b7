import { TwinloopError } from '../../../shared/errors.js';
import { multiplyQuaternions, rotate } from '../../kernels/expression/functions.js';
import { floatConstant, type Node, node, numberNode } from '../../kernels/expression/node.js';
import { finiteMask } from '../../kernels/expression/rounding.js';
import { Bool, constant, type Float, Int, type Vec3, Vec4 } from '../../kernels/expression/values.js';
import {
  ATTRIBUTES,
  type Attribute,
  ID,
  LETHAL_CONTACT,
  NEWBORN,
  TIME_HELD,
  TIME_LEFT,
  TRAVEL_TIME,
} from '../effect/attributes.js';
import { BLOCK, blockNodes, EVENT } from '../effect/emitter-block.js';
import type { EmitterModules } from '../effect/emitter-modules.js';
import { inScope, vec3, vec4 } from '../effect/inputs.js';
import {
  blockFloat,
  blockInt,
  blockVec3,
  createContext,
  type ModuleContext,
  type SourceEvent,
  toFrame,
} from '../effect/module-context.js';
import { Particle } from '../effect/particle.js';
import { AGE_MARGIN, ageError, livesLong, nextAge } from './aging.js';

/**
 * Usually `spawn` and `update` each take a particle all the way to its render records. Column modules must run in
 * between, so with any of them the records wait for `finish`. Only `spawnWhileTurning` works out the system's turn and
 * scale for each newborn, which adds a third to the work.
 */
export type KernelName = 'spawn' | 'spawnWhileTurning' | 'spawnFromEvents' | 'update' | 'finish';

/** Which attributes an emitter's code touches. A first pass over the modules fills it, and the kernels rely on it. */
export interface AttributeUse {
  /** By modules and renderers. */
  written: Set<Attribute>;
  read: Set<Attribute>;
  /** Whether the emitter keeps its deaths or its collisions. */
  reportsEnds: boolean;
}

/** The attributes that every emitter has columns for. */
export const CORE_ATTRIBUTES: readonly Attribute[] = [
  ATTRIBUTES.position,
  ATTRIBUTES.velocity,
  ATTRIBUTES.age,
  ATTRIBUTES.lifetime,
  ID,
];

export function varies(attribute: Attribute, use: AttributeUse): boolean {
  const present = attribute.previousOf ?? attribute;
  return use.written.has(present) || present === NEWBORN || CORE_ATTRIBUTES.includes(present);
}

export function initialNodes(attribute: Attribute): Node[] {
  const builtIn =
    attribute.perTick || attribute === TIME_LEFT || Object.values<Attribute>(ATTRIBUTES).includes(attribute);
  return attribute.initial.map(builtIn ? floatConstant : numberNode);
}

const STEP = /* @__PURE__ */ blockFloat(BLOCK.dt);

/** Runs an emitter's modules over a symbolic particle, which gathers the expressions of one kernel. */
export class EmitterGraph {
  readonly p: Particle;
  dt = STEP;
  private source: SourceEvent = {
    position: vec3(0),
    velocity: blockVec3(BLOCK.systemVelocity),
    normal: vec3(0, 1, 0),
    color: vec4(1),
    size: constant(1),
  };
  private inModule = false;
  private newborn = false;
  private readonly longLived: boolean;

  constructor(
    private readonly settings: EmitterModules,
    private readonly use: AttributeUse,
    load: (attribute: Attribute) => readonly Node[],
  ) {
    this.longLived = livesLong(settings);
    this.p = new Particle({
      load,
      varies: (attribute) => varies(attribute, use),
      roundingError: (attribute, word) => {
        const isAge = (attribute.previousOf ?? attribute) === ATTRIBUTES.age;
        return isAge && this.longLived ? ageError(word, attribute !== ATTRIBUTES.age) : undefined;
      },
      note: (attribute, how) => this.inModule && use[how].add(attribute),
    });
  }

  /** Sets up newborns. What follows then advances each by the part of the tick that comes after its birth. */
  spawn(kernel: KernelName): void {
    const { p } = this;
    const inWorld = this.settings.space === 'world';
    const index = new Int(node('index'));
    const feeder = kernel === 'spawnFromEvents' ? this.settings.spawn.find(({ trigger }) => trigger) : undefined;
    const event = feeder?.eventOf?.(index);
    const birthTime = event
      ? STEP.sub(event.timeLeft).max(0)
      : blockFloat(BLOCK.birthStep).mul(index.toFloat()).add(blockFloat(BLOCK.birthStart)).min(STEP);
    const share = birthTime.div(STEP);
    let position = blockVec3(BLOCK.birthFrom).mix(blockVec3(BLOCK.birthTo), share);
    if (kernel === 'spawnWhileTurning') position = position.add(blockVec3(BLOCK.bend).mul(share.sub(share.mul(share))));
    const { turn, scale } = turnAndScaleAt(kernel === 'spawn' ? constant(1) : share);
    this.dt = event?.timeLeft ?? STEP.sub(birthTime);
    this.newborn = true;
    // Placing a newborn multiplies its size by the system's factor, which the source's size has in it already.
    if (event) this.source = { ...event, size: inWorld ? event.size.div(scale.w) : event.size };
    p.get(ID).assign(blockInt(BLOCK.firstId).add(index).asFloat());
    p.get(NEWBORN).assign(constant(1));
    this.runModules('init', false);
    if (inWorld) {
      // An event's vectors are in the emitter's frame already, and a shape may be aimed along them.
      const place = (vector: Vec3) => {
        if (event) return vector.mul(scale.w);
        return kernel === 'spawn' ? toFrame(vector) : rotate(vector.mul(scale.xyz), turn);
      };
      p.position.assign(place(p.position));
      p.velocity.assign(place(p.velocity));
      p.size.assign(p.size.mul(scale.w));
      p.orientation.assign(multiplyQuaternions(turn, p.orientation));
    }
    p.position.assign(p.position.add(event?.position ?? (inWorld ? position : blockVec3(BLOCK.birthFrom))));
    this.runModules('init', true);
  }

  update(): void {
    const { p } = this;
    for (const attribute of this.use.read)
      if (attribute.previousOf) p.get(attribute).assign(p.get(attribute.previousOf) as never);
    if (this.newborn) this.ageNewborn();
    else p.age.assign(nextAge(p.age));
    const { position: start, velocity: startVelocity } = p;
    let seconds = this.runForces();
    if (this.use.reportsEnds) {
      // One that dies in this tick gets only as far as its life lasts.
      const timeLeft = constant(0).max(p.age.sub(p.lifetime)).min(seconds);
      const unused = constant(0).max(timeLeft.div(seconds));
      p.velocity.assign(p.velocity.mix(startVelocity, unused));
      const displaced = p.position.nodes.some((word, axis) => unmarked(word) !== unmarked(start.nodes[axis]));
      if (displaced) p.position.assign(p.position.mix(start, unused));
      p.get(TIME_LEFT).assign(timeLeft);
      seconds = seconds.sub(timeLeft);
    }
    // The mean of both velocities is exact under a constant force, so a path does not depend on the tick rate.
    p.position.assign(p.position.add(startVelocity.add(p.velocity).mul(seconds.mul(0.5))));
    p.get(TRAVEL_TIME).assign(seconds);
    this.runModules('update', true);
  }

  /** Runs what column modules leave to the kernel after them. */
  finish(): void {
    for (const [index, module] of this.settings.update.entries()) {
      if ('finish' in module && module.finish) this.run(module.name, siteOf('update', index), module.finish);
    }
  }

  /**
   * Whether the particle lives on. One whose position or size is no longer a number does not. While `surfacesPending`,
   * one whose path has an end lives on, since it may hit a surface before that.
   */
  alive(surfacesPending: boolean): Bool {
    const { p } = this;
    const sum = p.position.x.add(p.position.y).add(p.position.z).add(p.currentSize);
    let alive = new Bool(finiteMask(sum.nodes[0])).and(p.killed.not());
    if (!surfacesPending) alive = alive.and(p.get(LETHAL_CONTACT).eq(constant(0)));
    return surfacesPending && this.use.reportsEnds ? alive : alive.and(p.age.lt(p.lifetime));
  }

  get collided(): Bool {
    return this.p.hitNormal.dot(this.p.hitNormal).gt(constant(0));
  }

  /** The record of an event that happens where the particle is now. */
  eventWords(isBirth: boolean): Node[] {
    const { p } = this;
    const timeLeft = isBirth ? this.dt : p.get(TIME_LEFT);
    const fields = {
      position: p.position,
      velocity: p.velocity,
      normal: p.hitNormal,
      color: p.currentColor,
      size: p.currentSize,
      age: isBirth ? p.age : p.age.sub(timeLeft),
      timeLeft: isBirth ? timeLeft : timeLeft.add(p.get(TIME_HELD)),
      id: p.get(ID),
    };
    const names = Object.keys(fields) as (keyof typeof fields)[];
    return names.sort((a, b) => EVENT[a] - EVENT[b]).flatMap((name) => fields[name].nodes);
  }

  /** Runs one module's or renderer's code. `site` must be its own, and the same in every kernel. */
  run<Result>(name: string, site: number, build: (p: Particle, context: ModuleContext) => Result): Result {
    const { p, dt, source, settings, use, longLived } = this;
    const has = (attribute: Attribute) => varies(attribute, use);
    const { space } = settings;
    const context = createContext(p, site, { dt, source, space, has, longLived, reportsEnds: use.reportsEnds });
    this.inModule = true;
    try {
      return inScope(p, context, () => build(p, context));
    } catch (cause) {
      if (!(cause instanceof TwinloopError)) throw cause;
      throw new TwinloopError(cause.code, `in "${name}" of emitter "${settings.name}", ${cause.detail}`, { cause });
    } finally {
      this.inModule = false;
    }
  }

  private ageNewborn(): void {
    const { p, dt } = this;
    // A life that is shorter than a tick stops at its middle, so that it is drawn once. It ends in the next tick.
    const life = p.lifetime.sub(p.age);
    const isFlash = life.le(dt.max(STEP).add(2 * AGE_MARGIN));
    this.dt = isFlash.select(dt.min(life.max(0).mul(0.5)), dt);
    p.get(TIME_HELD).assign(dt.sub(this.dt));
    p.age.assign(p.age.add(this.dt.add(AGE_MARGIN)));
  }

  /** Runs the modules that come before the move, and returns the seconds to move for. */
  private runForces(): Float {
    const { p, dt } = this;
    const before = new Map(p.values);
    this.runModules('update', false);
    if (this.newborn || !varies(TIME_LEFT, this.use)) return dt;
    // A particle that bounced waited at its contact, and now makes that time up. Only its motion is behind, so the
    // modules run again for that alone, and the compiler drops what is not needed of either run.
    const { values, killed } = p;
    p.values = before;
    const seconds = dt.add(p.get(TIME_LEFT).min(dt));
    this.dt = seconds;
    this.runModules('update', false);
    const { position, velocity } = p;
    Object.assign(p, { values, killed });
    this.dt = dt;
    p.position.assign(position);
    p.velocity.assign(velocity);
    p.get(TIME_LEFT).assign(constant(0));
    return seconds;
  }

  private runModules(stage: 'init' | 'update', late: boolean): void {
    for (const [index, module] of this.settings[stage].entries()) {
      if ('build' in module && module.late === late) this.run(module.name, siteOf(stage, index), module.build);
    }
  }
}

/** The system's, a `share` of the way through the tick. The scale's `w` is the factor on sizes. */
function turnAndScaleAt(share: Float): { turn: Vec4; scale: Vec4 } {
  const blockVec4 = (word: number) => new Vec4(blockNodes(word, 4));
  // A slerp from the middle of the arc, with a Padé fraction for the angle's tangent.
  const angle = blockFloat(BLOCK.turnAngle).mul(share.add(share).sub(1));
  const square = angle.mul(angle);
  const middle = blockVec4(BLOCK.turnMiddle).mul(constant(15).sub(square.mul(6)));
  return {
    turn: middle.add(blockVec4(BLOCK.turnTangent).mul(constant(15).sub(square).mul(angle))).normalize(),
    scale: blockVec4(BLOCK.scaleFrom).mix(blockVec4(BLOCK.scaleTo), share),
  };
}

function unmarked(word: Node): Node {
  return word.op === 'attribute' ? unmarked(word.args[0]) : word;
}

export function siteOf(stage: 'spawn' | 'init' | 'update' | 'render', index: number): number {
  return 4 * index + ['spawn', 'init', 'update', 'render'].indexOf(stage);
}
