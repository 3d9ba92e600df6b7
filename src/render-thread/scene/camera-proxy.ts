import { MathUtils } from 'three';
import { CAMERA_RECORD } from '../../shared/camera.js';
import { blendFor, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { applyMotion } from './motion.js';
import type { StageView } from './stage-view.js';

/** Drives the camera of a canvas that is ours. A host's camera is the host's to move. */
export function createCameraProxy(context: ProxyContext, view: StageView): RenderProxy {
  let record = 0;
  let writtenTick = 0;
  return {
    records({ pointer, tick }) {
      record = pointer / 8;
      writtenTick = tick;
    },
    update(frame) {
      const blend = blendFor(frame, writtenTick);
      aimView(view, context.heap.f64, record, blend);
      return blend < 1;
    },
    dispose() {},
  };
}

/** Gives a view the pose and the lens of the `CAMERA_RECORD` at `record`. */
export function aimView(view: StageView, f64: Float64Array, record: number, blend: number): void {
  const { motion, orthographic, previousExtent, extent, near, far } = CAMERA_RECORD;
  const blended = MathUtils.lerp(f64[record + previousExtent], f64[record + extent], blend);
  view.setLens(f64[record + orthographic] === 1, blended, f64[record + near], f64[record + far]);
  applyMotion(view.camera, f64, record + motion, blend);
  view.camera.scale.setScalar(1);
  view.camera.updateMatrixWorld();
}
