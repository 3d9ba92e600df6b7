import { CAMERA_PROXY } from '../../shared/camera.js';
import type { ProxyRegistry } from '../core/proxy.js';
import { createCameraProxy } from './camera-proxy.js';

export const SCENE_PROXIES: ProxyRegistry = { [CAMERA_PROXY]: createCameraProxy };
