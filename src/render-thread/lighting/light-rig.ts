import { Color, CubeTexture, Fog, HemisphereLight, type Scene, type Texture, type WebGLRenderer } from 'three';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import { type RenderSettings, SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import { LightSlot } from './light-slot.js';
import { createDefaultLights, type LightSource } from './light-source.js';
import { patchLighting } from './shader-patches.js';

/** Fog that begins this many metres away is no fog. */
const OUT_OF_SIGHT = 1e30;
/** The sides of the levels of a prefiltered environment. three compiles their number into its programs. */
const ENVIRONMENT_LEVELS = [256, 128, 64, 32, 16, 8];
const color = new Color();

export const ENVIRONMENT_SIZE = ENVIRONMENT_LEVELS[0];

/**
 * All that lights a scene. three compiles the number of lights and shadows, and whether there is fog or an
 * environment, into every program. So each of them is here from the start, and is neutral while unused.
 */
export class LightRig {
  private readonly sources = new Set<LightSource>();
  private readonly defaultSources = createDefaultLights();
  private readonly slots: Record<SlotKind, LightSlot[]> = { directional: [], point: [], spot: [] };
  private readonly ambient = new HemisphereLight();
  private readonly fog = new Fog(0);
  private readonly noEnvironment = createEmptyEnvironment();
  private changed = true;

  constructor(
    private readonly scene: Scene,
    renderer: WebGLRenderer,
    { lights, shadows }: RenderSettings,
  ) {
    for (const kind of SLOT_KINDS) {
      for (let index = 0; index < lights[kind]; index++) {
        this.slots[kind].push(new LightSlot(kind, index < shadows[kind] ? shadows.mapSize : 0, scene));
      }
    }
    renderer.shadowMap.enabled = SLOT_KINDS.some((kind) => shadows[kind] > 0);
    patchLighting(renderer);
    this.ambient.matrixAutoUpdate = false;
    scene.add(this.ambient).fog = this.fog;
    this.setFog(undefined);
    this.setEnvironment(undefined, 0);
  }

  /** Adds a source, or says that it has changed. */
  set(source: LightSource): void {
    this.sources.add(source);
    this.changed = true;
  }

  delete(source: LightSource): void {
    this.sources.delete(source);
    this.changed = true;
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

  /** Gives each source a slot. Called before a draw, when a frame's additions and removals are all known. */
  assignSlots(): void {
    if (!this.changed) return;
    this.changed = false;
    let isLit = this.scene.environment !== this.noEnvironment;
    for (const { values } of this.sources) isLit ||= values[LIGHT_RECORD.incidental] === 0;
    const sources = isLit ? this.sources : [...this.defaultSources, ...this.sources];
    for (const kind of SLOT_KINDS) {
      const slots = this.slots[kind];
      // The slots with shadows come first.
      const used = fillSlots(slots, fillSlots(slots, 0, sources, kind, true), sources, kind, false);
      for (let index = used; index < slots.length; index++) slots[index].darken();
    }
    this.sumAmbient(sources);
  }

  private sumAmbient(sources: Iterable<LightSource>): void {
    const sky = this.ambient.color.setScalar(0);
    const ground = this.ambient.groundColor.setScalar(0);
    for (const { kind, values, intensity } of sources) {
      if (kind !== 'ambient') continue;
      sky.add(color.fromArray(values, LIGHT_RECORD.color).multiplyScalar(intensity));
      ground.add(color.fromArray(values, LIGHT_RECORD.groundColor).multiplyScalar(intensity));
    }
  }
}

/** Returns the next free slot. */
function fillSlots(
  slots: LightSlot[],
  first: number,
  sources: Iterable<LightSource>,
  kind: SlotKind,
  casting: boolean,
) {
  let next = first;
  for (const source of sources) {
    if (source.kind === kind && source.castShadow === casting && source.intensity > 0) slots[next++]?.show(source);
  }
  return next;
}

/** It has the shape of a real one, and is never uploaded. */
function createEmptyEnvironment(): Texture {
  const mipmaps = ENVIRONMENT_LEVELS.map((size) => ({ width: size, height: size }));
  return Object.assign(new CubeTexture(Array(6).fill(mipmaps[0])), { mipmaps, isPMREMTexture: true });
}
