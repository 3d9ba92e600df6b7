import { NOT_NEGATIVE } from '../../../shared/check.js';
import { rotate } from '../../kernels/expression/functions.js';
import { type Bool, constant, type Float, type Vec3 } from '../../kernels/expression/values.js';
import { booleanProperty, type Schema, type Settings } from '../../values/schema.js';
import { type FloatInput, float, type Vec3Input, type Vec4Input, vec3, vec4 } from '../effect/inputs.js';
import type { ModuleContext } from '../effect/module-context.js';
import {
  directionProperty,
  type FieldOptions,
  floatProperty,
  placeSchema,
  pointProperty,
  vec3Property,
  vec4Property,
} from '../effect/properties.js';

/** Where a tick's motion first meets a solid. A particle that starts inside one meets it at the nearest way out. */
export interface Contact {
  hit: Bool;
  /** The share of the motion that comes before it. */
  share: Float;
  point: Vec3;
  normal: Vec3;
  /** How far above the surface the motion starts and ends, if that is known already. */
  heights?: [Float, Float];
  /** Whether the surface closes round the particle. */
  contains?: boolean;
  /** Where a particle stops, and how far it can slide from there. By default just off the surface, and along it. */
  stop?: Vec3;
  slide?: Vec3;
}

/** A particle's motion in one tick, and how far from a surface it stops. */
export interface Sweep {
  from: Vec3;
  to: Vec3;
  margin: Float;
}

export interface Volume<Of extends Schema> {
  schema(): Of;
  sweep(settings: Settings<Of>, sweep: Sweep, context: ModuleContext): Contact;
}

/** All that lies behind a plane through `center` is solid. `space` is the world by default. */
export interface PlaneVolumeOptions extends FieldOptions {
  normal?: Vec3Input;
}

export interface SphereVolumeOptions extends FieldOptions {
  radius?: FloatInput;
  /** Makes it a container: what is outside is solid. */
  hollow?: boolean;
}

export interface BoxVolumeOptions extends FieldOptions {
  /** The full size. It may be 0 along an axis. */
  size?: Vec3Input;
  quaternion?: Vec4Input;
  /** Makes it a container: what is outside is solid. */
  hollow?: boolean;
}

const volume = <Of extends Schema>(schema: () => Of, sweep: Volume<Of>['sweep']): Volume<Of> => ({ schema, sweep });

export const PLANE = /* @__PURE__ */ volume(
  () => ({ ...placeSchema('world'), normal: directionProperty(pointProperty([0, 1, 0]), true) }),
  ({ center, space, normal: given }, { from, to, margin }, { point, direction }) => {
    const normal = direction(vec3(given), space).normalize();
    const level = point(vec3(center), space).dot(normal).add(margin);
    const [before, after] = [from.dot(normal).sub(level), to.dot(normal).sub(level)];
    const above = before.max(0);
    const share = above.div(above.sub(after));
    const onPlane = from.mix(to, share).sub(normal.mul(before.min(0)));
    return { hit: after.lt(0), share, point: onPlane, normal, heights: [before, after] };
  },
);

export const SPHERE = /* @__PURE__ */ volume(
  () => ({ ...placeSchema('world'), radius: floatProperty(1, NOT_NEGATIVE), hollow: booleanProperty(false) }),
  ({ center, space, radius: given, hollow }, { from, to, margin }, { point }) => {
    const middle = point(vec3(center), space);
    const radius = hollow ? float(given).sub(margin).max(0) : float(given).add(margin);
    const [start, end, motion] = [from.sub(middle), to.sub(middle), to.sub(from)];
    const lengthSquared = motion.dot(motion).max(1e-30);
    // Measured from the nearest point, because the textbook discriminant cancels for a fast particle and a small ball.
    const nearestShare = start.dot(motion).negate().div(lengthSquared);
    const nearest = start.add(motion.mul(nearestShare));
    const depthSquared = radius.mul(radius).sub(nearest.dot(nearest));
    const halfChord = depthSquared.max(0).div(lengthSquared).sqrt();
    const crossing = hollow ? nearestShare.add(halfChord) : nearestShare.sub(halfChord);
    const share = crossing.clamp(0, 1);
    const outward = start.add(motion.mul(share)).normalize();
    const endsInside = end.dot(end).lt(radius.mul(radius));
    const passesThrough = depthSquared.gt(0).and(nearestShare.gt(0)).and(crossing.le(1));
    const hit = hollow ? endsInside.not() : endsInside.or(passesThrough);
    return {
      hit,
      share,
      point: middle.add(outward.mul(radius)),
      normal: hollow ? outward.negate() : outward,
      contains: hollow,
    };
  },
);

export const BOX = /* @__PURE__ */ volume(
  () => ({
    ...placeSchema('world'),
    size: vec3Property([1, 1, 1], NOT_NEGATIVE),
    quaternion: directionProperty(vec4Property([0, 0, 0, 1])),
    hollow: booleanProperty(false),
  }),
  ({ center, space, size, quaternion, hollow }, { from, to, margin }, { point, direction }) => {
    const middle = point(vec3(center), space);
    const turn = vec4(quaternion).normalize();
    const axes = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)].map((axis) =>
      direction(rotate(axis, turn), space).normalize(),
    );
    const intoBox = (vector: Vec3) => vec3(axes.map((axis) => axis.dot(vector)));
    const outOfBox = (vector: Vec3) =>
      vector.components.map((each, axis) => axes[axis].mul(each)).reduce((a, b) => a.add(b));
    const half = vec3(size)
      .mul(0.5)
      .add(hollow ? margin.negate() : margin)
      .max(0);
    const [start, motion] = [intoBox(from.sub(middle)), intoBox(to.sub(from))];
    const contact = (hollow ? leaveBox : enterBox)(start, motion, half);
    return {
      ...contact,
      point: middle.add(outOfBox(contact.point)),
      normal: outOfBox(contact.normal),
      contains: hollow,
    };
  },
);

function enterBox(start: Vec3, motion: Vec3, half: Vec3): Contact {
  const pace = vec3(1).div(motion.add(1e-30));
  const [middleShare, halfShare] = [start.negate().mul(pace), half.mul(pace.abs())];
  const [enters, leaves] = [middleShare.sub(halfShare), middleShare.add(halfShare)];
  const enter = enters.x.max(enters.y).max(enters.z);
  const leave = leaves.x.min(leaves.y).min(leaves.z);
  const share = enter.max(0);
  const point = start.add(motion.mul(share)).clamp(half.negate(), half);
  // From outside, the face is the one that was crossed last. From inside, it is the nearest.
  const face = largestAxis(enter.gt(0).select(enters, start.abs().sub(half)));
  const normal = face.mul(signOf(start));
  const hit = enter.le(leave).and(enter.le(1)).and(leave.gt(0));
  return { hit, share, point: point.mix(normal.mul(half), face), normal };
}

function leaveBox(start: Vec3, motion: Vec3, half: Vec3): Contact {
  const end = start.add(motion);
  const beyond = end.abs().sub(half);
  const face = largestAxis(beyond);
  const share = constant(0).max(constant(1).sub(beyond.dot(face).div(motion.abs().dot(face))));
  const point = start.add(motion.mul(share)).clamp(half.negate(), half);
  return { hit: beyond.dot(face).gt(0), share, point, normal: face.mul(signOf(end)).negate() };
}

/** 1 on the axis of the largest component, and 0 on the others. */
function largestAxis({ x, y, z }: Vec3): Vec3 {
  return x.ge(y.max(z)).select(vec3(1, 0, 0), y.ge(z).select(vec3(0, 1, 0), vec3(0, 0, 1)));
}

function signOf(vector: Vec3): Vec3 {
  return vec3(vector.components.map((component) => component.lt(0).select(-1, 1)));
}
