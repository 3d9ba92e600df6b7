import { Euler, Vector3 } from 'three';
import type { Float, Vec3 } from '../../kernels/expression/values.js';
import { configure, numberProperty } from '../../values/schema.js';
import { type FloatInput, float, vec3 } from '../effect/inputs.js';
import { type UpdateModule, updateModule } from '../effect/module.js';
import { floatProperty } from '../effect/properties.js';

export interface CurlNoiseOptions {
  /** The usual acceleration, in metres a second squared. */
  strength?: FloatInput;
  /** About how many swirls there are to a metre. */
  frequency?: FloatInput;
  /** About how many times a second the pattern renews itself. */
  evolution?: FloatInput;
  /** Each further one adds swirls of half the size and half the strength. */
  octaves?: number;
}

const GOLDEN = (1 + Math.sqrt(5)) / 2;
/** Through an icosahedron's corners, so that no direction is favoured. */
const WAVE_AXES = [1, -1].flatMap((sign) => [
  [0, sign, GOLDEN],
  [sign, GOLDEN, 0],
  [GOLDEN, 0, sign],
]);
/** The root mean square of `ripple`. */
const RIPPLE_RMS = Math.sqrt(1 / 120);

/**
 * Swirls particles through a field with no sources and no sinks, so they neither bunch nor thin out.
 *
 * The field is a sum of waves, each pushing at right angles to the way that it runs. That makes it a curl exactly, at
 * a fraction of the cost of differencing lattice noise. Their lengths share no multiple, so it does not repeat.
 */
export function curlNoise(options: CurlNoiseOptions = {}): UpdateModule {
  const schema = {
    strength: floatProperty(1),
    frequency: floatProperty(0.5, { min: 0 }),
    evolution: floatProperty(0.2),
    octaves: numberProperty(1, { integer: true, min: 1, max: 4 }),
  };
  return configure('curlNoise', schema, options, ({ strength, frequency, evolution, octaves }) =>
    updateModule('curlNoise', (p, { dt, time }) => {
      const pushes: Vec3[] = [];
      const [perMeter, age] = [float(frequency), float(evolution).mul(time)];
      for (let index = 0; index < octaves * WAVE_AXES.length; index++) {
        const { runs, pushes: direction, pace, phase } = wave(index);
        const cycles = p.position.dot(vec3(runs).mul(perMeter)).add(age.mul(pace).add(phase).fract());
        pushes.push(vec3(direction).mul(ripple(cycles)));
      }
      const field = pushes.reduce((sum, push) => sum.add(push));
      p.velocity.assign(p.velocity.add(field.mul(float(strength).mul(dt))));
    }),
  );
}

function wave(index: number) {
  const octave = Math.floor(index / WAVE_AXES.length);
  /** From 0 to 1, evenly and with no pattern over the waves. */
  const spread = (step: number) => ((index + 1) * step) % 1;
  const axis = new Vector3().fromArray(WAVE_AXES[index % WAVE_AXES.length]).normalize();
  axis.applyEuler(new Euler(0.4 + octave, 0.9 + 2 * octave, 0));
  const across = new Vector3(0, 1, 0).cross(axis).applyAxisAngle(axis, spread(Math.SQRT2) * 2 * Math.PI);
  return {
    runs: axis.multiplyScalar(2 ** octave * (0.3 + 0.45 * spread(GOLDEN))),
    pushes: across.setLength(2 ** -octave / RIPPLE_RMS / Math.sqrt(WAVE_AXES.length)),
    pace: (index % 2 ? 1 : -1) * (0.5 + spread(Math.E)),
    phase: spread(Math.PI),
  };
}

/** Two parabolas a cycle: as smooth as a force needs, in five instructions. */
function ripple(cycles: Float): Float {
  const offset = cycles.sub(cycles.round());
  return offset.sub(offset.add(offset).mul(offset.abs()));
}
