import type { Object3D, Scene, WebGLRenderer } from 'three';
import { ENVIRONMENT_PROXY } from '../../shared/lighting/environment-state.js';
import { LIGHT_PROXY, type LightKind } from '../../shared/lighting/light-record.js';
import type { RenderSettings } from '../../shared/render-settings.js';
import type { Feature } from '../core/feature.js';
import { createLitSetUp } from '../materials/shader-cache.js';
import { CanvasLightRig } from './canvas-light-rig.js';
import { createLightProxy } from './light-proxy.js';
import { LightRig } from './light-rig.js';

/** Lights, fog and an environment. The patches to three's shaders come with the first lit material, or with `patchNow`. */
export async function canvasLighting(
  { renderer, scene }: { renderer: WebGLRenderer; scene: Scene },
  settings: RenderSettings,
  patchNow: boolean,
): Promise<Feature> {
  const rig = new CanvasLightRig(scene, renderer, settings);
  let patching: Promise<void> | undefined;
  const patch = () => {
    patching ??= import('../backend/shaders/lighting-patches.js').then(({ patchLighting }) => patchLighting(renderer));
    return patching;
  };
  if (patchNow) await patch();
  return {
    proxies: {
      [LIGHT_PROXY]: (context, kind: LightKind) => createLightProxy(context, rig, kind),
      [ENVIRONMENT_PROXY]: {
        async load() {
          const { EnvironmentProxy } = await import('./environment-proxy.js');
          return (context) => new EnvironmentProxy(context, rig);
        },
      },
    },
    start(context) {
      context.frameTasks.add(() => rig.assignSlots());
      context.service(createLitSetUp).run = patch;
    },
  };
}

/** Lights alone, under `parent`, with three's shaders as they are. */
export function guestLighting(renderer: WebGLRenderer, parent: Object3D, settings: RenderSettings): Feature {
  const rig = new LightRig(parent, settings, renderer);
  return {
    proxies: { [LIGHT_PROXY]: (context, kind: LightKind) => createLightProxy(context, rig, kind) },
    start: (context) => context.frameTasks.add(() => rig.assignSlots()),
    dispose: () => rig.dispose(),
  };
}
