import type { ModelPart } from '../../shared/assets/model-data.js';
import { HIDDEN_NODE } from '../../shared/skeletal/skeletal-mesh.js';
import type { Appearance } from '../appearance/appearance.js';
import { serialOf } from '../values/serial.js';
import type { NodeHost } from './mesh-nodes.js';
import type { PartOverrides } from './part-overrides.js';

/** A mesh's appearance with its nodes' settings worked in. Meshes whose `key` is equal share their draws. */
export class PosedStyle {
  readonly key: string;
  /** Of the model with all its parts. The materials of nodes follow the model's own. */
  readonly appearance: Appearance;
  /** As the description has them. */
  readonly nodeSlots = new Map<number, number>();
  /** A part for each of the nodes' materials. */
  private readonly firstParts: ModelPart[] = [];

  constructor(
    own: Appearance,
    { hidden, materials: byNode }: PartOverrides,
    readonly factory: NodeHost['factory'],
  ) {
    const model = own.model.whole;
    const materials = [...own.materials];
    for (const part of hidden || byNode ? model.lods.flatMap(({ parts }) => parts) : []) {
      const material = byNode?.[part.node];
      if (hidden?.[part.node]) {
        this.nodeSlots.set(part.node, HIDDEN_NODE);
      } else if (material) {
        let slot = materials.indexOf(material, own.materials.length);
        if (slot < 0) {
          slot = materials.push(material) - 1;
          this.firstParts.push(part);
        }
        this.nodeSlots.set(part.node, slot);
      }
    }
    const { castShadow, receiveShadow, boundsMargin, paint } = own;
    const settings = [factory, castShadow, receiveShadow, boundsMargin, paint && serialOf(paint)];
    this.appearance = { ...own, model, materials };
    this.key = `posed ${serialOf(model)} ${materials.map(serialOf)} ${settings} ${[...this.nodeSlots]}`;
  }

  /** What stands in for each of its materials until their shaders are ready, given how `style` was last drawn. */
  formerOf(style: PosedStyle, drawn: Appearance): Appearance {
    const own = drawn.materials.slice(0, drawn.model.materials.length);
    const ofNodes = this.firstParts.map(
      (part) => drawn.materials[style.nodeSlots.get(part.node) ?? -1] ?? own[part.material],
    );
    return { ...drawn, materials: [...own, ...ofNodes] };
  }
}
