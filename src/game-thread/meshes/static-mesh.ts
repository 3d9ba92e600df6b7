import type { ModelPose } from '../../shared/assets/pose-vertices.js';
import { withDefaults } from '../../shared/check.js';
import { type Appearance, STYLE_DEFAULTS, type StyleOptions } from '../appearance/appearance.js';
import { withAppearance } from '../appearance/with-appearance.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import type { MeshNode } from '../nodes/mesh-node.js';
import type { MeshNodes } from '../nodes/mesh-nodes.js';
import type { MorphInfluences } from '../nodes/morph-influences.js';
import { childrenToTraverse, findInMesh, MESH } from '../nodes/node-tree.js';
import { StaticNodes } from '../nodes/static-nodes.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import type { RayEntry } from '../raycast/target-tree.js';
import type { SceneComponent } from '../scene/scene-component.js';
import { type ColorLike, type Rgba, toRgba } from '../values/color.js';
import { type FamilyMember, familyMemberOf, followMaterial } from './material-family.js';
import { type BatchEntry, useMeshBatch } from './mesh-batch.js';
import { MeshRaycaster } from './mesh-raycast.js';

export interface StaticMeshOptions extends StyleOptions {
  /** Multiplies the colour of every material. */
  color?: ColorLike;
  visible?: boolean;
}

export const STATIC_MESH_DEFAULTS = { ...STYLE_DEFAULTS, color: 0xffffff, visible: true } as const;

/**
 * A model in its rest pose, which may move as a whole. Meshes with the same model and shadow settings, and like
 * materials, are drawn together, and one that stands still costs nothing.
 *
 * @example
 * const crate = world.add(new StaticMesh(boxModel(), { color: 'peru' }));
 * crate.position.set(2, 0.5, 0);
 */
export class StaticMesh extends /* @__PURE__ */ withAppearance(PaintableComponent, 'mesh') {
  readonly proxy = undefined;
  #color: Rgba;
  #entry: BatchEntry | undefined;
  #rayEntry: RayEntry<StaticMesh> | undefined;
  #nodes: StaticNodes | undefined;

  constructor(model: Model, options: StaticMeshOptions = {}) {
    const settings = withDefaults('StaticMesh', options, STATIC_MESH_DEFAULTS, ['material']);
    super(model, settings);
    this.#color = toRgba('color', settings.color);
    this.visible = settings.visible;
  }

  /** Multiplies the colour of every material. It reads as linear RGBA. Meshes of any colours share a draw. */
  get color(): Rgba {
    return this.#color;
  }

  set color(color: ColorLike) {
    this.#color = toRgba('color', color);
    this.#entry?.batch.refresh(this.#entry);
    this.#nodes?.drawing?.refresh();
  }

  /** The morph weights of all its nodes, by name. */
  get morphTargetInfluences(): MorphInfluences {
    return this.nodeState.morphTargetInfluences;
  }

  /** A node, to hide, move, turn, give a material, or add children to. The mesh stays in its batch until one changes. */
  node(name: string | number): MeshNode {
    return this.nodeState.node(name);
  }

  /** It finds the nodes of its file too, as `node` does. */
  override getObjectByName(name: string): SceneComponent | undefined {
    return findInMesh(this, name);
  }

  /** @internal */
  override get traversedChildren(): SceneComponent[] {
    return childrenToTraverse(this, this, MESH);
  }

  /** @internal */
  get nodeState(): MeshNodes {
    this.#nodes ??= new StaticNodes(this, {
      isOnShow: () => this.#entry !== undefined && this.#entry.state !== 'absent',
      leave: () => this.#leaveBatch(),
      onPoseChange: () => this.#rayEntry?.raycaster.markMoved(this.#rayEntry),
    });
    return this.#nodes.state;
  }

  /** @internal None while it is as its model has it. */
  get changedNodes(): MeshNodes | undefined {
    return this.#nodes?.state.isChanged ? this.#nodes.state : undefined;
  }

  override onAdd(link: ComponentLink): void {
    if (!this.changedNodes) this.#joinBatch(link, this.appearance, familyMemberOf(this.materials));
    this.#nodes?.onAdd(link);
    this.#rayEntry = link.world.service(MeshRaycaster).add(this);
  }

  override onRemove(): void {
    this.#entry?.member?.stopFollowing?.();
    this.#entry?.batch.remove(this.#entry);
    this.#rayEntry?.raycaster.remove(this.#rayEntry);
    this.#entry = this.#rayEntry = undefined;
    this.#nodes?.onRemove();
  }

  /** @internal */
  override writeMotion(values: Float64Array, offset: number): void {
    super.writeMotion(values, offset);
  }

  protected override onMove(): void {
    this.#entry?.batch.move(this.#entry);
    this.#rayEntry?.raycaster.markMoved(this.#rayEntry);
    this.#nodes?.onMove();
  }

  protected override onShownChange(): void {
    this.#nodes?.drawing?.markShownChanged();
    this.#entry?.batch.refresh(this.#entry);
  }

  /** @internal */
  protected override get paintedPose(): ModelPose | undefined {
    return (this.model.content.hidden ? this.nodeState : this.changedNodes)?.pose;
  }

  /** @internal */
  protected override showPaint(paint: PaintLayer | undefined): void {
    // Paint is laid out for all of a model's parts, since any may be shown again. A batch has only the shown ones.
    if (this.model.content.hidden) this.nodeState.markChanged(false);
    this.setAppearance({ ...this.appearance, paint });
  }

  /** @internal */
  override onAppearanceChange(appearance: Appearance): void {
    this.#nodes?.restyle(appearance);
    if (this.changedNodes) return;
    let member = appearance.materials === this.materials ? this.#entry?.member : undefined;
    // A former material stands in until the new shaders are ready, and must not show a new family's finish.
    if (!this.#published) member ??= familyMemberOf(appearance.materials);
    this.#joinBatch(this.link as ComponentLink, appearance, member);
  }

  /** The appearance that the renderer last got for this mesh. */
  get #published(): Appearance | undefined {
    const binding = this.#entry?.batch.binding;
    // A family's batch has neutral materials, and not the mesh's own.
    return binding?.isPublished ? this.appearance : binding?.published;
  }

  /** Goes to the batch of an appearance, or with `member` to that of its family. If it throws, nothing has changed. */
  #joinBatch(link: ComponentLink, appearance: Appearance, member: FamilyMember | undefined): void {
    const left = this.#entry;
    this.#entry = useMeshBatch(link, appearance, member, this.#published).add(this, member);
    if (member !== left?.member) {
      left?.member?.stopFollowing?.();
      if (member) followMaterial(member, appearance.materials[0], (stays) => this.#onMaterialChange(stays));
    }
    if (!left) return;
    left.batch.remove(left);
    link.release(left.batch);
  }

  #leaveBatch(): void {
    const left = this.#entry;
    if (!left) return;
    this.#entry = undefined;
    left.member?.stopFollowing?.();
    left.batch.remove(left);
    this.link?.release(left.batch);
  }

  #onMaterialChange(staysInFamily: boolean): void {
    if (staysInFamily) this.#entry?.batch.refresh(this.#entry);
    else if (!this.changedNodes) this.#joinBatch(this.link as ComponentLink, this.appearance, undefined);
  }
}
