import { MESH_PARTICLE, MESH_PARTICLES_PROXY } from '../../../shared/particles/mesh-particles.js';
import { axisAngle, multiplyQuaternions } from '../../kernels/expression/functions.js';
import { largestMagnitude, packHalves, packSnorms } from '../../kernels/expression/packing.js';
import type { Vec4 } from '../../kernels/expression/values.js';
import type { Settings } from '../../values/schema.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { vec3, vec4 } from '../effect/inputs.js';
import { directionProperty, vec3Property, vec4Property } from '../effect/properties.js';
import { intUniform } from '../effect/uniforms.js';
import { defineParticleRenderer, type ParticleRenderer, type ParticleRendererDefinition } from '../runtime/renderer.js';
import { joinBatch } from './emitter-batch.js';
import { describeModel, type ModelSettings, modelKey, modelSchema } from './model-settings.js';
import { pointOf, pointWords } from './point-record.js';

const schema = () => ({
  ...modelSchema('mesh'),
  orientation: directionProperty(vec4Property(ATTRIBUTES.orientation)),
  /** The model's own axis about which the particle's rotation turns it. */
  spinAxis: directionProperty(vec3Property([0, 0, 1])),
  /** Multiplied by the particle's size. A negative one mirrors. */
  scale: vec3Property(ATTRIBUTES.scale),
});

export type MeshesOptions = Partial<Settings<ReturnType<typeof schema>>> & Pick<ModelSettings, 'model'>;

/**
 * Draws each particle as a copy of a model. All emitters with the same settings share their draw calls.
 *
 * @example
 * meshes({ model: boxModel({ size: [0.1, 0.1, 0.1] }) });
 */
export function meshes(options: MeshesOptions): ParticleRenderer {
  return defineParticleRenderer('meshes', schema, define)(options);
}

function define(settings: Settings<ReturnType<typeof schema>>): ParticleRendererDefinition {
  const { model } = settings;
  const radius = model.sphere.center.length() + model.sphere.radius;
  const index = intUniform();
  const quaternionWords = ({ x, y, z, w }: Vec4) => [packSnorms([x, y]), packSnorms([z, w])];
  let mayMirror = false;
  return {
    record(p, { has, random }) {
      const { dynamic } = p;
      const base = vec4(settings.orientation);
      const scale = vec3(settings.scale);
      mayMirror ||= settings.scale === ATTRIBUTES.scale ? has(ATTRIBUTES.scale) : mayBeNegative(settings.scale);
      const spin = axisAngle(vec3(settings.spinAxis).normalize(), p.rotation);
      const orientation = has(ATTRIBUTES.rotation) ? multiplyQuaternions(base, spin) : base;
      const words = [
        ...pointWords(pointOf(p), index),
        ...quaternionWords(orientation),
        ...quaternionWords(p.previous(orientation)),
        ...[packHalves(scale.x, scale.y), packHalves(scale.z, random())],
        ...[packHalves(dynamic.x, dynamic.y), packHalves(dynamic.z, dynamic.w)],
      ];
      return has(ATTRIBUTES.dynamic) ? words : words.slice(0, MESH_PARTICLE.dynamic);
    },
    reach: (p) => p.currentSize.mul(largestMagnitude(vec3(settings.scale))).mul(radius),
    create: (emitter) =>
      joinBatch(emitter, {
        proxy: MESH_PARTICLES_PROXY,
        key: [...modelKey(settings), emitter.space, mayMirror],
        index,
        describe: (link) => ({ ...describeModel(link, settings), recordWords: emitter.recordWords, mayMirror }),
      }),
  };
}

function mayBeNegative(input: unknown): boolean {
  return Array.isArray(input) ? input.some(mayBeNegative) : typeof input !== 'number' || input < 0;
}
