import { invalid, NOT_NEGATIVE } from '../../../shared/check.js';
import {
  ORDERED_SPRITES_PROXY,
  SPRITE,
  SPRITE_FACINGS,
  SPRITES_PROXY,
  type SpritesDescription,
} from '../../../shared/particles/sprites.js';
import { packHalves, packUnorms } from '../../kernels/expression/packing.js';
import { wrapClocks } from '../../kernels/expression/rounding.js';
import { constant, Float } from '../../kernels/expression/values.js';
import { booleanProperty, choiceProperty, customProperty, numberProperty, type Settings } from '../../values/schema.js';
import { toTuple, type VectorLike } from '../../values/vector.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { intUniform } from '../effect/uniforms.js';
import {
  defineRecordRenderer,
  type ParticleRenderer,
  type ParticleRendererDefinition,
  remarksThatApply,
} from '../runtime/renderer.js';
import { joinBatch } from './emitter-batch.js';
import { pointOf, pointWords } from './point-record.js';
import { blendOf, describeSurface, surfaceKey, surfaceSchema } from './surface.js';

const CELLS = { integer: true, min: 1, max: 32 };

const schema = () => ({
  ...surfaceSchema('sprite'),
  /** `'velocity'` lays a sprite along its motion, `'axis'` turns it about `axis` only, and `'plane'` lays it across. */
  facing: choiceProperty('camera', SPRITE_FACINGS),
  axis: customProperty<VectorLike>([0, 1, 0], (name, axis) => {
    if (Math.hypot(...toTuple(name, axis as VectorLike)) === 0) throw invalid(name, 'a direction', axis);
  }),
  /** Seconds of its motion that a sprite which faces its velocity is drawn out by. */
  stretch: numberProperty(0.05, NOT_NEGATIVE),
  /** A flipbook's cells, which are read in rows from the top left. */
  columns: numberProperty(1, CELLS),
  rows: numberProperty(1, CELLS),
  blendFrames: booleanProperty(true),
  /** Metres over which a sprite fades out in front of what is behind it, in place of cutting into it. */
  depthFade: numberProperty(0, NOT_NEGATIVE),
  /** Draw from back to front. By default, wherever the blend needs it. */
  sort: choiceProperty<boolean | undefined>(undefined, [undefined, true, false]),
});

export type SpritesOptions = Partial<Settings<ReturnType<typeof schema>>>;

/**
 * Draws each particle as a quad. All emitters with the same settings make one draw call.
 *
 * @example
 * sprites({ blend: 'additive', facing: 'velocity' });
 */
export function sprites(options: SpritesOptions = {}): ParticleRenderer {
  return defineRecordRenderer('sprites', schema, define)(options);
}

function define(settings: Settings<ReturnType<typeof schema>>): ParticleRendererDefinition {
  const { texture, facing, stretch, columns, rows, blendFrames, depthFade } = settings;
  const blend = blendOf(settings);
  const covers = blend === 'transparent' || blend === 'premultiplied';
  const sort = settings.sort ?? covers;
  const axis = toTuple('axis', settings.axis);
  const isBillboard = facing === 'camera' && columns * rows === 1 && depthFade === 0;
  const isFlat = !settings.material && !settings.lit && blend !== 'masked';
  const isPlain = isBillboard && !texture;
  const index = intUniform();
  return {
    record(p, { has }) {
      const turn = packUnorms([p.rotation.mul(0.5 / Math.PI).fract(), constant(0)]);
      const frame = new Float([wrapClocks(p.frame.nodes[0], columns * rows)]);
      const { x, y, z, w } = p.dynamic;
      const words = [...pointWords(pointOf(p), index, turn), frame, p.id, packHalves(x, y), packHalves(z, w)];
      if (settings.material && has(ATTRIBUTES.dynamic)) return words;
      const needsMore = sort || settings.material || has(ATTRIBUTES.frame);
      return words.slice(0, needsMore ? SPRITE.dynamic : SPRITE.frame);
    },
    reach: (p) => (facing === 'velocity' ? p.currentSize.add(p.speed.mul(stretch)) : p.currentSize),
    remarks() {
      return remarksThatApply([
        [columns * rows > 1 && !texture && !settings.material, 'warning', 'A flipbook needs a texture.'],
        [!sort && blend === 'transparent', 'warning', 'Unsorted transparent sprites may flicker.'],
        [sort && blend === 'additive', 'note', 'Additive sprites are the same unsorted, and cost less.'],
      ]);
    },
    create(emitter) {
      const options = { facing, axis, columns, rows, blendFrames, depthFade, sort, isBillboard, isFlat };
      return joinBatch(emitter, {
        proxy: covers || sort || !isPlain || emitter.space === 'local' ? ORDERED_SPRITES_PROXY : SPRITES_PROXY,
        key: [...surfaceKey(settings), stretch, emitter.space, ...Object.values(options)],
        index,
        describe: (link): SpritesDescription => ({
          ...options,
          ...describeSurface(link, settings),
          recordWords: emitter.recordWords,
          stretchTicks: stretch / link.world.dt,
        }),
      });
    },
  };
}
