import { NOT_NEGATIVE } from '../../../shared/check.js';
import { exp } from '../../kernels/expression/functions.js';
import { constant } from '../../kernels/expression/values.js';
import { configure } from '../../values/schema.js';
import { refuseExtra, withOptions } from '../effect/arguments.js';
import { type FloatInput, float, type Vec3Input, vec3 } from '../effect/inputs.js';
import { type UpdateModule, updateModule } from '../effect/module.js';
import { floatProperty, pointProperty } from '../effect/properties.js';

/** Keeps a velocity that dies away above the subnormal floats, on which some CPUs are many times slower. */
const LEAST_SPEED = 1e-28;

/** A steady acceleration along a direction of the world, in metres a second squared. */
export function gravity(acceleration: Vec3Input = [0, -9.8, 0], ...extra: []): UpdateModule {
  refuseExtra('gravity', extra);
  return configure('gravity', { acceleration: pointProperty() }, { acceleration }, (settings) =>
    updateModule('gravity', (p, { dt, direction }) => {
      p.velocity.assign(p.velocity.add(direction(vec3(settings.acceleration), 'world').mul(dt)));
    }),
  );
}

/** Slows particles: each second, their speed falls by a factor of e to the power of `amount`. */
export function drag(amount: FloatInput, ...extra: []): UpdateModule {
  refuseExtra('drag', extra);
  return configure('drag', { amount: floatProperty(undefined, NOT_NEGATIVE) }, { amount }, (settings) =>
    updateModule('drag', (p, { dt }) => {
      p.velocity.assign(p.velocity.mul(exp(float(settings.amount).negate().mul(dt))).add(LEAST_SPEED));
    }),
  );
}

export interface WindOptions {
  grip?: FloatInput;
}

/** Drags particles toward the air's `velocity` in the world. `grip` works as the amount of `drag` does. */
export function wind(velocity: Vec3Input, options: WindOptions = {}): UpdateModule {
  const schema = { velocity: pointProperty(), grip: floatProperty(1, NOT_NEGATIVE) };
  return configure('wind', schema, withOptions('wind', { velocity }, options), (settings) =>
    updateModule('wind', (p, { dt, direction }) => {
      const air = direction(vec3(settings.velocity), 'world');
      p.velocity.assign(air.mix(p.velocity, exp(float(settings.grip).negate().mul(dt))).add(LEAST_SPEED));
    }),
  );
}

/** Slows any particle that is faster than `speed` metres a second. */
export function speedLimit(speed: FloatInput, ...extra: []): UpdateModule {
  refuseExtra('speedLimit', extra);
  return configure('speedLimit', { speed: floatProperty(undefined, NOT_NEGATIVE) }, { speed }, (settings) =>
    updateModule('speedLimit', (p) => {
      p.velocity.assign(p.velocity.mul(constant(1).min(float(settings.speed).div(p.speed))));
    }),
  );
}
