import type { ModelPart } from '../../shared/assets/model-data.js';
import { markSubtrees } from '../assets/derive-model.js';
import type { Model } from '../assets/model.js';
import type { Material } from '../materials/index.js';

/** Which nodes of one mesh are hidden, and which have a material of their own. It never changes: setters make another. */
export class PartOverrides {
  /** By node, with what each inherits from those above it. None if no node has any. */
  readonly hidden: Uint8Array | undefined;
  readonly materials: readonly (Material | undefined)[] | undefined;

  constructor(
    private readonly model: Model,
    readonly ownHidden: ReadonlySet<number> = new Set(model.content.hidden),
    readonly ownMaterials: ReadonlyMap<number, Material> = new Map(),
  ) {
    this.hidden = ownHidden.size > 0 ? markSubtrees(model.nodes, ownHidden) : undefined;
    if (ownMaterials.size === 0) return;
    const materials: (Material | undefined)[] = [];
    for (const [node, { parent }] of model.nodes.entries()) materials.push(ownMaterials.get(node) ?? materials[parent]);
    this.materials = materials;
  }

  /** The model that has every part that is shown. */
  get shownModel(): Model {
    const { model, hidden } = this;
    return model.content.hidden?.some((node) => !hidden?.[node]) ? model.whole : model;
  }

  withVisible(node: number, visible: boolean): PartOverrides {
    if (visible !== this.ownHidden.has(node)) return this;
    const hidden = new Set(this.ownHidden);
    if (!hidden.delete(node)) hidden.add(node);
    return this.withHidden(hidden);
  }

  withHidden(hidden: ReadonlySet<number>): PartOverrides {
    return new PartOverrides(this.model, hidden, this.ownMaterials);
  }

  withMaterial(node: number, material: Material | undefined): PartOverrides {
    if (material === this.ownMaterials.get(node)) return this;
    const materials = new Map(this.ownMaterials);
    if (material) materials.set(node, material);
    else materials.delete(node);
    return new PartOverrides(this.model, this.ownHidden, materials);
  }

  /** `slots` are the mesh's materials. */
  materialOf(part: ModelPart, slots: readonly Material[]): Material {
    return this.materials?.[part.node] ?? slots[part.material];
  }
}
