import { CAMERA_PROXY } from '../shared/camera.js';
import type { ProxyRegistry } from './proxy.js';
import { createCameraProxy } from './scene/camera-proxy.js';

/** The only place where the render thread names its features. */
export const BUILT_IN_PROXIES: ProxyRegistry = {
  [CAMERA_PROXY]: createCameraProxy,
};
