// The uniform `time` repeats, to stay precise. A material's GLSL is rewritten to read it only as a factor of a product.
import { type ShaderMap, withoutComments, wordsOf } from '../../shared/materials/shader-map.js';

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
  .join('')}`;

const FULL_TIME = '(tlClock.x + tlClock.y)';
const TIME = /(?<![\w.])time\b/;
const OWN_TIME = /\b(?:float|vec\d)\s+time\b/;
const LOCAL_PRODUCT = /\bfloat\s+(\w+)\s*=([\w.*/ ]*\btime\b[\w.*/ ]*)[,;]/g;
const PERIODIC_CALL = /\b(sin|cos|tan|fract|mod)\s*\(/g;
const ROUNDING_CALL = /\b(?:floor|ceil|round|trunc|u?int|[iu]vec\d)\s*\(/;
const WHOLE_SECONDS = /\bfloor\s*\((\s*)time(\s*)\)/g;
const SINCE = /(?<=(?:[=(,+?:<>]|\breturn)\s*)time(\s*-\s*[\w.]+)(?<!\de)(?=\s*[-+),;?:<>&|])/g;
/** A `time` that is no factor, and that does not open a `fract` or a `mod`. */
const ALONE = /(?<![\w.]|[*/][-+\s]*|\b(?:fract|mod)\s*\(\s*)time\b(?!\s*[*/])/g;
const CONSTANT = /\bconst\s+\w+\s+(\w+)|\bfloat\s+(\w+)\s*=[-\s\d.]+;/g;
/** Stands for whatever is in brackets. */
const NESTED = '@';
const PRODUCT = /(?:[\d.]+e[-+]\d+|[\w.@]|\s+(?=@)|\s*[*/][-+\s]*)+/gi;
const NOT_A_SUM = /[?<>=&|^%#]/;
const STEADY_WORD = /^(?:\d.*|PI|PI2|PI_HALF|RECIPROCAL_PI2?|float|vec\d|[xyzw]{1,4})$/;

/** `clock` declares what the new map calls. Lines keep their numbers, so that errors still point into the user's source. */
export function withExactTime(map: ShaderMap): { map: ShaderMap; clock: string } {
  if (!TIME.test(sourceOf(map)) || map.parameters.some(([name]) => name === 'time')) return { map, clock: '' };
  const rewrite = (loopFractions: boolean): ShaderMap => ({
    ...map,
    vertex: rewriteTime(map.vertex, map, false, loopFractions),
    surface: rewriteTime(map.surface, map, true, loopFractions),
    functions: map.functions.map((shared) => ({
      ...shared,
      glsl: rewriteTime(shared.glsl, { ...map, parameters: [] }, shared.inSurface, loopFractions),
    })),
  });
  const exact = rewrite(false);
  const glsl = withoutComments(sourceOf(exact));
  // The whole part of a product and its fraction must come from one clock.
  return { map: TIME.test(glsl) && ROUNDING_CALL.test(glsl) ? rewrite(true) : exact, clock: CLOCK_GLSL };
}

function sourceOf({ vertex, surface, functions }: ShaderMap): string {
  return [vertex, surface, ...functions.map(({ glsl }) => glsl)].join('\n');
}

function rewriteTime(
  source: string,
  { parameters, collections }: ShaderMap,
  perPixel: boolean,
  loopFractions: boolean,
) {
  if (!TIME.test(source) || OWN_TIME.test(withoutComments(source))) return source;
  const names = [...parameters, ...collections, ...collections.flatMap(([, fields]) => fields)].map(([name]) => name);
  let glsl = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => comment.replace(/.+/g, ' '));

  // Interpolation leaves noise in a rate's last bit, which millions of seconds would turn into speckles.
  const constants = Array.from(glsl.matchAll(CONSTANT), ([, declared, assigned]) => declared ?? assigned);
  const steady = new Set([...names, ...constants]);
  const isConstant = (rate: string) => [...wordsOf(rate)].every((word) => steady.has(word) || STEADY_WORD.test(word));
  const isSteady = (rate: string) => !TIME.test(rate) && (!perPixel || isConstant(rate));

  for (const [declaration, name, product] of glsl.matchAll(LOCAL_PRODUCT)) {
    const isKnown = !steady.has(name) && isConstant(product.replace(TIME, '1.0'));
    if (isKnown) glsl = inlineLocal(glsl, declaration, name, product.trim());
  }

  // From the last call to the first, so that each is done before the one that it lies in.
  for (const { 0: opening, 1: name, index } of [...glsl.matchAll(PERIODIC_CALL)].reverse()) {
    if (loopFractions && (name === 'fract' || name === 'mod')) continue;
    const start = index + opening.length;
    const [sum, modulus] = argumentsAt(glsl, start);
    const reduced = reducePhase(sum, name, modulus?.replace(/\s/g, ' '), isSteady);
    glsl = glsl.slice(0, start) + reduced + glsl.slice(start + sum.length);
  }
  // The rest may meet a time of the game's, and so must be the true time.
  return glsl
    .replace(SINCE, '(tlClock.x$1 + tlClock.y)')
    .replace(WHOLE_SECONDS, '(tlClock.x + floor($1tlClock.y$2))')
    .replace(ALONE, FULL_TIME);
}

/** Writes `product` for each use of a variable that only ever holds it, unless the use divides by it. */
function inlineLocal(glsl: string, declaration: string, name: string, product: string): string {
  const end = glsl.indexOf(declaration) + declaration.length;
  const elsewhere = glsl.replace(declaration, ' ');
  const redefined = `\\b(?:float|u?int|bool|\\w?vec\\d)\\s[^;(){}=]*\\b${name}\\b|\\b${name}\\s*(?:[-+*/]?=(?!=)|\\+\\+|--)|(?:\\+\\+|--)\\s*${name}\\b`;
  if (new RegExp(redefined).test(elsewhere)) return glsl;
  return glsl.slice(0, end) + glsl.slice(end).replace(new RegExp(`(?<![\\w.]|/[-+\\s]*)${name}\\b`, 'g'), product);
}

/** Takes the whole periods of the function `name` out of each term of `sum` that is the time by a steady rate. */
function reducePhase(sum: string, name: string, modulus: string | undefined, isSteady: (rate: string) => boolean) {
  const outline = outlineOf(sum);
  if (NOT_A_SUM.test(outline) || (modulus !== undefined && !isSteady(modulus))) return sum;
  let reduced = sum;
  for (const { 0: product, index } of [...outline.matchAll(PRODUCT)].reverse()) {
    const at = product.search(TIME);
    const term = sum.slice(index, index + product.length);
    let replacement = term;
    if (at >= 0 && !/\/[-+\s]*$/.test(product.slice(0, at))) {
      const rate = `${term.slice(0, at)}1.0${term.slice(at + 'time'.length)}`;
      if (isSteady(rate)) replacement = phaseOf(name, rate, modulus);
    } else if (/^[a-z_][\w.]*$/i.test(product) && /(?<![\w.])time\s*-\s*$/.test(outline.slice(0, index))) {
      // A start is as large as the time, and would swamp the phase.
      const period = modulus ?? (name === 'fract' ? '1.0' : 2 * Math.PI);
      replacement = `mod(${term} + 0.0 * (${period}), ${period})`;
    }
    reduced = reduced.slice(0, index) + replacement + reduced.slice(index + term.length);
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
