import { Fog, type Scene, type WebGLRenderer } from 'three';
import { ENVIRONMENT_PROXY } from '../../shared/lighting/environment-state.js';
import { LIGHT_PROXY } from '../../shared/lighting/light-record.js';
import { type RenderSettings, SLOT_KINDS } from '../../shared/render-settings.js';
import { createEmptyEnvironment, ENVIRONMENT_SIZE } from '../backend/shaders/scene-state.js';
import type { Feature } from '../core/feature.js';
import type { ProxyContext } from '../core/proxy.js';
import { createLitSetUp } from '../materials/shader-cache.js';
import type { CanvasLightRig } from './canvas-light-rig.js';
import { addLightSlots } from './light-slots.js';

/** Fog that begins this many metres away is no fog. */
const OUT_OF_SIGHT = 1e30;

/**
 * Lights, fog and an environment. All that programs depend on is in the scene from the start. The code that drives it
 * is downloaded with the first light, environment or lit material, or at once with `loadNow`.
 */
export async function canvasLighting(
  { renderer, scene }: { renderer: WebGLRenderer; scene: Scene },
  settings: RenderSettings,
  loadNow: boolean,
): Promise<Feature> {
  const slots = addLightSlots(scene, settings, renderer);
  renderer.shadowMap.enabled = SLOT_KINDS.some((kind) => settings.shadows[kind] > 0);
  scene.add(slots.ambient);
  scene.fog = new Fog(0, OUT_OF_SIGHT, OUT_OF_SIGHT * 2);
  scene.environment = createEmptyEnvironment(ENVIRONMENT_SIZE);
  scene.environmentIntensity = 0;
  let rig: CanvasLightRig | undefined;
  let loaded: ProxyContext | undefined;
  const loadRig = async () => {
    const { CanvasLightRig } = await import('./canvas-light-rig.js');
    if (rig) return rig;
    rig = new CanvasLightRig(scene, renderer, slots, settings);
    if (loaded) rig.specialize(loaded);
    return rig;
  };
  if (loadNow) await loadRig();
  return {
    proxies: {
      [LIGHT_PROXY]: rig?.createProxy ?? { load: async () => (await loadRig()).createProxy },
      [ENVIRONMENT_PROXY]: {
        async load() {
          const [{ EnvironmentProxy }, rig] = await Promise.all([import('./environment-proxy.js'), loadRig()]);
          return (context) => new EnvironmentProxy(context, rig);
        },
      },
    },
    start(context) {
      context.frameTasks.add(() => rig?.assignSlots());
      const setUp = context.service(createLitSetUp);
      setUp.isLoading = true;
      setUp.load = loadRig;
      setUp.shadowTargets = (pass) => rig?.shadowTargets[pass];
    },
    async finishLoading(context) {
      loaded = context;
      await rig?.specialize(context);
      context.service(createLitSetUp).isLoading = false;
    },
  };
}
