import { FRACTION, POSITIVE } from '../../../shared/check.js';
import { RIBBONS_PROXY } from '../../../shared/particles/ribbons.js';
import { largestMagnitude } from '../../kernels/expression/packing.js';
import { constant, type Float, type Vec3 } from '../../kernels/expression/values.js';
import { numberProperty, type Settings } from '../../values/schema.js';
import { attribute } from '../effect/attributes.js';
import { float, vec3, vec4 } from '../effect/inputs.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import { floatProperty } from '../effect/properties.js';
import { intUniform } from '../effect/uniforms.js';
import { defineParticleRenderer, type ParticleRenderer, type ParticleRendererDefinition } from '../runtime/renderer.js';
import { joinBatch } from './emitter-batch.js';
import { type Point, pointOf, pointWords } from './point-record.js';
import { describeSurface, surfaceKey, surfaceSchema } from './surface.js';

const schema = () => ({
  ...surfaceSchema('ribbon'),
  /** Seconds of its past that a particle trails. */
  duration: floatProperty(0.3, POSITIVE),
  segments: numberProperty(8, { integer: true, min: 1, max: 32 }),
  /** The shares of the particle's size and opacity that are left at the far end. */
  tailWidth: floatProperty(0, { min: 0 }),
  tailOpacity: floatProperty(0, FRACTION),
});

export type TrailsOptions = Partial<Settings<ReturnType<typeof schema>>>;

/**
 * Draws a band behind each particle, along the way that it came.
 *
 * It keeps no history. Each joint follows the one ahead of it with a lag, in the kernel, so a trail slides smoothly
 * and costs the same whatever its duration. One that lasts longer than a tick for each segment rounds corners off.
 */
export function trails(options: TrailsOptions = {}): ParticleRenderer {
  return defineParticleRenderer('trails', schema, define)(options);
}

function define(settings: Settings<ReturnType<typeof schema>>): ParticleRendererDefinition {
  const { segments } = settings;
  // From the particle, so that they need no shifting when the origin moves.
  const offsets = Array.from({ length: segments }, (_, joint) => attribute(`trail joint ${joint}`, [0, 0, 0]));
  const index = intUniform();
  /** The share of the gap to the joint ahead that would close in a tick. Past 1, the trail is drawn shortened. */
  const pace = ({ step }: ModuleContext) => step.mul(segments).div(float(settings.duration));
  const shortening = (context: ModuleContext) => constant(1).div(pace(context).max(1));

  const pointsOf = (p: Particle, context: ModuleContext): Point[] => {
    const head = pointOf(p);
    const { x, y, z, w } = head.color;
    const kept = shortening(context);
    const [tailWidth, tailOpacity] = [float(settings.tailWidth), float(settings.tailOpacity)];
    const joints = offsets.map((offset, joint) => {
      const fade = (tail: Float) => constant(1).mix(tail, (joint + 1) / segments);
      return {
        position: head.position.add(p.get(offset).mul(kept)),
        displacement: head.displacement.add(p.get(offset).sub(p.previous(offset)).mul(kept)),
        color: vec4(x, y, z, w.mul(fade(tailOpacity))),
        size: head.size.mul(fade(tailWidth)),
      };
    });
    return [head, ...joints];
  };

  return {
    attributes: offsets,
    update(p, context) {
      const { displacement } = pointOf(p);
      const share = pace(context).min(1);
      let ahead: Vec3 = vec3(0);
      for (const offset of offsets) {
        const before = p.get(offset);
        p.get(offset).assign(before.mix(ahead, share).sub(displacement));
        ahead = before;
      }
    },
    record: (p, context) =>
      pointsOf(p, context).flatMap((point, joint) => [...pointWords(point, index), constant(joint / segments), p.id]),
    reach(p, context) {
      const farthest = offsets.map((offset) => largestMagnitude(p.get(offset))).reduce((a, b) => a.max(b));
      return p.currentSize.mul(float(settings.tailWidth).max(1)).add(farthest.mul(shortening(context)));
    },
    create: (emitter) =>
      joinBatch(emitter, {
        proxy: RIBBONS_PROXY,
        key: [...surfaceKey(settings), emitter.space],
        index,
        describe: (link) => describeSurface(link, settings),
      }),
  };
}
