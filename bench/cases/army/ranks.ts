import type { View } from '../../peers/view.js';

export const VIEW: View = { position: [0, 5, 0], target: [0, 0, -14] };
/** Only the variants with shadows have one. */
export const GROUND = { size: 2000, material: { color: '#56683c', roughness: 1, metalness: 0 } };

/** Each is scaled to about the height of a person. */
const CHARACTERS = {
  barbarian: { url: '/models/Barbarian.glb', clip: 'Walking_A', scale: 0.8 },
  cesium: { url: '/models/CesiumMan.gltf', clip: 0, scale: 1.2 },
};

export function armyOf(variant: string) {
  const [character, shadows] = variant.split('-');
  return { ...CHARACTERS[character as keyof typeof CHARACTERS], shadows: shadows !== undefined };
}

/**
 * They fill a wedge that the view just holds, so that a peer loses nothing by not culling. The nearest is about 150
 * pixels tall, the last of 1,000 is 17, and the last of 10,000 is 5.
 */
export const RANKS = {
  /** Metres from the camera to the first. */
  near: 6,
  /** Half the wedge's width, for each metre of depth. */
  spread: 0.44,
  /** Square metres for each character. */
  area: 2.25,
  /** Irrational steps: across the wedge, and in seconds along the clip. */
  stride: 0.618034,
  lag: 0.414214,
};

export function depthOf(index: number): number {
  return Math.sqrt(RANKS.near ** 2 + (index * RANKS.area) / RANKS.spread);
}

export function sideOf(index: number): number {
  return (((index * RANKS.stride) % 1) * 2 - 1) * RANKS.spread * depthOf(index);
}
