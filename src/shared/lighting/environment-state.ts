export const ENVIRONMENT_PROXY = 'environment';

export const BACKGROUND_FITS = ['panorama', 'screen'] as const;

export type BackgroundFit = (typeof BACKGROUND_FITS)[number];

/** The whole of an environment, sent at each change. Colours are linear, and a texture is the id of its proxy. */
export interface EnvironmentState {
  color: readonly number[];
  background?: number;
  backgroundFit: BackgroundFit;
  lighting?: number | 'studio';
  intensity: number;
  rotation: number;
  exposure: number;
  fog?: { color: readonly number[]; near: number; far: number };
}
