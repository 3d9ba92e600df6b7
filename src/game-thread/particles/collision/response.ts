import { NOT_NEGATIVE } from '../../../shared/check.js';
import { Bool, constant, type Float, int, type Vec4 } from '../../kernels/expression/values.js';
import { booleanProperty, type Settings } from '../../values/schema.js';
import { ATTRIBUTES, Attribute, LETHAL_CONTACT, TIME_LEFT, TRAVEL_TIME } from '../effect/attributes.js';
import { type FloatInput, float, vec3, vec4 } from '../effect/inputs.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import { floatProperty } from '../effect/properties.js';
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
/** That holds only if it started nearer than this, in metres. */
const RESTING_GAP = 0.02;
/** A container stops a slide that presses outward faster or harder than this, since that may lead out of it. */
const CONTAINED = { speed: 1.2, acceleration: 40 };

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
  contact: Contact,
  settings: Settings<ReturnType<typeof responseSchema>>,
  context: ModuleContext,
): void {
  const { hit, share, point, normal, stop = point.add(normal.mul(SKIN)) } = contact;
  const earlier = p.get(INCOMING);
  const hitEarlier = earlier.w.gt(constant(0));
  const startVelocity = p.previous(ATTRIBUTES.velocity);
  const endVelocity = hitEarlier.select(earlier.xyz, p.velocity);
  const rest = p.position.sub(point);
  const depth = (contact.heights?.[1] ?? rest.dot(normal)).negate();
  const resting = settings.kill ? new Bool(int(0).word) : liesOn(p, contact, depth);
  const strikes = hit.and(resting.not());

  const incoming = resting.select(endVelocity, startVelocity.mix(endVelocity, share));
  const approach = incoming.dot(normal).negate().max(0);
  const along = incoming.add(normal.mul(approach));
  const rebound = resting.select(0, approach.mul(float(settings.bounce)));
  const grip = constant(0).max(
    constant(1).sub(approach.add(rebound).mul(float(settings.friction)).div(along.length())),
  );
  // Friction changes only the later of the two velocities whose mean it moved by.
  const [before, after] = [startVelocity.dot(along).max(0), along.dot(along)];
  const kept = constant(0).max(before.add(after.mul(grip)).div(before.add(after)));
  const slide = (contact.slide ?? rest.add(normal.mul(depth))).mul(resting.select(kept, 0));

  // A slide along one surface must not undo a bounce off another.
  const keepsBounce = resting.and(hitEarlier);
  const stopped = p.velocity.sub(normal.mul(p.velocity.dot(normal).min(0)));
  p.velocity.assign(hit.select(keepsBounce.select(stopped, along.mul(grip).add(normal.mul(rebound))), p.velocity));
  p.position.assign(hit.select(stop.add(slide), p.position));
  p.hitNormal.assign(strikes.select(normal, p.hitNormal));
  earlier.assign(hit.select(vec4(incoming.x, incoming.y, incoming.z, 1), earlier));
  endPath(p, strikes, share, settings.kill, context);
}

/** Whether it was on the surface already, and its move would take it `depth` behind. */
function liesOn(p: Particle, { point, normal, contains, heights }: Contact, depth: Float): Bool {
  const seconds = p.get(TRAVEL_TIME);
  const deepest = seconds
    .mul(CONTAINED.acceleration / 2)
    .max(CONTAINED.speed)
    .mul(seconds)
    .max(RESTING_GAP);
  const gap = (heights?.[0] ?? p.previous(ATTRIBUTES.position).sub(point).dot(normal)).abs();
  const slow = p.previous(ATTRIBUTES.velocity).dot(normal).gt(-RESTING_SPEED);
  return slow.and(contains ? depth.lt(deepest) : gap.lt(RESTING_GAP));
}

/** Ends a particle's life where it enters a volume. */
export function killAt(p: Particle, { hit, share }: Contact, _settings: unknown, context: ModuleContext): void {
  // With no event and no collider, nothing asks where that was.
  if (!context.reportsEnds && !context.has(ATTRIBUTES.hitNormal)) {
    p.kill(hit);
    return;
  }
  for (const attribute of [ATTRIBUTES.position, ATTRIBUTES.velocity]) {
    const value = p.get(attribute);
    value.assign(hit.select(p.previous(attribute).mix(value, share), value));
  }
  // It never gets to a surface that lies further on.
  if (context.has(ATTRIBUTES.hitNormal)) p.hitNormal.assign(hit.select(vec3(0), p.hitNormal));
  endPath(p, hit, share, true, context);
}

/** Notes that the particle got only a `share` of the way, and whether what stopped it kills. */
function endPath(p: Particle, stopped: Bool, share: Float, lethal: boolean, context: ModuleContext): void {
  const [seconds, timeLeft] = [p.get(TRAVEL_TIME), p.get(TIME_LEFT)];
  const unused = stopped.select(seconds.sub(seconds.mul(share)), constant(0));
  if (!lethal || context.reportsEnds) timeLeft.assign(timeLeft.add(unused));
  seconds.assign(seconds.sub(unused));
  if (!lethal && !context.has(LETHAL_CONTACT)) return;
  p.get(LETHAL_CONTACT).assign(stopped.select(constant(lethal ? 1 : 0), p.get(LETHAL_CONTACT)));
}
