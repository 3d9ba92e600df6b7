import { LIGHT_RECORD, type LightKind } from '../../shared/lighting/light-record.js';
import { blendFor, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';
import type { LightRig } from './light-rig.js';
import { LightSource } from './light-source.js';

export function createLightProxy({ heap }: ProxyContext, rig: LightRig, kind: LightKind): RenderProxy {
  const source = new LightSource(kind);
  const { values } = source;
  let writtenTick = 0;
  // Now, so that the shaders that this publication asks for count an ambient light.
  rig.set(source);
  return {
    records({ pointer, tick }) {
      for (let index = 0; index < values.length; index++) values[index] = heap.f64[pointer / 8 + index];
      writtenTick = tick;
    },
    update(frame) {
      const blend = blendFor(frame, writtenTick);
      applyMotion(source.pose, values, LIGHT_RECORD.motion, blend);
      rig.set(source);
      return blend < 1;
    },
    dispose: () => rig.delete(source),
  };
}
