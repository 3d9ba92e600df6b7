import type { Euler } from 'three';
import { CLIP_CODE, ROTATION_ONE } from '../../../shared/skeletal/crowd.js';
import { fromEuler } from '../../kernels/expression/euler.js';
import { multiplyQuaternions } from '../../kernels/expression/functions.js';
import { largestMagnitude, packDisplacement, packHalves } from '../../kernels/expression/packing.js';
import { roundingErrorOf } from '../../kernels/expression/rounding.js';
import { constant, Float, type Int, type Numeric, type Vec4 } from '../../kernels/expression/values.js';
import { ATTRIBUTES, Attribute, attribute } from '../effect/attributes.js';
import { float, isVarying, rgba, vec3, vec4 } from '../effect/inputs.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import { intUniform } from '../effect/uniforms.js';
import { type CrowdSettings, MOST_ANIMATIONS, MOST_MESHES, NO_ROTATION, OWN_RANDOM } from './crowd-settings.js';
import { NO_SLOT } from './slot-pool.js';

/** For a particle that is disabled, has another tag, or has an index that can name no mesh. */
const NO_SELECTION = -1;

/** A record's time is kept within this many seconds of 0, where a float is fine enough, by taking whole loops out. */
export const FAR_TIME = 256;

/** What one renderer keeps with each particle. Only those that its emitter needs get a column. */
export function createPrivateAttributes() {
  return {
    slot: attribute('slot', NO_SLOT),
    /** The mesh index times `MOST_ANIMATIONS`, plus the animation index. A fraction means nothing. */
    selection: attribute('selection', NO_SELECTION),
    newborn: attribute('may take a slot', 0),
    /** The two clip codes are integers, held as their bits. */
    clipCode: attribute('clip code', 0),
    fadingClipCode: attribute('fading clip code', 0),
    fadingOffset: attribute('fading offset', 0),
    /** Seconds since the fade began. */
    fadeTime: attribute('fade time', 0),
    /** The animation time from which its record's time counts, and what rounding took from that. */
    clipStart: attribute('clip start', 0),
    clipStartError: attribute('clip start error', 0),
    lastPosition: attribute('last position', [0, 0, 0]),
    lastRotation: attribute('last rotation', [0, 0, 0, 1]),
    lastScale: attribute('last scale', [1, 1, 1]),
    lastSize: attribute('last size', 1),
    lastTime: attribute('last time', 0),
    /** The same for all particles: the bits of a float that no vertex of any mesh is further than from its origin. */
    modelReach: intUniform(),
  };
}

export type PrivateAttributes = ReturnType<typeof createPrivateAttributes>;

/** The words of a `MEMBER` record, and of the optional parts that this emitter needs. It also sets the selection. */
export function memberWords(
  p: Particle,
  { has, step: tick, time: clock }: ModuleContext,
  settings: CrowdSettings,
  own: PrivateAttributes,
  restarts: boolean,
): (Int | Float)[] {
  const varies = (input: unknown): boolean => {
    if (input instanceof Attribute) return has(input);
    return Array.isArray(input) ? input.some(varies) : isVarying(input);
  };
  /** Reads a column that is written outside the kernel. */
  const kept = (column: Attribute<Float>): Float => {
    p.get(column).assign(p.get(column));
    return p.get(column);
  };
  /** A binding's value a tick ago. An attribute knows its own, and an expression's is remembered. */
  const before = <Value extends Numeric>(input: unknown, value: Value, memory: Attribute<Value>): Value => {
    if (!varies(input)) return value;
    if (isKept(input)) return p.previous(input) as Value;
    const last = p.newborn.select(value, p.get(memory) as never) as unknown as Value;
    p.get(memory).assign(value as never);
    return last;
  };

  if (settings.onlyNewborn) p.get(own.newborn).assign(p.newborn.select(1, 0));
  const position = vec3(settings.position);
  const hasAngles = settings.rotation !== NO_ROTATION;
  const orientation = vec4(settings.orientation);
  const order = settings.rotationOrder ?? (settings.rotation as Euler).order;
  const rotation = hasAngles
    ? multiplyQuaternions(orientation, fromEuler(vec3(settings.rotation), order))
    : orientation;
  const rotationInput = hasAngles ? [settings.orientation, settings.rotation] : settings.orientation;
  const lastRotation = before(rotationInput, rotation, own.lastRotation);
  const shaped = isShaped(settings, has);
  const factor = !shaped && typeof settings.scale === 'number' ? settings.scale : constant(1);
  const size = p.currentSize;
  const lastSize = before(has(ATTRIBUTES.sizeFactor) ? ATTRIBUTES.sizeFactor : ATTRIBUTES.size, size, own.lastSize);
  const bound = float(settings.animationTime);
  const error = errorOf(bound);
  let time = restarts || error ? bound.sub(kept(own.clipStart)) : bound;
  if (error) time = time.add(error.sub(kept(own.clipStartError)));
  // An attribute gives its own earlier value. What is remembered of an expression is the record's time.
  const now = isKept(settings.animationTime) ? bound : time;
  const lastTime = before(settings.animationTime, now, own.lastTime);
  let step = now.sub(lastTime);
  const lastError = errorOf(lastTime);
  if (error && lastError && now === bound) step = step.add(error.sub(lastError));
  const selection = selectionOf(settings);
  // A fraction that keeps changing makes the pool revisit a particle whose time has gone far.
  const flag = time.abs().gt(FAR_TIME).select(clock.fract().lt(0.5).select(0.25, 0.5), 0);
  p.get(own.selection).assign(error ? selection.add(flag) : selection);
  const random = float(settings.random)
    .mul(CLIP_CODE.randoms)
    .toInt()
    .max(0)
    .min(CLIP_CODE.randoms - 1);
  const clipCode = p.get(own.clipCode);
  const withRandom = clipCode.bits().and(CLIP_CODE.mask).or(random.shl(CLIP_CODE.randomShift)).asFloat();
  // The particle's own random never changes, so only the kernel for births works it out.
  clipCode.assign(settings.random === OWN_RANDOM ? p.newborn.select(withRandom, clipCode) : withRandom);

  const words: (Int | Float)[] = [
    ...position.components,
    packDisplacement(position.sub(before(settings.position, position, own.lastPosition))),
    ...packRotation(rotation),
    ...packRotation(lastRotation),
    size.mul(factor),
    time,
    step.bits().shr(16).or(size.sub(lastSize).mul(factor).bits().and(~0xffff)),
    p.get(own.clipCode),
  ];
  if (settings.crossFade > 0 && varies(settings.animationIndex)) {
    p.get(own.fadeTime).assign(p.get(own.fadeTime).add(tick));
    words.push(kept(own.fadingClipCode), kept(own.fadingOffset), p.get(own.fadeTime), step);
  }
  if (shaped) {
    const scale = vec3(settings.scale);
    words.push(...scale.components, packDisplacement(scale.sub(before(settings.scale, scale, own.lastScale))));
  }
  const unbound = (input: unknown, standard: Attribute) => input === standard && !has(standard);
  const white = unbound(settings.color, ATTRIBUTES.color) && !has(ATTRIBUTES.colorFactor);
  if (!white || !unbound(settings.dynamic, ATTRIBUTES.dynamic)) {
    for (const { x, y, z, w } of [rgba(settings.color).mul(p.colorFactor), vec4(settings.dynamic)]) {
      words.push(packHalves(x, y), packHalves(z, w));
    }
  }
  return words;
}

/** How far from its particle a character is drawn. */
export function memberReach(p: Particle, { position, scale }: CrowdSettings, own: PrivateAttributes): Float {
  const reach = p.currentSize.mul(largestMagnitude(vec3(scale))).mul(own.modelReach.value.asFloat());
  return position === ATTRIBUTES.position ? reach : reach.add(largestMagnitude(vec3(position).sub(p.position)));
}

/** Whether the records need a `MEMBER_SHAPE`. A size cannot stand for a negative scale, which mirrors. */
export function isShaped({ scale }: CrowdSettings, has: ModuleContext['has']): boolean {
  return scale === ATTRIBUTES.scale ? has(ATTRIBUTES.scale) : typeof scale !== 'number' || scale < 0;
}

function isKept(input: unknown): input is Attribute {
  return input instanceof Attribute && !input.perTick;
}

function errorOf({ nodes }: Float): Float | undefined {
  const error = roundingErrorOf(nodes[0]);
  return error && new Float([error]);
}

function selectionOf(settings: CrowdSettings): Float {
  const mesh = float(settings.meshIndex).floor();
  // In this order, an index that is not a number becomes 0.
  const animation = float(0)
    .max(float(settings.animationIndex).floor())
    .min(MOST_ANIMATIONS - 1);
  const tagged = float(settings.particleTag).eq(float(settings.visibilityTag));
  const eligible = tagged.and(float(settings.particleEnabled).eq(0).not()).and(mesh.ge(0)).and(mesh.lt(MOST_MESHES));
  return eligible.select(mesh.mul(MOST_ANIMATIONS).add(animation), NO_SELECTION);
}

function packRotation(rotation: Vec4): Int[] {
  // The sum's last bit is worth 1 / ROTATION_ONE, so its low half is the rounded, signed number.
  const [x, y, z, w] = rotation.add(constant((1.5 * 2 ** 23) / ROTATION_ONE)).components.map((sum) => sum.bits());
  return [x.and(0xffff).or(y.shl(16)), z.and(0xffff).or(w.shl(16))];
}
