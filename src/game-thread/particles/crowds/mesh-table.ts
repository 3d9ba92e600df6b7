import { TwinloopError } from '../../../shared/errors.js';
import { REST_CLIP } from '../../../shared/skeletal/baked-clips.js';
import { CLIP_CODE, type CrowdMessage } from '../../../shared/skeletal/crowd.js';
import { BakedClips, RETRY_TICKS } from '../../animation/baked-clips.js';
import { AppearanceBinding } from '../../appearance/appearance-binding.js';
import { valueForSlot } from '../../appearance/material-slots.js';
import { checkModel, type Model } from '../../assets/model.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { DynamicMaterial, Material } from '../../materials/index.js';
import type { ParticleSystem } from '../runtime/particle-system.js';
import { type AnimationEntry, type CrowdSettings, checkSkinnedMaterial, type MeshEntry } from './crowd-settings.js';

/** One entry of the mesh list, with its bindings resolved. */
export interface ResolvedMesh {
  model: Model;
  materials: Material[];
  binding: AppearanceBinding;
  clips: BakedClips;
  /** For each animation index. There is at least one. */
  clipCodes: number[];
}

/** Works out what each mesh index is drawn as, from the settings and the system's parameters. */
export class MeshTable {
  /** None for an entry that has no model at present. */
  entries: (ResolvedMesh | undefined)[] = [];
  /** The parameters that were read, and what they held. */
  private bound: { name: string; value: unknown }[] = [];
  /** Whether an entry is empty for want of room in the heap. */
  private lacksRoom = false;
  private driven: { material: DynamicMaterial; name: string; source: string; value?: unknown }[] = [];

  constructor(
    private readonly link: ComponentLink,
    private readonly system: ParticleSystem,
    private readonly settings: CrowdSettings,
    readonly animations: readonly AnimationEntry[] | undefined,
  ) {}

  /** Whether a parameter that holds a model or a material has changed, or it is time to try for room again. */
  get stale(): boolean {
    if (this.lacksRoom && this.link.world.tick % RETRY_TICKS === 0) return true;
    for (const { name, value } of this.bound) if (this.system.getParameter(name) !== value) return true;
    return false;
  }

  /** No vertex of any entry is further than this from its origin, in the clips baked so far. */
  get reach(): number {
    let reach = 0;
    for (const entry of this.entries) reach = Math.max(reach, entry?.clips.reach ?? 0);
    return reach;
  }

  /** An entry that cannot be drawn goes to `onError`, and is left empty. */
  fill(meshes: readonly MeshEntry[], onError: (error: TwinloopError) => void): void {
    const old = this.entries;
    this.bound = [];
    this.driven = [];
    const lackedRoom = this.lacksRoom;
    this.lacksRoom = false;
    const report = (error: TwinloopError) => {
      this.lacksRoom ||= error.code === 'HEAP_FULL';
      if (!lackedRoom || error.code !== 'HEAP_FULL') onError(error);
    };
    this.entries = meshes.map((mesh, index) => attempt(() => this.resolve(mesh, index), report));
    for (const entry of old) {
      entry?.binding.release();
      if (entry) this.link.release(entry.clips);
    }
    this.driveMaterials(onError);
  }

  /** Passes the system's parameters on to the materials that are bound to them. */
  driveMaterials(onError: (error: TwinloopError) => void): void {
    for (const drive of this.driven) {
      const value = this.system.getParameter(drive.source);
      if (value === undefined || value === drive.value) continue;
      drive.value = value;
      attempt(() => drive.material.set(drive.name, value as never), onError);
    }
  }

  describe(): CrowdMessage {
    return this.entries.map((entry) => (entry ? { ...entry.binding.description, clips: entry.clips.id } : null));
  }

  private resolve(mesh: MeshEntry, index: number): ResolvedMesh | undefined {
    const model = this.read(mesh.parameter, checkModel) ?? mesh.model;
    if (!model) return undefined;
    if (model.clips.length > CLIP_CODE.clipMask) {
      throw new TwinloopError(
        'LIMIT_REACHED',
        `model "${model.name}" has more clips than the ${CLIP_CODE.clipMask} that a crowd can tell apart. Split it.`,
      );
    }
    const animations = this.animations ?? model.clips.map((_, clip) => ({ clip, loop: true }));
    const played = animations.map(({ clip, loop }) => (model.clipIndex(clip) + 1) | (loop ? CLIP_CODE.loops : 0));
    const clipCodes = (played.length > 0 ? played : [REST_CLIP]).map((code) => code | (index << CLIP_CODE.meshShift));
    const materials = model.materials.map((own, slot) => {
      const parameter = valueForSlot(model, slot, mesh.materialBindings);
      const bound = this.read(parameter, checkSkinnedMaterial);
      return this.bindParameters(bound ?? valueForSlot(model, slot, mesh.materials) ?? own);
    });
    const { castShadow, receiveShadow, boundsMargin } = this.settings;
    const binding = new AppearanceBinding(this.link, { model, materials, castShadow, receiveShadow, boundsMargin });
    try {
      const clips = BakedClips.use(this.link, model);
      clips.request(clipCodes[0] & CLIP_CODE.clipMask);
      return { model, materials, binding, clips, clipCodes };
    } catch (error) {
      binding.release();
      throw error;
    }
  }

  private read<Value>(name: string | undefined, check: (name: string, value: unknown) => Value): Value | undefined {
    if (name === undefined) return undefined;
    const value = this.system.getParameter(name);
    this.bound.push({ name, value });
    return value === undefined || value === null ? undefined : check(`the parameter "${name}"`, value);
  }

  /** A material that has any of the bound parameters gets a dynamic instance, so that other users see no change. */
  private bindParameters(material: Material): Material {
    const bindings = Object.entries(this.settings.materialParameters);
    const fitting = bindings.filter(([name]) => material.parameters.types.has(name));
    if (fitting.length === 0) return material;
    const dynamic = material.dynamic();
    for (const [name, source] of fitting) this.driven.push({ material: dynamic, name, source });
    return dynamic;
  }
}

function attempt<Result>(action: () => Result, onError: (error: TwinloopError) => void): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof TwinloopError)) throw error;
    onError(error);
    return undefined;
  }
}
