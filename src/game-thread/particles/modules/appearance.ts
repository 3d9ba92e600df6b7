import { NOT_NEGATIVE } from '../../../shared/check.js';
import { multiplyQuaternions } from '../../kernels/expression/functions.js';
import { constant, type Float } from '../../kernels/expression/values.js';
import type { ColorLike } from '../../values/color.js';
import { booleanProperty, configure } from '../../values/schema.js';
import { refuseExtra } from '../effect/arguments.js';
import { type ColorInput, type FloatInput, float, rgba, vec4 } from '../effect/inputs.js';
import { type UpdateModule, updateModule } from '../effect/module.js';
import { colorProperty, floatProperty } from '../effect/properties.js';
import { type CurveKeys, curve } from '../effect/variations.js';

const LATE = { late: true };
/** An even number of turns, so that a quaternion keeps its sign. */
const SPIN_PERIOD = 16 * Math.PI;

/** Multiplies the colour by a colour value. An array is the keys of a gradient over each particle's life. */
export function colorOverLife(
  colors: CurveKeys<ColorLike> | Exclude<ColorInput, readonly unknown[]>,
  ...extra: []
): UpdateModule {
  refuseExtra('colorOverLife', extra);
  return configure('colorOverLife', { factor: colorProperty() }, { factor: overLife(colors) }, ({ factor }) =>
    updateModule('colorOverLife', (p) => p.colorFactor.assign(p.colorFactor.mul(rgba(factor))), LATE),
  );
}

/** Multiplies the size by a value. An array is the keys of a curve over each particle's life. */
export function sizeOverLife(factors: CurveKeys<number> | FloatInput, ...extra: []): UpdateModule {
  refuseExtra('sizeOverLife', extra);
  const schema = { factor: floatProperty(undefined, NOT_NEGATIVE) };
  return configure('sizeOverLife', schema, { factor: overLife(factors) }, ({ factor }) =>
    updateModule('sizeOverLife', (p) => p.sizeFactor.assign(p.sizeFactor.mul(float(factor))), LATE),
  );
}

/** Turns sprites at `radiansPerSecond`. An array is a curve over each particle's life. */
export function spin(radiansPerSecond: CurveKeys<number> | FloatInput, ...extra: []): UpdateModule {
  refuseExtra('spin', extra);
  return configure('spin', { speed: floatProperty() }, { speed: overLife(radiansPerSecond) }, ({ speed }) =>
    updateModule('spin', (p, { dt, longLived }) => {
      const angle = p.rotation.add(float(speed).mul(dt));
      // An angle that grew for days would be too coarse to take another step.
      p.rotation.assign(longLived ? angle.sub(angle.div(SPIN_PERIOD).round().mul(SPIN_PERIOD)) : angle);
    }),
  );
}

/** Sets a flipbook's frame. An array is a curve over each particle's life: `[0, 15]` plays sixteen frames once. */
export function frameOverLife(frames: CurveKeys<number> | FloatInput, ...extra: []): UpdateModule {
  refuseExtra('frameOverLife', extra);
  return configure('frameOverLife', { frame: floatProperty() }, { frame: overLife(frames) }, ({ frame }) =>
    updateModule('frameOverLife', (p) => p.frame.assign(frame), LATE),
  );
}

export interface FaceVelocityOptions {
  upright?: boolean;
}

/** Turns meshes so that their +Z points the way that they move. An `upright` one turns about Y only. */
export function faceVelocity(options: FaceVelocityOptions = {}): UpdateModule {
  return configure('faceVelocity', { upright: booleanProperty(true) }, options, ({ upright }) =>
    updateModule(
      'faceVelocity',
      (p) => {
        const { x, y, z } = p.velocity;
        const level = x.mul(x).add(z.mul(z)).sqrt();
        const [yawSine, yawCosine] = halfAngle(x, z, level);
        const [pitchSine, pitchCosine] = halfAngle(y.negate(), level, p.speed);
        const yaw = vec4(0, yawSine, 0, yawCosine);
        const turned = upright ? yaw : multiplyQuaternions(yaw, vec4(pitchSine, 0, 0, pitchCosine));
        // One that stands still keeps the way that it faces.
        p.orientation.assign((upright ? level : p.speed).gt(1e-4).select(turned, p.orientation));
      },
      LATE,
    ),
  );
}

function overLife<Input>(value: unknown): Input {
  return (Array.isArray(value) ? curve(value) : value) as Input;
}

/** The sine and cosine of half the angle of a right triangle with these sides. With no sides, the angle is 0. */
function halfAngle(opposite: Float, adjacent: Float, hypotenuse: Float): [Float, Float] {
  const half = constant(0.5).min(adjacent.div(hypotenuse).mul(0.5));
  const sine = constant(0.5).sub(half).sqrt();
  return [opposite.lt(0).select(sine.negate(), sine), half.add(0.5).max(0).sqrt()];
}
