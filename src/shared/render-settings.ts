import { checkBoolean } from './check.js';

/** How a world is drawn. Fixed for the life of an app. */
export interface RenderSettings {
  antialias: boolean;
}

/** The options of `mount` that give the render settings. */
export type RenderOptions = Partial<RenderSettings>;

export const RENDER_DEFAULTS: RenderSettings = { antialias: true };

/** Checks the render settings among `options`, and returns them alone. */
export function checkRenderSettings(options: RenderOptions): RenderSettings {
  return { antialias: checkBoolean('antialias', options.antialias) };
}
