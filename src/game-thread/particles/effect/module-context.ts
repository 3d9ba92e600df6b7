import { floatToBits } from '../../kernels/expression/node.js';
import { numberError } from '../../kernels/expression/rounding.js';
import { constant, Float, Int, Vec3, type Vec4 } from '../../kernels/expression/values.js';
import { GOLDEN_STEP, MIX, mix } from '../../values/random.js';
import type { Attribute } from './attributes.js';
import { BLOCK, blockNodes, clockNode } from './emitter-block.js';
import type { Particle } from './particle.js';

/** Where an emitter's particles live: left behind in the world, or carried along with their system. */
export type Space = 'world' | 'local';

/** The event that gave birth to a particle, in the emitter's frame. */
export interface SourceEvent {
  position: Vec3;
  velocity: Vec3;
  normal: Vec3;
  color: Vec4;
  size: Float;
}

export const blockFloat = (word: number): Float => new Float(blockNodes(word));
export const blockInt = (word: number): Int => new Int(blockNodes(word)[0]);
export const blockVec3 = (word: number): Vec3 => new Vec3(blockNodes(word, 3));

/** What a module knows besides its particle. It can be destructured. */
export interface ModuleContext {
  /** Seconds to advance. For a newborn, only the part of the tick after its birth. */
  dt: Float;
  /** The whole of the tick, for a newborn too. */
  step: Float;
  /** Seconds since the system started. */
  time: Float;
  /** Goes up when the system teleports or starts again, so that what joins particles can break off there. */
  stint: Float;
  space: Space;
  /** For an init module. If the birth came from no event, it is white, of size 1 and has the system's velocity. */
  source: SourceEvent;
  /** From 0 up to 1. Each call gives another number, which stays the same all through a particle's life. */
  random(): Float;
  /** Like `random`, but new in every tick. */
  randomPerTick(): Float;
  /** Brings a point of the world, or of the system's own space, into the frame that positions are in. */
  point(point: Vec3, space: Space): Vec3;
  /** The same for a direction or a velocity. */
  direction(direction: Vec3, space: Space): Vec3;
  /** For a renderer: whether any module writes the attribute. */
  has(attribute: Attribute): boolean;
  /** @internal Whether the particles may live for days. */
  longLived: boolean;
  /** @internal Whether anything asks where and when they die or collide. */
  reportsEnds: boolean;
}

/** Turns and scales a vector into the emitter's frame. */
export function toFrame(vector: Vec3): Vec3 {
  return vector.components
    .map((factor, axis) => blockVec3(BLOCK.toFrame + 3 * axis).mul(factor))
    .reduce((a, b) => a.add(b));
}

/** @internal `site` tells this module's random numbers from those of the others. */
export function createContext(
  p: Particle,
  site: number,
  given: Pick<ModuleContext, 'dt' | 'space' | 'source' | 'has' | 'longLived' | 'reportsEnds'>,
): ModuleContext {
  let calls = 0;
  // A hash of seed, id and call site, so that the order of particles and their lanes make no difference.
  const random = (seed: Int) => {
    const key = hash(p.id.mul(GOLDEN_STEP | 0).add(seed));
    const bits = hash(key.add(mix(site * 2 ** 16 + ++calls) | 0));
    return bits.shr(9).or(floatToBits(1)).asFloat().sub(constant(1));
  };
  return {
    ...given,
    step: blockFloat(BLOCK.dt),
    time: new Float([clockNode(BLOCK.time)]),
    stint: blockFloat(BLOCK.restarts),
    random: () => random(blockInt(BLOCK.seed)),
    randomPerTick: () => random(blockInt(BLOCK.seed).add(hash(blockInt(BLOCK.tick).add(1)))),
    direction: (direction, space) => (space === given.space ? direction : toFrame(direction)),
    point(point, space) {
      // A float is too coarse for a point far out, so the rest of it is added once the origin is taken off.
      const rest = new Vec3(point.nodes.map(numberError));
      const nearOrigin = space === 'world' ? point.sub(blockVec3(BLOCK.origin)).add(rest) : point;
      return space === given.space ? nearOrigin : toFrame(nearOrigin).add(blockVec3(BLOCK.toFrame + 9));
    },
  };
}

/** `mix`, as an expression. */
export function hash(value: Int): Int {
  const { shifts, multipliers } = MIX;
  const first = value.xor(value.shr(shifts[0])).mul(multipliers[0]);
  const second = first.xor(first.shr(shifts[1])).mul(multipliers[1]);
  return second.xor(second.shr(shifts[2]));
}
