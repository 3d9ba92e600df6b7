import type { PerspectiveCamera } from 'three';
import { CAMERA_RECORD } from '../../shared/camera.js';
import { blendFor, type ProxyContext, type RenderProxy } from '../proxy.js';
import { applyMotion } from './motion.js';

/** Drives the stage's camera. */
export function createCameraProxy(context: ProxyContext): RenderProxy {
  const camera = context.camera as PerspectiveCamera;
  let record = 0;
  let writtenTick = 0;
  return {
    records({ pointer, tick }) {
      const { f64 } = context.heap;
      record = pointer / 8;
      writtenTick = tick;
      camera.fov = f64[record + CAMERA_RECORD.fov];
      camera.near = f64[record + CAMERA_RECORD.near];
      camera.far = f64[record + CAMERA_RECORD.far];
      camera.updateProjectionMatrix();
    },
    update(frame) {
      const blend = blendFor(frame, writtenTick);
      applyMotion(camera, context.heap.f64, record + CAMERA_RECORD.motion, blend);
      camera.updateMatrixWorld();
      return blend < 1;
    },
    dispose() {},
  };
}
