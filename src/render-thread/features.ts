// The one list of the render thread's features. The core, the stages and the loops name none.

import type { Object3D } from 'three';
import { CAMERA_PROXY } from '../shared/camera.js';
import { ENVIRONMENT_PROXY } from '../shared/lighting/environment-state.js';
import { LIGHT_PROXY } from '../shared/lighting/light-record.js';
import type { RenderSettings } from '../shared/render-settings.js';
import { ASSET_PROXIES } from './assets/proxies.js';
import type { CanvasStage } from './canvas-stage.js';
import type { Feature, GuestFeature } from './core/feature.js';
import type { ProxyRegistry, Stage } from './core/proxy.js';
import { HostObjects } from './host-objects/host-objects.js';
import { canvasLighting } from './lighting/canvas-lighting.js';
import { LightRig } from './lighting/light-rig.js';
import { addLightSlots } from './lighting/light-slots.js';
import { LINE_PROXIES } from './lines/proxies.js';
import { materialProxies } from './materials/proxies.js';
import { MESH_PROXIES } from './meshes/proxies.js';
import { PAINT_PROXIES } from './paint/proxies.js';
import { PARTICLE_PROXIES } from './particles/proxies.js';
import { createCameraProxy } from './scene/camera-proxy.js';
import { SKELETAL_PROXIES } from './skeletal/proxies.js';
import { createPanelProbe } from './widgets/panel-probe.js';
import { WIDGET_PROXIES } from './widgets/proxies.js';

const drawNothing = () => ({ dispose() {} });

/** What is the same on every stage. The first three do something only where the stage's features replace them. */
export const BUILT_IN_PROXIES: ProxyRegistry = {
  [CAMERA_PROXY]: drawNothing,
  [ENVIRONMENT_PROXY]: drawNothing,
  [LIGHT_PROXY]: drawNothing,
  ...ASSET_PROXIES,
  ...LINE_PROXIES,
  ...materialProxies(async (recorded) => (await import('./built-in-factories.js')).currentFactory(recorded)),
  ...MESH_PROXIES,
  ...PAINT_PROXIES,
  ...PARTICLE_PROXIES,
  ...SKELETAL_PROXIES,
  ...WIDGET_PROXIES,
};

/** For a canvas that is ours. `hasUserCode` says that the scene may also get three.js objects that are not. */
export async function canvasFeatures(
  stage: CanvasStage,
  settings: RenderSettings,
  hasUserCode: boolean,
): Promise<Feature[]> {
  return [
    { proxies: BUILT_IN_PROXIES },
    { proxies: { [CAMERA_PROXY]: (context) => createCameraProxy(context, stage.view) } },
    await canvasLighting(stage, settings, hasUserCode),
  ];
}

/** For a host's scene, whose camera and surroundings stay the host's. `anchor` stands for the world in that scene. */
export function guestFeatures(stage: Stage, anchor: Object3D, settings: RenderSettings) {
  const hostObjects = new HostObjects(stage.root);
  const panels: GuestFeature = {
    start(context) {
      context.service(createPanelProbe).isOccluded = (ray, far) => hostObjects.occludes(ray, far, stage.camera);
    },
    takesPointer: (context, u, v) => context.service(createPanelProbe).test(u, v),
  };
  const rig = new LightRig(anchor, addLightSlots(anchor, settings, stage.renderer), stage.renderer, settings, false);
  const lighting: Feature = {
    proxies: { [LIGHT_PROXY]: rig.createProxy },
    start: (context) => context.frameTasks.add(() => rig.assignSlots()),
    dispose: () => rig.dispose(),
  };
  const features: GuestFeature[] = [{ proxies: BUILT_IN_PROXIES }, lighting, hostObjects, panels];
  return { features, hostObjects };
}
