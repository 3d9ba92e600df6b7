import { NOT_NEGATIVE } from '../../../shared/check.js';
import { ATTRIBUTES, Attribute } from '../attributes.js';
import { constant, type Vec4 } from '../expression/values.js';
import { type FloatInput, float, vec4 } from '../inputs.js';
import type { Particle } from '../particle.js';
import { booleanProperty, floatProperty, type Settings } from '../properties.js';
import type { Contact } from './volumes.js';

export interface ResponseOptions {
  /** The share of its speed toward the surface that a particle leaves with. */
  bounce?: FloatInput;
  /** Coulomb's coefficient: sliding loses this much speed for each unit that the surface stops. */
  friction?: FloatInput;
  /** Ends the particle's life where it hits. */
  kill?: boolean;
}

/** A particle is left this far off a surface, in metres, so that rounding cannot put it behind. */
export const SKIN = 2e-4;
/** One that came toward the surface slower than this, in metres a second, lies on it and has not hit it. */
const RESTING_SPEED = 0.1;
/** One that would have sunk deeper than this, in metres, does not slide on: that path was not tested. */
const SLIDING_DEPTH = 0.02;

/** The velocity with which the particle reached its first contact of the tick, and a 1 if it had one. */
const INCOMING = /* @__PURE__ */ new Attribute<Vec4>('incoming', [0, 0, 0, 0], true);

export function responseSchema() {
  return {
    bounce: floatProperty(0.3, NOT_NEGATIVE),
    friction: floatProperty(0.2, NOT_NEGATIVE),
    kill: booleanProperty(false),
  };
}

/**
 * Stops a particle at its contact and turns its velocity. The next collider then tests only the way up to here, so the
 * nearest surface wins whatever the order of the modules.
 */
export function respond(
  p: Particle,
  { hit, share, point, normal, room }: Contact,
  settings: Settings<ReturnType<typeof responseSchema>>,
): void {
  const earlier = p.get(INCOMING);
  const startVelocity = p.previous(ATTRIBUTES.velocity);
  const endVelocity = earlier.w.gt(0).select(earlier.xyz, p.velocity);
  const rest = p.position.sub(point);
  const depth = rest.dot(normal).negate();
  const shallow = depth.lt(SLIDING_DEPTH);
  const resting = shallow.and(startVelocity.dot(normal).gt(-RESTING_SPEED));

  const incoming = resting.select(endVelocity, startVelocity.mix(endVelocity, share));
  const approach = incoming.dot(normal).negate().max(0);
  const along = incoming.add(normal.mul(approach));
  const rebound = resting.select(0, approach.mul(float(settings.bounce)));
  const grip = constant(0).max(
    constant(1).sub(approach.add(rebound).mul(float(settings.friction)).div(along.length())),
  );
  const slide = rest.add(normal.mul(depth)).mul(resting.select(grip.min(room ?? 1), 0));

  // A slide along one surface must not undo a bounce off another.
  const keepsBounce = resting.and(earlier.w.gt(0));
  const stopped = p.velocity.sub(normal.mul(p.velocity.dot(normal).min(0)));
  p.velocity.assign(hit.select(keepsBounce.select(stopped, along.mul(grip).add(normal.mul(rebound))), p.velocity));
  p.position.assign(hit.select(point.add(normal.mul(SKIN)).add(slide), p.position));
  p.hitNormal.assign((settings.kill ? hit : hit.and(resting.not())).select(normal, p.hitNormal));
  earlier.assign(hit.select(vec4(incoming.x, incoming.y, incoming.z, 1), earlier));
  if (settings.kill) p.kill(hit);
}
