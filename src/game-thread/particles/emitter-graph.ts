import { TwinloopError } from '../../shared/errors.js';
import { ATTRIBUTES, type Attribute, ID, NEWBORN } from './attributes.js';
import type { EmitterSettings } from './emitter.js';
import { BLOCK, blockNodes, EVENT } from './emitter-block.js';
import { multiplyQuaternions } from './expression/functions.js';
import { floatConstant, type Node, node } from './expression/node.js';
import { type Bool, constant, Float, Int, Vec3, Vec4 } from './expression/values.js';
import { inScope, vec3, vec4 } from './inputs.js';
import {
  blockFloat,
  blockInt,
  blockVec3,
  createContext,
  type ModuleContext,
  type SourceEvent,
} from './module-context.js';
import { Particle } from './particle.js';

/** Which attributes an emitter's code touches. A first pass over the modules fills it, and the kernels rely on it. */
export interface AttributeUse {
  /** By modules and renderers. */
  written: Set<Attribute>;
  read: Set<Attribute>;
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

export const initialNodes = (attribute: Attribute): Node[] => attribute.initial.map(floatConstant);

/** Runs an emitter's modules over a symbolic particle, which gathers the expressions of one kernel. */
export class EmitterGraph {
  readonly p: Particle;
  dt = blockFloat(BLOCK.dt);
  private source: SourceEvent = {
    position: vec3(0),
    velocity: blockVec3(BLOCK.systemVelocity),
    normal: vec3(0, 1, 0),
    color: vec4(1),
    size: constant(1),
  };
  private inModule = false;

  constructor(
    private readonly settings: EmitterSettings,
    private readonly use: AttributeUse,
    load: (attribute: Attribute) => readonly Node[],
  ) {
    this.p = new Particle({
      load,
      varies: (attribute) => varies(attribute, use),
      note: (attribute, how) => this.inModule && use[how].add(attribute),
    });
  }

  /** Sets up newborns. What follows then advances each by the part of the tick that comes after its birth. */
  spawn(fromEvents: boolean): void {
    const { p, settings } = this;
    const index = new Int(node('index'));
    const birthTime = blockFloat(BLOCK.birthStep).mul(index.toFloat()).add(blockFloat(BLOCK.birthStart)).min(this.dt);
    const onPath = blockVec3(BLOCK.birthFrom).mix(blockVec3(BLOCK.birthTo), birthTime.div(this.dt));
    this.dt = this.dt.sub(birthTime);
    if (fromEvents)
      this.source = sourceEvent(index, settings.space === 'world' ? blockFloat(BLOCK.scale) : constant(1));
    p.get(ID).assign(blockInt(BLOCK.firstId).add(index).asFloat());
    p.get(NEWBORN).assign(1);
    this.runModules('init', false);
    this.run('placement', 0, (_, { direction }) => {
      this.inModule = false;
      // An event's vectors are in the emitter's frame already, and a shape may be aimed along them.
      const scaled = fromEvents && settings.space === 'world';
      const place = (vector: Vec3) => (scaled ? vector.mul(blockFloat(BLOCK.scale)) : direction(vector, 'local'));
      p.position.assign(place(p.position).add(fromEvents ? this.source.position : onPath));
      p.velocity.assign(place(p.velocity));
      if (settings.space === 'local') return;
      const turn = new Vec4(blockNodes(BLOCK.orientation, 4));
      p.size.assign(p.size.mul(blockFloat(BLOCK.scale)));
      p.orientation.assign(multiplyQuaternions(turn, p.orientation));
    });
    this.runModules('init', true);
  }

  update(): void {
    const { p, dt } = this;
    for (const attribute of this.use.read)
      if (attribute.previousOf) p.get(attribute).assign(p.get(attribute.previousOf) as never);
    const startVelocity = p.velocity;
    p.age.assign(p.age.add(dt));
    this.runModules('update', false);
    // The mean of both velocities is exact under a constant force, so a path does not depend on the tick rate.
    p.position.assign(p.position.add(startVelocity.add(p.velocity).mul(dt.mul(0.5))));
    this.runModules('update', true);
  }

  /** Runs what column modules leave to the kernel after them. */
  finish(): void {
    for (const [index, module] of this.settings.update.entries()) {
      if ('finish' in module && module.finish) this.run(module.name, siteOf('update', index), module.finish);
    }
  }

  /** Whether the particle lives on. One whose position or size is no longer a number does not. */
  get alive(): Bool {
    const { p } = this;
    const sum = p.position.x.add(p.position.y).add(p.position.z).add(p.currentSize);
    return p.age.lt(p.lifetime).and(sum.sub(sum).eq(0)).and(p.killed.not());
  }

  get collided(): Bool {
    return this.p.hitNormal.dot(this.p.hitNormal).gt(0);
  }

  get eventWords(): Node[] {
    const { p } = this;
    const fields = {
      position: p.position,
      velocity: p.velocity,
      normal: p.hitNormal,
      color: p.currentColor,
      size: p.currentSize,
      age: p.age,
      id: p.get(ID),
    };
    const names = Object.keys(fields) as (keyof typeof fields)[];
    return names.sort((a, b) => EVENT[a] - EVENT[b]).flatMap((name) => fields[name].nodes);
  }

  /** Runs one module's or renderer's code. `site` must be its own, and the same in every kernel. */
  run<Result>(name: string, site: number, build: (p: Particle, context: ModuleContext) => Result): Result {
    const { p, dt, source, settings, use } = this;
    const has = (attribute: Attribute) => varies(attribute, use);
    const context = createContext(p, site, { dt, source, space: settings.space, has });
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

  private runModules(stage: 'init' | 'update', late: boolean): void {
    for (const [index, module] of this.settings[stage].entries()) {
      if ('build' in module && module.late === late) this.run(module.name, siteOf(stage, index), module.build);
    }
  }
}

export function siteOf(stage: 'spawn' | 'init' | 'update' | 'render', index: number): number {
  return 4 * index + ['spawn', 'init', 'update', 'render'].indexOf(stage);
}

/** Placing a newborn multiplies its size by `scale`, which the source's size has in it already. */
function sourceEvent(birthIndex: Int, scale: Float): SourceEvent {
  const index = birthIndex
    .toFloat()
    .add(0.5)
    .mul(blockFloat(BLOCK.eventsPerBirth))
    .toInt()
    .min(blockInt(BLOCK.lastEvent));
  const record = index.mul(EVENT.stride * 4).add(blockInt(BLOCK.events));
  const load = (field: number, width: number) =>
    Array.from({ length: width }, (_, component) => node('load', [record.add((field + component) * 4).word]));
  return {
    position: new Vec3(load(EVENT.position, 3)),
    velocity: new Vec3(load(EVENT.velocity, 3)),
    normal: new Vec3(load(EVENT.normal, 3)),
    color: new Vec4(load(EVENT.color, 4)),
    size: new Float(load(EVENT.size, 1)).div(scale),
  };
}
