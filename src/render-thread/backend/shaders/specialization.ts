import type { SlotCounts } from '../../../shared/render-settings.js';
import { UNROLLED } from './light-loop.js';
import type { Specialization } from './shared-material.js';

/** What a world uses of all that its lit programs allow for. The slots in use come first, shadows before the rest. */
export interface LightingInUse {
  lights: SlotCounts;
  shadows: SlotCounts;
  hemisphere: boolean;
  environment: boolean;
  fog: boolean;
}

/** Leaves out of a program all that `inUse` lacks, so that it is the program of a scene that never had more. */
export function specializationFor(inUse: LightingInUse, slots: SlotCounts): Specialization {
  const { lights, shadows, hemisphere, environment, fog } = structuredClone(inUse);
  return {
    key: JSON.stringify(inUse),
    apply(parameters) {
      const { numSunLights, numPointLights, numSpotLights, numHemiLights } = parameters;
      if (!hemisphere && numHemiLights === 1) parameters.numHemiLights = 0;
      if (!environment) Object.assign(parameters, { envMap: false, envMapPMREM: false });
      if (!fog) parameters.fog = false;
      // A user's own lights lie among the slots, so then the loop stays.
      if (numSunLights !== slots.directional || numPointLights !== slots.point || numSpotLights !== slots.spot) return;
      Object.assign(parameters, {
        defines: { ...parameters.defines, [UNROLLED]: '' },
        numSunLights: lights.directional,
        numPointLights: lights.point,
        numSpotLights: lights.spot,
        numSunLightShadows: shadows.directional,
        numPointLightShadows: shadows.point,
        numSpotLightShadows: shadows.spot,
      });
      parameters.shadowMapEnabled &&=
        shadows.directional + shadows.point + shadows.spot + parameters.numDirLightShadows > 0;
    },
  };
}
