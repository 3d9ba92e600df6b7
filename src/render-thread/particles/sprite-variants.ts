import type { ShaderMap } from '../../shared/materials/shader-map.js';
import { billboardFactory } from './billboard-factory.js';
import { DISC, pointSpriteFactory } from './point-sprite-factory.js';
import { spriteFactory } from './sprite-factory.js';
import { TEXTURED_POINT } from './textured-point.js';

/** Every way to draw sprites from the heap, for stored variant lists. */
export const SPRITE_VARIANTS = {
  general: spriteFactory(),
  billboard: billboardFactory(false),
  texturedBillboard: billboardFactory(true),
  disc: pointSpriteFactory(DISC),
  texturedPoint: pointSpriteFactory(TEXTURED_POINT),
};

/** The first release had one factory for all sprites, so its entry does not say which of these a game needs. */
export function variantsFor({ shading, blend, vertex, surface, slots }: ShaderMap) {
  const mayBeFlat = shading === 'unlit' && blend !== 'masked' && !vertex && !surface && slots.length === 0;
  return Object.values(SPRITE_VARIANTS).filter(({ projects }) => mayBeFlat || !projects);
}
