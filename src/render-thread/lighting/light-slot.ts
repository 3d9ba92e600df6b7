import { type LightShadow, type Object3D, PointLight, SpotLight } from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import type { SlotKind } from '../../shared/render-settings.js';
import type { LightSource } from './light-source.js';

/** A shader must be given a map even for a shadow that nobody casts. */
const IDLE_MAP_SIZE = 4;
/** Metres within which a point or a spot light casts shadows, unless its `distance` is less. */
const LOCAL_SHADOW = { near: 0.1, far: 500 };
/** Metres that stand in for a texel of bias, under shaders that are not patched to count texels. */
const NOMINAL_TEXEL = 0.01;
/** A spot light's shadow is one flat picture, which cannot span half a turn. */
const MAX_SHADOW_ANGLE = 1.4;

/** One of the lights that the scene always holds. It takes on whichever source it is given. */
export class LightSlot {
  readonly light: SunLight | PointLight | SpotLight;
  private readonly shadow: LightShadow;
  private allocatedSize = 0;

  /** With a `mapSize` of 0 it has no shadow. */
  constructor(
    kind: SlotKind,
    private readonly mapSize: number,
    parent: Object3D,
    private readonly patched: boolean,
  ) {
    this.light = new { directional: SunLight, point: PointLight, spot: SpotLight }[kind]();
    this.shadow = this.light.shadow;
    this.light.castShadow = mapSize > 0;
    this.light.matrixAutoUpdate = false;
    if (this.light instanceof SpotLight) this.light.add(this.light.target.translateZ(-1));
    parent.add(this.light);
    this.darken();
  }

  darken(): void {
    this.light.intensity = 0;
    this.setCasting(false);
  }

  show({ values, pose, intensity, castShadow }: LightSource): void {
    const { light } = this;
    light.color.fromArray(values, LIGHT_RECORD.color);
    light.intensity = intensity;
    if (light instanceof SunLight) {
      // Its position is only the direction that it shines from.
      light.position.set(0, 0, 1).applyQuaternion(pose.quaternion);
    } else {
      light.position.copy(pose.position);
      light.quaternion.copy(pose.quaternion);
      light.distance = values[LIGHT_RECORD.distance];
      light.decay = values[LIGHT_RECORD.decay];
    }
    if (light instanceof SpotLight) {
      light.angle = values[LIGHT_RECORD.angle];
      light.penumbra = values[LIGHT_RECORD.penumbra];
      light.shadow.focus = Math.min(MAX_SHADOW_ANGLE / light.angle, 1);
    }
    light.updateMatrix();
    this.setCasting(castShadow);
    if (castShadow) this.shapeShadow(values);
  }

  private shapeShadow(values: Float64Array): void {
    const { light, shadow } = this;
    const { camera } = light.shadow;
    shadow.radius = values[LIGHT_RECORD.shadowSoftness];
    // In texels, which the patched shaders turn into metres. A wider filter reaches further into a sloping surface.
    shadow.normalBias = (shadow.radius + 1) * values[LIGHT_RECORD.shadowBias] * (this.patched ? 1 : NOMINAL_TEXEL);
    const far = light instanceof SunLight ? values[LIGHT_RECORD.shadowDistance] : light.distance || LOCAL_SHADOW.far;
    camera.far = far;
    camera.near = Math.min(LOCAL_SHADOW.near, far / 100);
    camera.updateProjectionMatrix();
  }

  /** An idle shadow draws no pass, is skipped by shaders, and gives its memory back. */
  private setCasting(casting: boolean): void {
    const { shadow, light, mapSize } = this;
    shadow.autoUpdate = casting;
    shadow.intensity = Number(casting);
    // A point light has six faces.
    const faceSize = light instanceof PointLight ? mapSize >> 1 : mapSize;
    const size = casting ? faceSize : IDLE_MAP_SIZE;
    if (!light.castShadow || size === this.allocatedSize) return;
    this.allocatedSize = size;
    shadow.map?.depthTexture?.dispose();
    shadow.map?.dispose();
    shadow.map = null;
    shadow.mapSize.setScalar(size);
    shadow.needsUpdate = true;
  }
}
