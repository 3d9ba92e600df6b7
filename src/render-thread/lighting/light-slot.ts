import { PointLight, SpotLight } from 'three';
import type { SlotLight } from './light-slots.js';

/** A shader must be given a map even for a shadow that nobody casts. */
const IDLE_MAP_SIZE = 4;

/** One of the lights that the scene always holds. It is dark while unused. */
export class LightSlot {
  private readonly mapSize: number;
  private allocatedSize = 0;

  constructor(
    readonly light: SlotLight,
    mapSize: number,
    maxTextureSize: number,
  ) {
    if (light instanceof SpotLight) {
      light.add(light.target.translateZ(-1));
      this.mapSize = mapSize;
    } else {
      // A point light has six faces. A sun's two cascades lie side by side, which can be too wide for the smallest GPUs.
      this.mapSize = light instanceof PointLight ? mapSize >> 1 : Math.min(mapSize, maxTextureSize / 2);
    }
    light.updateMatrix();
    this.set(0, false);
  }

  /** An idle shadow draws no pass, is skipped by shaders, and gives its memory back. */
  set(intensity: number, casting: boolean): void {
    const { light } = this;
    const { shadow } = light;
    light.intensity = intensity;
    shadow.autoUpdate = casting;
    shadow.intensity = Number(casting);
    const size = casting ? this.mapSize : IDLE_MAP_SIZE;
    if (!light.castShadow || size === this.allocatedSize) return;
    this.allocatedSize = size;
    shadow.map?.depthTexture?.dispose();
    shadow.map?.dispose();
    shadow.map = null;
    shadow.mapSize.setScalar(size);
    shadow.needsUpdate = true;
  }
}
