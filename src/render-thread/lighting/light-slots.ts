import { HemisphereLight, type Object3D, PointLight, SpotLight, type WebGLRenderer } from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { type RenderSettings, SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import { checkSlots } from '../backend/shaders/light-limits.js';

export type SlotLight = SunLight | PointLight | SpotLight;

export interface LightSlots extends Record<SlotKind, SlotLight[]> {
  /** The sum of all ambient lights. It is in no scene yet. */
  ambient: HemisphereLight;
}

/**
 * three compiles the number of lights and shadows into every program, so each slot is there from the start. They can
 * light nothing until a `LightRig` has them.
 */
export function addLightSlots(parent: Object3D, settings: RenderSettings, renderer: WebGLRenderer): LightSlots {
  checkSlots(renderer, settings);
  const slots: LightSlots = { directional: [], point: [], spot: [], ambient: new HemisphereLight(0, 0) };
  for (const kind of SLOT_KINDS) {
    for (let index = 0; index < settings.lights[kind]; index++) {
      const light = new { directional: SunLight, point: PointLight, spot: SpotLight }[kind]();
      light.castShadow = index < settings.shadows[kind];
      light.shadow.autoUpdate = light.matrixAutoUpdate = false;
      slots[kind].push(light);
      parent.add(light);
    }
  }
  return slots;
}
