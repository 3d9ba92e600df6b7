import { NOT_NEGATIVE } from '../../../shared/check.js';
import { axisAngle, rotate } from '../../kernels/expression/functions.js';
import { constant, type Float } from '../../kernels/expression/values.js';
import { configure } from '../../values/schema.js';
import { type FloatInput, float, type Vec3Input, vec3 } from '../effect/inputs.js';
import { type UpdateModule, updateModule } from '../effect/module.js';
import {
  directionProperty,
  type FieldOptions,
  floatProperty,
  placeSchema,
  pointProperty,
} from '../effect/properties.js';

export interface AttractorOptions extends FieldOptions {
  /** Metres a second squared. */
  strength?: FloatInput;
  /** The distance at which the force has faded to nothing. */
  radius?: FloatInput;
}

/** Pulls particles toward a point, or pushes them from it with a negative strength. */
export function attractor(options: AttractorOptions = {}): UpdateModule {
  return configure('attractor', forceSchema(), options, ({ center, space, strength, radius }) =>
    updateModule('attractor', (p, { dt, point }) => {
      const toCenter = point(vec3(center), space).sub(p.position);
      const gain = float(strength).mul(dt).mul(fade(toCenter.length(), radius));
      p.velocity.assign(p.velocity.add(toCenter.normalize().mul(gain)));
    }),
  );
}

export interface VortexOptions extends AttractorOptions {
  axis?: Vec3Input;
  pull?: FloatInput;
}

/** Drives particles round an axis, anticlockwise seen from its tip. `pull` draws them in toward it. */
export function vortex(options: VortexOptions = {}): UpdateModule {
  const schema = { ...forceSchema(), axis: directionProperty(pointProperty([0, 1, 0])), pull: floatProperty(0) };
  return configure('vortex', schema, options, ({ center, space, strength, radius, axis, pull }) =>
    updateModule('vortex', (p, { dt, point, direction }) => {
      const up = direction(vec3(axis), space).normalize();
      const around = up.cross(p.position.sub(point(vec3(center), space)));
      const tangent = around.normalize();
      const force = tangent.mul(float(strength)).add(up.cross(tangent).mul(float(pull)));
      p.velocity.assign(p.velocity.add(force.mul(dt.mul(fade(around.length(), radius)))));
    }),
  );
}

export interface OrbitOptions extends FieldOptions {
  axis?: Vec3Input;
  speed?: FloatInput;
}

/** Carries particles round an axis at `speed` radians a second, on top of their own motion. It keeps their distance. */
export function orbit(options: OrbitOptions = {}): UpdateModule {
  const schema = {
    ...placeSchema('local'),
    axis: directionProperty(pointProperty([0, 1, 0])),
    speed: floatProperty(1),
  };
  return configure('orbit', schema, options, ({ center, space, axis, speed }) =>
    updateModule('orbit', (p, { dt, point, direction }) => {
      const pivot = point(vec3(center), space);
      const turn = axisAngle(direction(vec3(axis), space).normalize(), float(speed).mul(dt));
      p.position.assign(rotate(p.position.sub(pivot), turn).add(pivot));
    }),
  );
}

function forceSchema() {
  const radius = floatProperty(Infinity, { ...NOT_NEGATIVE, max: Infinity });
  return { ...placeSchema('local'), strength: floatProperty(1), radius };
}

function fade(distance: Float, radius: FloatInput): Float {
  return constant(0).max(constant(1).sub(distance.mul(constant(1).div(float(radius)))));
}
