import { NOT_NEGATIVE } from '../../../shared/check.js';
import { cos, sin } from '../../kernels/expression/functions.js';
import { number } from '../../kernels/expression/values.js';
import { numberProperty } from '../../values/schema.js';
import { type FloatInput, float, type Vec3Input, vec3 } from '../effect/inputs.js';
import type { InitModule } from '../effect/module.js';
import { floatProperty, pointProperty, vec3Property } from '../effect/properties.js';
import { fill, onRing, type RoundShapeOptions, roundSchema, type ShapeOptions, shape, TURN } from './shapes.js';

export interface TorusOptions extends RoundShapeOptions {
  tube?: FloatInput;
}

/** A ring in the XZ plane, leaving outward from the middle of its tube. `thickness` is a share of the tube's radius. */
export function torus(options: TorusOptions = {}): InitModule {
  const schema = { ...roundSchema(), tube: floatProperty(0.25, NOT_NEGATIVE) };
  return shape('torus', schema, options, ({ radius, tube, thickness }, { random }) => {
    const [major, outward] = [float(radius), onRing(random())];
    const minor = fill(float(thickness), random(), 2).mul(float(tube));
    const angle = random().mul(TURN);
    // The ring's outer side is the larger. Mirroring points at those odds spreads them evenly, and rejects none.
    const keeps = random()
      .mul(2)
      .mul(major)
      .lt(major.add(minor.mul(cos(angle))));
    const direction = outward.mul(keeps.select(cos(angle), cos(angle).negate())).add(vec3(0, sin(angle), 0));
    return [outward.mul(major).add(direction.mul(minor)), direction];
  });
}

export interface LineShapeOptions extends ShapeOptions {
  from?: Vec3Input;
  to?: Vec3Input;
}

/** Anywhere between two points, leaving along +Y. */
export function line(options: LineShapeOptions = {}): InitModule {
  const schema = { from: pointProperty([-0.5, 0, 0]), to: pointProperty([0.5, 0, 0]) };
  return shape('line', schema, options, ({ from, to }, { random }) => [
    vec3(from).mix(vec3(to), random()),
    vec3(0, 1, 0),
  ]);
}

export interface GridOptions extends ShapeOptions {
  /** Points along X, Z and Y. */
  columns?: number;
  rows?: number;
  layers?: number;
  spacing?: Vec3Input;
}

/** The points of a centred grid, one after another and then round again, leaving along +Y. */
export function grid(options: GridOptions = {}): InitModule {
  const points = (initial: number) => numberProperty(initial, { integer: true, min: 1, max: 2 ** 16 });
  const schema = { columns: points(10), rows: points(10), layers: points(1), spacing: vec3Property(1) };
  return shape('grid', schema, options, ({ columns, rows, layers, spacing }, _, p) => {
    let rest = p.id.and(0x7fff_ffff);
    const [x, z, y] = [columns, rows, layers].map((count) => {
      const whole = number(count).toInt();
      // A float holds too few digits to divide a large id, so a second division mends the first.
      const rough = rest.toFloat().div(count).toInt();
      const quotient = rough.add(rest.sub(rough.mul(whole)).toFloat().add(0.5).div(count).floor().toInt());
      const place = rest.sub(quotient.mul(whole)).toFloat();
      rest = quotient;
      return place.sub((count - 1) / 2);
    });
    return [vec3(x, y, z).mul(vec3(spacing)), vec3(0, 1, 0)];
  });
}
