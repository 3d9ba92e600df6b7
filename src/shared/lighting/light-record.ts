import { defineLayout } from '../layout.js';
import { MOTION } from '../pose.js';
import type { SlotKind } from '../render-settings.js';

export const LIGHT_PROXY = 'light';

/** A light's description. Ambient lights of any number add up to one, and so take no slot. */
export type LightKind = SlotKind | 'ambient';

/** In doubles. Colours are linear. */
export const LIGHT_RECORD = defineLayout({
  color: 3,
  groundColor: 3,
  intensity: 1,
  distance: 1,
  decay: 1,
  angle: 1,
  penumbra: 1,
  castShadow: 1,
  shadowDistance: 1,
  shadowSoftness: 1,
  shadowBias: 1,
  /** 1 for an effect's light, which is no reason to switch the default rig off. */
  incidental: 1,
  motion: MOTION.stride,
});
