import { RadixSort } from '../../../shared/particles/radix-sort.js';
import { RIBBON_POINT, RIBBONS_PROXY } from '../../../shared/particles/ribbons.js';
import { LANES } from '../../kernels/compiler/wasm-encoder.js';
import type { Settings } from '../../values/schema.js';
import { attribute, ID } from '../effect/attributes.js';
import { float } from '../effect/inputs.js';
import { floatProperty } from '../effect/properties.js';
import { intUniform } from '../effect/uniforms.js';
import {
  defineParticleRenderer,
  type ParticleRenderer,
  type ParticleRendererDefinition,
  type ParticleRendererInstance,
  type RenderedEmitter,
} from '../runtime/renderer.js';
import type { BatchMember } from './batch-member.js';
import { joinBatch } from './emitter-batch.js';
import { pointOf, pointWords } from './point-record.js';
import { describeSurface, surfaceKey, surfaceSchema } from './surface.js';

const schema = () => ({
  ...surfaceSchema('ribbon'),
  /** Particles with the same whole number here, below a million, make one ribbon. */
  strip: floatProperty(0),
  /** The texture's u at a particle. Its v runs across the ribbon. */
  along: floatProperty((p) => p.progress),
});

export type RibbonsOptions = Partial<Settings<ReturnType<typeof schema>>>;

/**
 * Joins an emitter's particles into a band that faces the camera, in their order of birth. It is as wide as their size.
 *
 * @example
 * ribbons({ blend: 'additive' });
 */
export function ribbons(options: RibbonsOptions = {}): ParticleRenderer {
  return defineParticleRenderer('ribbons', schema, define)(options);
}

function define(settings: Settings<ReturnType<typeof schema>>): ParticleRendererDefinition {
  const index = intUniform();
  const restartsAtBirth = attribute('restarts at birth', 0);
  return {
    attributes: [restartsAtBirth],
    update: (p, { stint }) => p.get(restartsAtBirth).assign(p.newborn.select(stint, p.get(restartsAtBirth))),
    record(p, { space }) {
      const strip = float(settings.strip).floor().toInt();
      // A local emitter's particles jump with their system, so its ribbons need no break.
      const broken = space === 'world' ? strip.add(p.get(restartsAtBirth).toInt().shl(20)) : strip;
      return [...pointWords(pointOf(p), index), float(settings.along), broken];
    },
    reach: (p) => p.currentSize,
    create: (emitter) =>
      inStripOrder(
        emitter,
        joinBatch(emitter, {
          proxy: RIBBONS_PROXY,
          key: [...surfaceKey(settings), emitter.space],
          index,
          describe: (link) => describeSurface(link, settings),
        }),
      ),
  };
}

let sorter: RadixSort | undefined;

/** The kernel writes points wherever their particles are, and this copies them into the batch strip by strip. */
function inStripOrder(emitter: RenderedEmitter, member: BatchMember): ParticleRendererInstance {
  const { link, capacity, name } = emitter;
  const unordered = link.reserve((capacity + LANES) * RIBBON_POINT.stride * 4, `emitter "${name}"`);
  const [ids] = emitter.column(ID).offsets;
  return {
    beginRecords: () => unordered,
    endRecords(count) {
      let next = member.beginRecords() / 4;
      const { i32 } = link.heap;
      sorter ??= new RadixSort();
      sorter.reset(count);
      sortBy(sorter, i32, ids, 1, count);
      sortBy(sorter, i32, unordered / 4 + RIBBON_POINT.strip, RIBBON_POINT.stride, count);
      const { order } = sorter;
      for (let place = 0; place < count; place++) {
        const from = (unordered >>> 2) + order[place] * RIBBON_POINT.stride;
        for (let word = 0; word < RIBBON_POINT.stride; word++) i32[next++] = i32[from + word];
      }
      member.endRecords(count);
    },
    frameChanged: () => member.frameChanged(),
    complete: () => member.complete(),
    dispose: () => member.dispose(),
  };
}

/** Keys count from the least value, going by differences, so that ids which wrap round still sort by age. */
function sortBy(sort: RadixSort, words: Int32Array, first: number, stride: number, count: number): void {
  const { keys } = sort;
  const base = words[first];
  let least = 0;
  let most = 0;
  for (let index = 0; index < count; index++) {
    const difference = (words[first + index * stride] - base) | 0;
    keys[index] = difference;
    least = Math.min(least, difference);
    most = Math.max(most, difference);
  }
  if (least < 0) for (let index = 0; index < count; index++) keys[index] -= least;
  sort.sort(most - least);
}
