import { expect, test } from 'vitest';
import { withExactTime } from '../../../src/render-thread/materials/exact-time.js';
import { ShaderClock, TIME_LOOP } from '../../../src/render-thread/materials/shader-clock.js';
import { PLAIN_MAP } from '../../../src/shared/materials/shader-map.js';

const MAP = {
  ...PLAIN_MAP,
  parameters: [
    ['k', 'float'],
    ['start', 'float'],
    ['hit', 'vec4'],
  ],
  collections: [['wind', [['time', 'float']]]],
};
const MONTH = 30 * 86_400;
const rewrite = (surface) => withExactTime({ ...MAP, surface }).map.surface;
const fract = (value) => value - Math.floor(value);

/** Runs an expression in doubles, with the inputs that a shader would get. */
function evaluate(glsl, seconds, time = seconds) {
  const clock = new ShaderClock();
  clock.set(seconds);
  const [x, y, z, w] = clock.split.value;
  const names = {
    time,
    k: 1.37,
    start: MONTH - 2,
    hit: { w: MONTH - 1 },
    floor: Math.floor,
    ripple: (now, start) => now - start,
    wind: { time: 0.7 },
    sin: Math.sin,
    cos: Math.cos,
    fract,
    mod: (value, modulus) => modulus * fract(value / modulus),
    step: (edge, value) => Number(value >= edge),
    tlClock: { x, y, xy: x + y, zw: z + w },
    tlCycles: (rate, split) => fract(rate * split),
  };
  return new Function(
    ...Object.keys(names),
    glsl.includes('return') ? glsl.replaceAll('float ', 'let ') : `return ${glsl};`,
  )(...Object.values(names));
}

test.each([
  'sin(time)',
  'cos(0.3 - k * time / 3.0 + 1e-1)',
  'sin(time * -2.5e-1 + sin(time * (k + wind.time)))',
  'fract(time * /* a, (note */ k\n + 0.2)',
  'mod(time * k,\n 3.0 + k)',
  '(time - k) * 2.0',
  'step(2e6, time) + (time > 2e6 ? 1.0 : 0.0) + (2e6 <= time ? 1.0 : 0.0)',
  '(time - hit.w) + (start - time) + (time - (start + 0.5)) + (time - 2.0 - start) + (time - 1e-1)',
  'ripple(time, start) + floor(time) + fract(time)',
  'return time - 1.0 > start ? 1.0 : 0.0;',
  'mod(time - start, 3.0) + sin(time - hit.w)',
  'float t = time; return sin(t * k) + (t - start);',
  'float a = 2.0 * time / k; return sin(a) + cos(1.0 - a * 0.5);',
  'sin((time + 1.0) * 0.037)',
  'float t = time; t -= start; return t;',
])('%s is right after 30 days without the looping time, and keeps its lines', (glsl) => {
  const seconds = MONTH + 0.123;
  const rewritten = rewrite(glsl);
  expect(evaluate(rewritten, seconds, Number.NaN)).toBeCloseTo(evaluate(glsl, seconds), 6);
  expect(rewritten.split('\n')).toHaveLength(glsl.split('\n').length);
});

test.each([
  'sin(k / time)',
  'sin(time * time)',
  'sin(wind.time * k)',
  'sin(time * surface.random)',
  'x = 2.0 * time - k;',
  'float wave(float time) { return sin(time); }',
])('leaves %s alone', (glsl) => {
  expect(rewrite(glsl)).toBe(glsl);
});

test.each(['floor(time / 3.0) + fract(time / 3.0)', 'floor(time / 3.0) + mod(time, 3.0) / 3.0'])(
  'takes both parts of %s from one clock',
  (glsl) => {
    const clock = new ShaderClock();
    clock.set(MONTH + 0.123);
    const looped = clock.time.value;
    expect(evaluate(rewrite(glsl), clock.seconds, looped)).toBeCloseTo(looped / 3, 6);
  },
);

test('subtracts a start before it adds the fraction of the time, which a float would lose', () => {
  expect(rewrite('x = time - hit.w;')).toBe('x = (tlClock.x - hit.w + tlClock.y);');
});

test('gives the true time for the first 17 hours', () => {
  const clock = new ShaderClock();
  clock.set(17 * 3600);
  expect(clock.time.value).toBe(17 * 3600);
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
