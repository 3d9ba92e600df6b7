import { Object3D } from 'three';
import { LIGHT_RECORD, type LightKind } from '../../shared/lighting/light-record.js';

/** A light as its proxy knows it, before it is given a slot. */
export class LightSource {
  /** A `LIGHT_RECORD`. */
  readonly values = new Float64Array(LIGHT_RECORD.stride);
  readonly pose = new Object3D();

  constructor(readonly kind: LightKind) {}

  get intensity(): number {
    return this.values[LIGHT_RECORD.intensity];
  }

  get castShadow(): boolean {
    return this.values[LIGHT_RECORD.castShadow] === 1;
  }
}

/** A neutral key and fill, so that a first model is not black. */
export function createDefaultLights(): LightSource[] {
  const key = whiteLight('directional', 2);
  // An object turns its +Z to the point, and light travels along -Z.
  key.pose.lookAt(1, 2, 1.5);
  const fill = whiteLight('ambient', 1.5);
  fill.values.fill(0.117, LIGHT_RECORD.groundColor, LIGHT_RECORD.groundColor + 3);
  return [key, fill];
}

function whiteLight(kind: LightKind, intensity: number): LightSource {
  const source = new LightSource(kind);
  source.values.fill(1, LIGHT_RECORD.color, LIGHT_RECORD.color + 3);
  source.values[LIGHT_RECORD.intensity] = intensity;
  return source;
}
