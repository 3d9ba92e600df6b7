import { ASSET_PROXIES } from './assets/proxies.js';
import type { ProxyRegistry } from './core/proxy.js';
import { LIGHTING_PROXIES } from './lighting/proxies.js';
import { LINE_PROXIES } from './lines/proxies.js';
import { MATERIAL_PROXIES } from './materials/proxies.js';
import { MESH_PROXIES } from './meshes/proxies.js';
import { PAINT_PROXIES } from './paint/proxies.js';
import { PARTICLE_PROXIES } from './particles/proxies.js';
import { SCENE_PROXIES } from './scene/proxies.js';
import { SKELETAL_PROXIES } from './skeletal/proxies.js';
import { WIDGET_PROXIES } from './widgets/proxies.js';

/** The only place where the render thread names its features. */
export const BUILT_IN_PROXIES: ProxyRegistry = {
  ...ASSET_PROXIES,
  ...LIGHTING_PROXIES,
  ...LINE_PROXIES,
  ...MATERIAL_PROXIES,
  ...MESH_PROXIES,
  ...PAINT_PROXIES,
  ...PARTICLE_PROXIES,
  ...SCENE_PROXIES,
  ...SKELETAL_PROXIES,
  ...WIDGET_PROXIES,
};
