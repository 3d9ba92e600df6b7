import { Color, HemisphereLight, type Object3D, type WebGLRenderer } from 'three';
import { LIGHT_RECORD } from '../../shared/lighting/light-record.js';
import { type RenderSettings, SLOT_KINDS, type SlotKind } from '../../shared/render-settings.js';
import { checkSlots } from '../backend/shaders/light-limits.js';
import { LightSlot } from './light-slot.js';
import type { LightSource } from './light-source.js';

const color = new Color();

/**
 * A world's lights. three compiles the number of lights and shadows into every program, so each slot is in the scene
 * from the start, and is dark while unused.
 */
export class LightRig {
  /** It takes no slot, so in a host's scene it waits for the first ambient light. */
  protected readonly ambient = new HemisphereLight(0, 0);
  protected changed = true;
  private readonly sources = new Set<LightSource>();
  private readonly slots: Record<SlotKind, LightSlot[]> = { directional: [], point: [], spot: [] };

  constructor(
    private readonly parent: Object3D,
    settings: RenderSettings,
    renderer: WebGLRenderer,
  ) {
    checkSlots(renderer, settings);
    const { lights, shadows, attached } = settings;
    for (const kind of SLOT_KINDS) {
      // Two cascades lie side by side, which at the default size is too wide for the smallest GPUs.
      const fittingSize = kind === 'directional' ? renderer.capabilities.maxTextureSize / 2 : Infinity;
      const mapSize = Math.min(shadows.mapSize, fittingSize);
      for (let index = 0; index < lights[kind]; index++) {
        this.slots[kind].push(new LightSlot(kind, index < shadows[kind] ? mapSize : 0, parent, !attached));
      }
    }
    this.ambient.matrixAutoUpdate = false;
  }

  /** Adds a source, or says that it has changed. */
  set(source: LightSource): void {
    if (source.kind === 'ambient' && !this.ambient.parent) this.parent.add(this.ambient);
    this.sources.add(source);
    this.changed = true;
  }

  delete(source: LightSource): void {
    this.sources.delete(source);
    this.changed = true;
  }

  /** Gives each source a slot. Called before a draw, when a frame's additions and removals are all known. */
  assignSlots(): void {
    if (!this.changed) return;
    this.changed = false;
    this.showSources(this.sources);
  }

  dispose(): void {
    for (const { light } of Object.values(this.slots).flat()) light.dispose();
  }

  protected showSources(sources: Iterable<LightSource>): void {
    for (const kind of SLOT_KINDS) {
      const slots = this.slots[kind];
      // The slots with shadows come first.
      const casting = fillSlots(slots, 0, sources, kind, true);
      const used = fillSlots(slots, casting, sources, kind, false);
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
