import { Fog, type Scene, type Texture, type WebGLRenderer } from 'three';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import { type RenderSettings, SLOT_KINDS } from '../../shared/render-settings.js';
import { createEmptyEnvironment } from '../backend/shaders/scene-state.js';
import { LightRig } from './light-rig.js';
import { createDefaultLights, type LightSource } from './light-source.js';

/** Fog that begins this many metres away is no fog. */
const OUT_OF_SIGHT = 1e30;
/** The width of a prefiltered environment. three compiles it into its programs. */
export const ENVIRONMENT_SIZE = 256;

/** All that lights a scene of our own. Fog and an environment are there from the start, as the lights are. */
export class CanvasLightRig extends LightRig {
  private readonly defaultSources = createDefaultLights();
  private readonly fog = new Fog(0);
  private readonly noEnvironment = createEmptyEnvironment(ENVIRONMENT_SIZE);

  constructor(
    readonly scene: Scene,
    renderer: WebGLRenderer,
    settings: RenderSettings,
  ) {
    super(scene, settings, renderer);
    renderer.shadowMap.enabled = SLOT_KINDS.some((kind) => settings.shadows[kind] > 0);
    scene.add(this.ambient);
    scene.fog = this.fog;
    this.setFog(undefined);
    this.setEnvironment(undefined, 0);
  }

  setFog(fog: { color: readonly number[]; near: number; far: number } | undefined): void {
    if (fog) this.fog.color.fromArray(fog.color);
    this.fog.near = fog?.near ?? OUT_OF_SIGHT;
    this.fog.far = fog?.far ?? OUT_OF_SIGHT * 2;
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
