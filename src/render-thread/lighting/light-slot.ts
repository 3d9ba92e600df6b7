import { HemisphereLight, type Object3D, PointLight, SpotLight, type WebGLRenderer } from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { type RenderSettings, SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import { checkSlots } from '../backend/shaders/light-limits.js';

/** A shader must be given a map even for a shadow that nobody casts. */
const IDLE_MAP_SIZE = 4;

export interface LightSlots extends Record<SlotKind, LightSlot[]> {
  /** The sum of all ambient lights. It is in no scene yet. */
  ambient: HemisphereLight;
}

/** three compiles the number of lights and shadows into every program, so each slot is there from the start. */
export function addLightSlots(parent: Object3D, settings: RenderSettings, renderer: WebGLRenderer): LightSlots {
  checkSlots(renderer, settings);
  const { lights, shadows } = settings;
  const slots: LightSlots = { directional: [], point: [], spot: [], ambient: new HemisphereLight(0, 0) };
  slots.ambient.matrixAutoUpdate = false;
  for (const kind of SLOT_KINDS) {
    // Two cascades lie side by side, which at the default size is too wide for the smallest GPUs.
    const fittingSize = kind === 'directional' ? renderer.capabilities.maxTextureSize / 2 : Infinity;
    // A point light has six faces.
    const mapSize = Math.min(kind === 'point' ? shadows.mapSize >> 1 : shadows.mapSize, fittingSize);
    for (let index = 0; index < lights[kind]; index++) {
      slots[kind].push(new LightSlot(kind, index < shadows[kind] ? mapSize : 0, parent));
    }
  }
  return slots;
}

/** One of the lights that the scene always holds. It is dark while unused. */
export class LightSlot {
  readonly light: SunLight | PointLight | SpotLight;
  private allocatedSize = 0;

  /** With a `mapSize` of 0 it has no shadow. */
  constructor(
    kind: SlotKind,
    private readonly mapSize: number,
    parent: Object3D,
  ) {
    this.light = new { directional: SunLight, point: PointLight, spot: SpotLight }[kind]();
    this.light.castShadow = mapSize > 0;
    this.light.matrixAutoUpdate = false;
    if (this.light instanceof SpotLight) this.light.add(this.light.target.translateZ(-1));
    parent.add(this.light);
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
