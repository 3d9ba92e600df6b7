import { isBlended } from '../../shared/materials/shader-map.js';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import { createDetail } from '../assets/proxies.js';
import type { ProxyContext } from '../core/proxy.js';
import type { MaterialProxy } from '../materials/material-proxy.js';
import type { MapCode } from '../materials/material-state.js';

/** Which of a model's generated levels suit the materials of one batch. */
export class UsableLevels {
  /** None while there are none to use. */
  levels: ModelLevels | undefined;
  /** Of each usable level, as a share of the model's radius. */
  errors: number[] = [];
  /** Whether parts may be joined. Not if they are sorted, or if a vertex hook or a volume reads a part's own space. */
  merges = true;
  private readonly detail;
  private style: BatchDescription | undefined;
  private made: ModelLevels | undefined;
  private materials: (MaterialProxy | undefined)[] = [];
  private codes: (MapCode | undefined)[] = [];
  private suits = false;

  constructor(
    private readonly context: ProxyContext,
    private readonly model: DrawnModel,
  ) {
    this.detail = context.service(createDetail);
  }

  /** Asks for the levels once they would be used. Returns whether anything has changed. */
  update(style: BatchDescription): boolean {
    const { model, materials, codes } = this;
    let hasChanged = style !== this.style || model.levels !== this.made;
    // A static switch gives a material other code.
    for (let at = 0; at < materials.length; at++) hasChanged ||= materials[at]?.state?.code !== codes[at];
    if (hasChanged) this.choose(style);
    if (this.suits && !model.levels && this.detail.pixelError > 0) model.requestLevels(style.blends);
    return hasChanged;
  }

  private choose(style: BatchDescription): void {
    const { levels } = this.model;
    this.style = style;
    this.made = levels;
    this.materials = style.materials.map((id) => this.context.find<MaterialProxy>(id));
    this.codes = this.materials.map((material) => material?.state?.code);
    const maps = this.codes.map((code) => code?.map);
    // A hook may make waves on a plane that has lost its vertices. Only the margin says how high they can be.
    const isHooked = maps.some((map) => map?.vertex);
    this.suits = style.paint === undefined && (!isHooked || style.boundsMargin > 0);
    const hasVolume = maps.some((map) => map?.features.includes('transmission'));
    this.merges = !(isHooked || hasVolume || style.blends.includes(true));
    let count = levels && this.suits ? levels.errors.length : 0;
    for (const [material, map] of maps.entries()) {
      const showsThrough = map && (isBlended(map.blend) || map.features.includes('alphaTest'));
      if (showsThrough) count = Math.min(count, levels?.wholeLevels[material] ?? count);
    }
    const margin = isHooked ? style.boundsMargin : 0;
    this.errors = levels?.errors.slice(0, count).map((error) => (error + margin) / style.sphere[SPHERE.radius]) ?? [];
    this.levels = count > 0 ? levels : undefined;
  }
}
