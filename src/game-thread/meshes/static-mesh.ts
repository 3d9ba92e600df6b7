import { withDefaults } from '../../shared/check.js';
import {
  type Appearance,
  createAppearance,
  type HasAppearance,
  STYLE_DEFAULTS,
  type StyleOptions,
  withMaterial,
  withMaterialIn,
  withShadow,
} from '../appearance/appearance.js';
import { takeSeed } from '../appearance/seeds.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from '../materials/index.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import { type ColorLike, type Rgba, toRgba } from '../values/color.js';
import { type FamilyMember, familyMemberOf, followMaterial } from './material-family.js';
import { type BatchEntry, useMeshBatch } from './mesh-batch.js';
import { MeshRaycaster, type RayEntry } from './mesh-raycast.js';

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
export class StaticMesh extends PaintableComponent implements HasAppearance {
  readonly proxy = undefined;
  /** @internal It is taken in its first world, and kept for life. */
  seed = -1;
  #appearance: Appearance;
  #color: Rgba;
  #entry: BatchEntry | undefined;
  #rayEntry: RayEntry | undefined;

  constructor(model: Model, options: StaticMeshOptions = {}) {
    super();
    const settings = withDefaults('StaticMesh', options, STATIC_MESH_DEFAULTS, ['material']);
    this.#appearance = createAppearance(model, settings, 'mesh');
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
  }

  get model(): Model {
    return this.#appearance.model;
  }

  get materials(): readonly Material[] {
    return this.#appearance.materials;
  }

  get material(): Material {
    return this.materials[0];
  }

  set material(material: Material | undefined) {
    this.#setAppearance(withMaterial(this.#appearance, material, 'mesh'));
  }

  get castShadow(): boolean {
    return this.#appearance.castShadow;
  }

  set castShadow(castShadow: boolean) {
    this.#setAppearance(withShadow(this.#appearance, 'castShadow', castShadow));
  }

  get receiveShadow(): boolean {
    return this.#appearance.receiveShadow;
  }

  set receiveShadow(receiveShadow: boolean) {
    this.#setAppearance(withShadow(this.#appearance, 'receiveShadow', receiveShadow));
  }

  setMaterial(slot: number | string, material: Material | undefined): this {
    this.#setAppearance(withMaterialIn(this.#appearance, slot, material, 'mesh'));
    return this;
  }

  override onAdd(link: ComponentLink): void {
    this.#joinBatch(link, this.#appearance, familyMemberOf(this.materials));
    this.#rayEntry = MeshRaycaster.of(link).add(this);
    if (this.seed < 0) this.seed = takeSeed(link.world);
  }

  override onRemove(): void {
    this.#entry?.member?.stopFollowing?.();
    this.#entry?.batch.remove(this.#entry);
    this.#rayEntry?.raycaster.remove(this.#rayEntry);
    this.#entry = this.#rayEntry = undefined;
  }

  /** @internal */
  override writeMotion(values: Float64Array, offset: number): void {
    super.writeMotion(values, offset);
  }

  protected override onMove(): void {
    this.#entry?.batch.move(this.#entry);
    this.#rayEntry?.raycaster.markMoved(this.#rayEntry);
  }

  protected override onShownChange(): void {
    this.#entry?.batch.refresh(this.#entry);
  }

  /** @internal */
  protected override showPaint(paint: PaintLayer | undefined): void {
    this.#setAppearance({ ...this.#appearance, paint });
  }

  /** The appearance that the renderer last got for this mesh. */
  get #published(): Appearance | undefined {
    const binding = this.#entry?.batch.binding;
    // A family's batch has neutral materials, and not the mesh's own.
    return binding?.isPublished ? this.#appearance : binding?.published;
  }

  #setAppearance(appearance: Appearance): void {
    if (appearance === this.#appearance) return;
    if (this.link) {
      let member = appearance.materials === this.materials ? this.#entry?.member : undefined;
      // A former material stands in until the new shaders are ready, and must not show a new family's finish.
      if (!this.#published) member ??= familyMemberOf(appearance.materials);
      this.#joinBatch(this.link, appearance, member);
    }
    this.#appearance = appearance;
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

  #onMaterialChange(staysInFamily: boolean): void {
    if (staysInFamily) this.#entry?.batch.refresh(this.#entry);
    else this.#joinBatch(this.link as ComponentLink, this.#appearance, undefined);
  }
}
