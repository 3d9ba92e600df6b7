import { Matrix4, Vector3 } from 'three';
import { NOT_NEGATIVE } from '../../../shared/check.js';
import { numberProperty, type Settings } from '../../values/schema.js';
import { ATTRIBUTES, ID } from '../effect/attributes.js';
import { float, rgba } from '../effect/inputs.js';
import { colorProperty, floatProperty } from '../effect/properties.js';
import {
  defineParticleRenderer,
  type ParticleRenderer,
  type ParticleRendererDefinition,
  type RenderedEmitter,
} from '../runtime/renderer.js';
import { LightPool, LOYALTY } from './light-pool.js';

const schema = () => ({
  /** The most lights that it uses. All such renderers share one pool, as large as the greatest count. */
  count: numberProperty(2, { integer: true, min: 1, max: 32 }),
  /** In candela. The colour's alpha scales it. */
  intensity: floatProperty(1, NOT_NEGATIVE),
  color: colorProperty((p) => p.currentColor),
  /** Metres at which a light has faded to nothing. 0 is no limit. */
  distance: floatProperty(0, NOT_NEGATIVE),
});

const toWorld = new Matrix4();
const eye = new Vector3();

export type LightsOptions = Partial<Settings<ReturnType<typeof schema>>>;

/**
 * Gives point lights to the particles that seem brightest from the camera. The pool holds slots of `mount`'s
 * `lights.point`, so it compiles nothing.
 */
export function lights(options: LightsOptions = {}): ParticleRenderer {
  return defineParticleRenderer('lights', schema, define)(options);
}

function define(settings: Settings<ReturnType<typeof schema>>): ParticleRendererDefinition {
  return {
    reads(p) {
      const color = rgba(settings.color);
      const { x, y, z } = color;
      const intensity = float(settings.intensity).mul(color.w).max(0);
      const brightness = x.max(y).max(z).mul(intensity);
      return {
        position: p.position,
        color: color.xyz.max(0),
        intensity,
        brightness,
        distance: float(settings.distance).max(0),
      };
    },
    create(emitter) {
      const pool = emitter.link.use(LightPool, () => new LightPool());
      pool.reserve(settings.count);
      const client = { emitter, limit: settings.count };
      return {
        postSystemTick: () => offerBrightest(pool, client),
        complete: () => pool.withdraw(client),
        dispose: () => pool.withdraw(client),
      };
    },
  };
}

function offerBrightest(pool: LightPool, client: { emitter: RenderedEmitter; limit: number }): void {
  const { emitter } = client;
  const { f32, u32 } = emitter.link.heap;
  const { brightness } = emitter.reads;
  const [x, y, z] = emitter.column(ATTRIBUTES.position).offsets;
  const [ids] = emitter.column(ID).offsets;
  emitter.link.world.camera.getWorldPosition(eye).applyMatrix4(emitter.getFrameMatrix(toWorld).invert());
  const { x: eyeX, y: eyeY, z: eyeZ } = eye;
  const { count } = emitter;
  const {
    stride,
    offsets: [brightnesses],
  } = brightness;
  const held = pool.heldBy(client);
  let bar = 0;
  for (let index = 0; index < count; index++) {
    const awayX = f32[x + index] - eyeX;
    const awayY = f32[y + index] - eyeY;
    const awayZ = f32[z + index] - eyeZ;
    const id = u32[ids + index];
    let score = f32[brightnesses + index * stride] / (1 + awayX * awayX + awayY * awayY + awayZ * awayZ);
    for (let light = 0; light < held.length; light++) if (held[light] === id) score *= LOYALTY;
    if (score > bar && score < Infinity) bar = pool.offer(client, index, id, score);
  }
}
