// `time` repeats, to stay precise. This finds the uses of it in a material's GLSL that can do without, and rewrites them.
import { type ShaderMap, withoutComments, wordsOf } from '../../shared/materials/shader-map.js';
import { TIME_LOOP } from './shader-clock.js';

/** `tlCycles` is the fraction of a rate times a split time. Integers wrap, and so drop the whole cycles with no rounding. */
const CLOCK_GLSL = /* glsl */ `
uniform vec4 tlClock;
${['float', 'vec2', 'vec3', 'vec4']
  .map(
    (type) => `
${type} tlCycles(${type} rate, vec2 clock) {
  ${type} whole = ${type}(${type === 'float' ? 'uint' : `u${type}`}(fract(abs(rate)) * 4294967296.0) * uint(clock.x));
  return sign(rate) * fract(whole / 4294967296.0 + abs(rate) * clock.y);
}`,
  )
  .join('')}
float tlSince(float start) {
  float whole = tlClock.x - start;
  return (whole < ${TIME_LOOP}.0 ? whole : ${TIME_LOOP}.0 + mod(whole, ${TIME_LOOP}.0)) + tlClock.y;
}`;

const FULL_TIME = '(tlClock.x + tlClock.y)';
const TIME = /(?<![\w.])time\b/;
const OWN_TIME = /\b(?:float|vec\d)\s+time\b/;
const CALL = /\b(sin|cos|tan|fract|mod|step|smoothstep)\s*\(/g;
const SINCE = /(?<=(?:[=(,+?:<>]|\breturn)\s*)time(\s*)-(\s*[\w.]+)(?=\s*[-+),;?:<>&|])/g;
const COMPARED = /(?<=[<>]=?\s*)time(?=\s*[),;?&|])|(?<=[=(,&|]\s*)time(?=\s*[<>])/g;
const CONSTANT = /\bconst\s+\w+\s+(\w+)|\bfloat\s+(\w+)\s*=[-\s\d.]+;/g;
/** Stands for whatever is in brackets. */
const NESTED = '@';
const PRODUCT = /(?:[\d.]+e[-+]\d+|[\w.@]|\s+(?=@)|\s*[*/][-+\s]*)+/gi;
const NOT_A_SUM = /[?<>=&|^%#]/;
const STEADY_WORD = /^(?:\d.*|PI|PI2|PI_HALF|RECIPROCAL_PI2?|float|vec\d|[xyzw]{1,4})$/;

/** `clock` declares what the new map calls. Lines keep their numbers, so that errors still point into the user's source. */
export function withExactTime(map: ShaderMap): { map: ShaderMap; clock: string } {
  const sources = [map.vertex, map.surface, ...map.functions.map(({ glsl }) => glsl)];
  if (!TIME.test(sources.join('\n')) || map.parameters.some(([name]) => name === 'time')) return { map, clock: '' };
  const vertex = rewriteTime(map.vertex, map, false);
  const surface = rewriteTime(map.surface, map, true);
  const functions = map.functions.map((shared) => ({
    ...shared,
    glsl: rewriteTime(shared.glsl, { ...map, parameters: [] }, shared.inSurface),
  }));
  return { map: { ...map, vertex, surface, functions }, clock: CLOCK_GLSL };
}

export function rewriteTime(source: string, { parameters, collections }: ShaderMap, perPixel: boolean): string {
  if (!TIME.test(source) || OWN_TIME.test(withoutComments(source))) return source;
  const fields = collections.flatMap(([name, own]) => own.map(([field, type]) => [`${name}.${field}`, type]));
  const types = new Map([...parameters, ...fields] as [string, string][]);
  let glsl = source
    .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => comment.replace(/.+/g, ' '))
    .replace(SINCE, (all, gap, start) => (types.get(start.trim()) === 'float' ? `tlSince(${gap}${start})` : all))
    .replace(COMPARED, FULL_TIME);

  // Interpolation leaves noise in a rate's last bit, which millions of seconds would turn into speckles.
  const constants = Array.from(glsl.matchAll(CONSTANT), ([, declared, assigned]) => declared ?? assigned);
  const steady = wordsOf([...types.keys(), ...constants].join(' '));
  const isSteady = (rate: string) =>
    !TIME.test(rate) && (!perPixel || [...wordsOf(rate)].every((word) => steady.has(word) || STEADY_WORD.test(word)));

  // From the last call to the first, so that each is done before the one that it lies in.
  for (const { 0: opening, 1: name, index } of [...glsl.matchAll(CALL)].reverse()) {
    const start = index + opening.length;
    const given = argumentsAt(glsl, start);
    const rewritten = name.endsWith('step')
      ? given.map((argument) => (argument.trim() === 'time' ? argument.replace('time', FULL_TIME) : argument))
      : given.with(0, reducePhase(given[0], name, given[1]?.replace(/\s/g, ' '), isSteady));
    glsl = glsl.slice(0, start) + rewritten.join() + glsl.slice(start + given.join().length);
  }
  return glsl;
}

/** Takes the whole periods of the function `name` out of each term of `sum` that is the time by a steady rate. */
function reducePhase(sum: string, name: string, modulus: string | undefined, isSteady: (rate: string) => boolean) {
  const outline = outlineOf(sum);
  if (NOT_A_SUM.test(outline) || (modulus !== undefined && !isSteady(modulus))) return sum;
  let reduced = sum;
  for (const { 0: product, index } of [...outline.matchAll(PRODUCT)].reverse()) {
    const at = product.search(TIME);
    if (at < 0 || /\/[-+\s]*$/.test(product.slice(0, at))) continue;
    const term = sum.slice(index, index + product.length);
    const rate = `${term.slice(0, at)}1.0${term.slice(at + 'time'.length)}`;
    if (isSteady(rate))
      reduced = reduced.slice(0, index) + phaseOf(name, rate, modulus) + reduced.slice(index + term.length);
  }
  return reduced;
}

function phaseOf(name: string, rate: string, modulus: string | undefined): string {
  if (name === 'mod') return `(${modulus}) * tlCycles(${rate} / (${modulus}), tlClock.xy)`;
  return name === 'fract' ? `tlCycles(${rate}, tlClock.xy)` : `${2 * Math.PI} * tlCycles(${rate}, tlClock.zw)`;
}

/** The arguments of the call whose bracket opens just before `start`. */
function argumentsAt(glsl: string, start: number): string[] {
  let next = start;
  return outlineOf(glsl, start)
    .split(',')
    .map(({ length }) => {
      next += length + 1;
      return glsl.slice(next - length - 1, next - 1);
    });
}

/** The text from `start` up to a bracket that closes more than it opened, with all that is nested blanked out. */
function outlineOf(glsl: string, start = 0): string {
  let outline = '';
  for (let index = start, depth = 0; index < glsl.length; index++) {
    const closes = ')]'.includes(glsl[index]);
    if (closes && depth === 0) break;
    if ('(['.includes(glsl[index])) depth++;
    outline += depth > 0 ? NESTED : glsl[index];
    if (closes) depth--;
  }
  return outline;
}
