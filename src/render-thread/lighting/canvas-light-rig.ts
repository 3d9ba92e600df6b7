import { AmbientLight, type Fog, type Scene, type Texture, type WebGLRenderer, type WebGLRenderTarget } from 'three';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import type { Pass } from '../../shared/materials/shader-map.js';
import { type RenderSettings, SLOT_KINDS, type SlotCounts } from '../../shared/render-settings.js';
import { IDLE_SLOTS } from '../backend/shaders/light-loop.js';
import { patchLighting } from '../backend/shaders/lighting-patches.js';
import { createShadowMap } from '../backend/shadow-map.js';
import type { ProxyContext } from '../core/proxy.js';
import { LightRig } from './light-rig.js';
import type { LightSlots } from './light-slots.js';
import { createDefaultLights, type LightSource } from './light-source.js';
import { Specializer } from './specializer.js';

/** More than any kind has slots. */
const KEY_BASE = 64;
const WARM_UP_SIZE = 8;

/** All that lights a scene of our own, which comes with a fog and an environment that do not show. */
export class CanvasLightRig extends LightRig {
  /** A number that differs whenever `inUse` does. */
  lightingKey = 0;
  readonly slotCounts: SlotCounts;
  /** One map of each format that a pass draws into, for warm-ups. */
  readonly shadowTargets: Partial<Record<Pass, WebGLRenderTarget[]>> = {};
  private readonly evenLight = new AmbientLight();
  private readonly defaultSources = createDefaultLights();
  private specializer: Specializer | undefined;
  private readonly fog: Fog;
  private readonly noFog: Fog;
  private readonly noEnvironment: Texture | null;

  constructor(
    readonly scene: Scene,
    renderer: WebGLRenderer,
    slots: LightSlots,
    settings: RenderSettings,
  ) {
    super(scene, slots, renderer, settings, true);
    this.slotCounts = settings.lights;
    patchLighting(renderer, this.slotCounts);
    for (const kind of SLOT_KINDS) {
      if (settings.shadows[kind] === 0) continue;
      const pass = kind === 'point' ? 'distance' : 'depth';
      const map = createShadowMap(renderer, kind, WARM_UP_SIZE, WARM_UP_SIZE);
      this.shadowTargets[pass] = [...(this.shadowTargets[pass] ?? []), map];
    }
    this.evenLight.matrixAutoUpdate = false;
    scene.add(this.evenLight);
    this.fog = scene.fog as Fog;
    this.noFog = this.fog.clone();
    this.noEnvironment = scene.environment;
  }

  /** Call it once loading is over. Resolves when the lit shaders have programs for the present lighting. */
  specialize(context: ProxyContext): Promise<void> {
    this.specializer ??= new Specializer(context, this);
    return this.specializer.specializeAll();
  }

  setFog(fog: { color: readonly number[]; near: number; far: number } | undefined): void {
    if (fog) this.fog.color.fromArray(fog.color);
    this.fog.near = (fog ?? this.noFog).near;
    this.fog.far = (fog ?? this.noFog).far;
    this.inUse.fog = fog !== undefined;
    this.changed = true;
  }

  /** `environment` is prefiltered, at `ENVIRONMENT_SIZE`. */
  setEnvironment(environment: Texture | undefined, intensity: number): void {
    this.scene.environment = environment ?? this.noEnvironment;
    this.scene.environmentIntensity = environment ? intensity : 0;
    this.inUse.environment = environment !== undefined;
    this.changed = true;
  }

  protected override showSources(sources: Iterable<LightSource>): void {
    let isLit = this.scene.environment !== this.noEnvironment;
    for (const { values } of sources) isLit ||= values[LIGHT_RECORD.incidental] === 0;
    super.showSources(isLit ? sources : [...this.defaultSources, ...sources]);
    this.evenOutAmbient();
    const { lights, shadows, hemisphere, environment, fog } = this.inUse;
    this.lightingKey = Number(hemisphere) + 2 * Number(environment) + 4 * Number(fog);
    for (let index = 0; index < SLOT_KINDS.length; index++) {
      const kind = SLOT_KINDS[index];
      IDLE_SLOTS[index] = this.slotCounts[kind] - lights[kind];
      this.lightingKey = (this.lightingKey * KEY_BASE + lights[kind]) * KEY_BASE + shadows[kind];
    }
  }

  /** Light that is the same from above and below needs none of a hemisphere's code. */
  private evenOutAmbient(): void {
    const { ambient } = this;
    const isEven = ambient.color.equals(ambient.groundColor);
    this.evenLight.color.copy(ambient.color);
    this.evenLight.intensity = Number(isEven);
    ambient.intensity = Number(!isEven);
    this.inUse.hemisphere = !isEven;
  }
}
