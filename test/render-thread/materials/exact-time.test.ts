import { expect, test } from 'vitest';
import { rewriteTime } from '../../../src/render-thread/materials/exact-time.js';
import { ShaderClock, TIME_LOOP } from '../../../src/render-thread/materials/shader-clock.js';
import { PLAIN_MAP } from '../../../src/shared/materials/shader-map.js';

const MAP = { ...PLAIN_MAP, parameters: [['k', 'float']], collections: [['wind', [['time', 'float']]]] };
const fract = (value) => value - Math.floor(value);

/** Runs an expression in doubles, with the inputs that a shader would get. */
function evaluate(glsl, seconds, time = seconds) {
  const clock = new ShaderClock();
  clock.set(seconds);
  const [x, y, z, w] = clock.split.value;
  const names = {
    time,
    k: 1.37,
    wind: { time: 0.7 },
    sin: Math.sin,
    cos: Math.cos,
    fract,
    mod: (value, modulus) => modulus * fract(value / modulus),
    step: (edge, value) => Number(value >= edge),
    tlClock: { x, y, xy: x + y, zw: z + w },
    tlCycles: (rate, split) => fract(rate * split),
    tlSince: (start) => seconds - start,
  };
  return new Function(...Object.keys(names), `return ${glsl};`)(...Object.values(names));
}

test.each([
  'sin(time)',
  'cos(0.3 - k * time / 3.0 + 1e-1)',
  'sin(time * -2.5e-1 + sin(time * (k + wind.time)))',
  'fract(time * /* a, (note */ k\n + 0.2)',
  'mod(time * k,\n 3.0 + k)',
  '(time - k) * 2.0',
  'step(2e6, time) + (time > 2e6 ? 1.0 : 0.0) + (2e6 <= time ? 1.0 : 0.0)',
])('%s is right after 30 days without the looping time, and keeps its lines', (glsl) => {
  const seconds = 30 * 86_400 + 0.123;
  const rewritten = rewriteTime(glsl, MAP, true);
  expect(evaluate(rewritten, seconds, Number.NaN)).toBeCloseTo(evaluate(glsl, seconds), 6);
  expect(rewritten.split('\n')).toHaveLength(glsl.split('\n').length);
});

test.each([
  'sin(k / time)',
  'sin(time * time)',
  'sin(wind.time * k)',
  'sin(time * surface.random)',
  'sin(k > 0.0 ? time : 0.0)',
  'x = 2.0 * time - k;',
  'x = time - k * 2.0;',
  'float wave(float time) { return sin(time); }',
])('leaves %s alone', (glsl) => {
  expect(rewriteTime(glsl, MAP, true)).toBe(glsl);
});

test('loops with no seam in round rates, and never goes back to the first loop', () => {
  const clock = new ShaderClock();
  const [before, after] = [-1e-6, 1e-6].map((offset) => {
    clock.set(TIME_LOOP * 365 + offset);
    return clock.time.value;
  });
  expect([before, after]).toEqual([expect.closeTo(TIME_LOOP * 2), expect.closeTo(TIME_LOOP)]);
  for (const rate of [0.1, 1, 3.7]) expect(Math.sin(after * rate + 1)).toBeCloseTo(Math.sin(before * rate + 1));
  expect(fract(after * 0.37 + 0.5)).toBeCloseTo(fract(before * 0.37 + 0.5));
});
