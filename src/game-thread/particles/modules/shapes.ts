import { FRACTION, NOT_NEGATIVE } from '../../../shared/check.js';
import { cos, pow, rotate, sin } from '../../kernels/expression/functions.js';
import { constant, type Float, type Vec3 } from '../../kernels/expression/values.js';
import { configure, type Schema, type Settings } from '../../values/schema.js';
import { type FloatInput, float, type Vec3Input, vec3, vec4 } from '../effect/inputs.js';
import { type InitModule, initModule } from '../effect/module.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import { directionProperty, floatProperty, pointProperty, vec3Property } from '../effect/properties.js';

export interface ShapeOptions {
  /** Where the shape is in its system. */
  center?: Vec3Input;
  /** Turns the shape so that its +Y points this way. */
  axis?: Vec3Input;
  /** Metres a second, in the shape's direction. */
  speed?: FloatInput;
}

export interface RoundShapeOptions extends ShapeOptions {
  radius?: FloatInput;
  /** The share of the radius, from the outside in, that is filled: 0 is the surface alone. */
  thickness?: FloatInput;
}

/** A point of a shape, and the unit vector along which a particle leaves it. */
export type ShapeSample = [position: Vec3, direction: Vec3];

export const TURN = 2 * Math.PI;
const UP = [0, 1, 0];

/** Makes a shape module from its own options and a way to draw a sample. */
export function shape<Of extends Schema>(
  name: string,
  schema: Of,
  options: ShapeOptions & Partial<Settings<Of>>,
  sample: (settings: Settings<Of>, context: ModuleContext, p: Particle) => ShapeSample,
): InitModule {
  const all: Schema = {
    ...schema,
    center: pointProperty([0, 0, 0]),
    axis: directionProperty(pointProperty(UP)),
    speed: floatProperty(0),
  };
  return configure(name, all, options, (settings) =>
    initModule(name, (p, context) => {
      const drawn = sample(settings as Settings<Of>, context, p);
      const [position, direction] =
        settings.axis === UP ? drawn : drawn.map((each) => tilt(each, vec3(settings.axis as Vec3Input)));
      p.position.assign(p.position.add(position).add(vec3(settings.center as Vec3Input)));
      p.velocity.assign(p.velocity.add(direction.mul(float(settings.speed as FloatInput))));
    }),
  );
}

/** One point, leaving in any direction. */
export function point(options: ShapeOptions = {}): InitModule {
  return shape('point', {}, options, (_, { random }) => [vec3(0), onCap(constant(-1), random(), random())]);
}

/** Leaving outward. */
export function sphere(options: RoundShapeOptions = {}): InitModule {
  return ball('sphere', -1, options);
}

/** The half of a sphere on the side of +Y. */
export function hemisphere(options: RoundShapeOptions = {}): InitModule {
  return ball('hemisphere', 0, options);
}

/** A disc in the XZ plane, leaving outward. */
export function circle(options: RoundShapeOptions = {}): InitModule {
  return shape('circle', roundSchema(), options, ({ radius, thickness }, { random }) => {
    const outward = onRing(random());
    return [outward.mul(fill(float(thickness), random(), 2).mul(float(radius))), outward];
  });
}

export interface ConeOptions extends ShapeOptions {
  /** Of the disc that particles start on. */
  radius?: FloatInput;
  /** Radians from +Y to the cone's side. */
  angle?: FloatInput;
}

/** Opens along +Y. Those that start further out leave at a wider angle, as from a nozzle. */
export function cone(options: ConeOptions = {}): InitModule {
  const schema = { radius: floatProperty(0, NOT_NEGATIVE), angle: floatProperty(0.5, { min: 0, max: Math.PI }) };
  return shape('cone', schema, options, ({ radius, angle }, { random }) => {
    const [area, around] = [random(), random()];
    return [onRing(around).mul(area.sqrt().mul(float(radius))), onCap(cos(float(angle)), area, around)];
  });
}

export interface BoxOptions extends ShapeOptions {
  size?: Vec3Input;
}

/** The inside of a box of that full `size`, leaving along +Y. */
export function box(options: BoxOptions = {}): InitModule {
  return shape('box', { size: vec3Property([1, 1, 1], NOT_NEGATIVE) }, options, ({ size }, { random }) => [
    vec3(random(), random(), random()).sub(0.5).mul(vec3(size)),
    vec3(0, 1, 0),
  ]);
}

export function onRing(share: Float): Vec3 {
  const angle = share.mul(constant(TURN));
  return vec3(cos(angle), 0, sin(angle));
}

export function roundSchema() {
  return { radius: floatProperty(1, NOT_NEGATIVE), thickness: floatProperty(1, FRACTION) };
}

/** A share of the radius, such that points fill the outer `thickness` of a disc or a ball evenly. */
export function fill(thickness: Float, random: Float, dimensions: 2 | 3): Float {
  const inner = constant(1).sub(thickness);
  if (dimensions === 2) return inner.mul(inner).mix(1, random).sqrt();
  return pow(inner.mul(inner).mul(inner).mix(1, random), 1 / 3);
}

/** Turns `vector` the short way that takes +Y to `axis`. The nudge gives straight down a way too. */
function tilt(vector: Vec3, axis: Vec3): Vec3 {
  const { x, y, z } = axis.normalize();
  return rotate(vector, vec4(z.add(1e-9), 0, x.negate(), y.add(1)).normalize());
}

function ball(name: string, lowest: number, options: RoundShapeOptions): InitModule {
  return shape(name, roundSchema(), options, ({ radius, thickness }, { random }) => {
    const outward = onCap(constant(lowest), random(), random());
    return [outward.mul(fill(float(thickness), random(), 3).mul(float(radius))), outward];
  });
}

/** Equal heights of a sphere have equal areas, so an even height gives an even direction. */
function onCap(lowest: Float, down: Float, around: Float): Vec3 {
  const y = constant(1).mix(lowest, down);
  const { x, z } = onRing(around).mul(constant(1).sub(y.mul(y)).max(0).sqrt());
  return vec3(x, y, z);
}
