import type { Fog, Scene, Texture, WebGLRenderer } from 'three';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import { patchLighting } from '../backend/shaders/lighting-patches.js';
import { LightRig } from './light-rig.js';
import type { LightSlots } from './light-slot.js';
import { createDefaultLights, type LightSource } from './light-source.js';

/** All that lights a scene of our own, which comes with a fog and an environment that do not show. */
export class CanvasLightRig extends LightRig {
  private readonly defaultSources = createDefaultLights();
  private readonly fog: Fog;
  private readonly noFog: Fog;
  private readonly noEnvironment: Texture | null;

  constructor(
    readonly scene: Scene,
    renderer: WebGLRenderer,
    slots: LightSlots,
  ) {
    super(scene, slots, true);
    patchLighting(renderer);
    this.fog = scene.fog as Fog;
    this.noFog = this.fog.clone();
    this.noEnvironment = scene.environment;
  }

  setFog(fog: { color: readonly number[]; near: number; far: number } | undefined): void {
    if (fog) this.fog.color.fromArray(fog.color);
    this.fog.near = (fog ?? this.noFog).near;
    this.fog.far = (fog ?? this.noFog).far;
  }

  /** `environment` is prefiltered, at `ENVIRONMENT_SIZE`. */
  setEnvironment(environment: Texture | undefined, intensity: number): void {
    this.scene.environment = environment ?? this.noEnvironment;
    this.scene.environmentIntensity = environment ? intensity : 0;
    this.changed = true;
  }

  protected override showSources(sources: Iterable<LightSource>): void {
    let isLit = this.scene.environment !== this.noEnvironment;
    for (const { values } of sources) isLit ||= values[LIGHT_RECORD.incidental] === 0;
    super.showSources(isLit ? sources : [...this.defaultSources, ...sources]);
  }
}
