import { withDefaults } from '../../shared/check.js';
import { type BatchStyle, keyOf } from '../appearance/batch-style.js';
import { STYLE_DEFAULTS, type StyleOptions } from '../appearance/styled-component.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import { type ColorLike, type Rgba, toRgba } from '../values/color.js';
import {
  type FamilyMember,
  familyMemberOf,
  followMaterial,
  NEUTRAL_FINISH,
  withNeutralFinish,
} from './material-family.js';
import { MeshBatch, type Seat } from './mesh-batch.js';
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
export class StaticMesh extends PaintableComponent {
  readonly proxy = undefined;
  #color: Rgba;
  #seat: Seat | undefined;
  #rayEntry: RayEntry | undefined;
  #member: FamilyMember | undefined;
  #stopFollowing: (() => void) | undefined;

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
    this.#seat?.batch.refresh(this.#seat);
  }

  override onAdd(link: ComponentLink): void {
    this.#moveTo(link, this.style);
    this.#rayEntry = MeshRaycaster.of(link).add(this);
  }

  override onRemove(): void {
    this.#seat?.batch.leave(this.#seat);
    this.#rayEntry?.raycaster.remove(this.#rayEntry);
    this.#seat = this.#rayEntry = undefined;
    this.#setMember(undefined, this.style);
  }

  /** @internal */
  override writeMotion(values: Float64Array, offset: number): void {
    super.writeMotion(values, offset);
  }

  protected override onMove(): void {
    this.#seat?.batch.move(this.#seat);
    this.#rayEntry?.raycaster.markMoved(this.#rayEntry);
  }

  protected override onShownChange(): void {
    this.#seat?.batch.refresh(this.#seat);
  }

  /** @internal */
  protected override restyle(style: BatchStyle): void {
    if (this.link) this.#moveTo(this.link, style);
  }

  #moveTo(link: ComponentLink, style: BatchStyle, leavesFamily = false): void {
    const left = this.#seat;
    const former = left?.batch.link?.created ? this.style : left?.batch.former;
    // The former material stands in until the new shaders are ready, and must not show the new one's finish.
    const kept = style.materials === this.materials ? this.#member : undefined;
    const member = leavesFamily ? undefined : (kept ?? (former ? undefined : familyMemberOf(style.materials)));
    const create = () => {
      if (!member) return new MeshBatch(style, former);
      const materials = withNeutralFinish(member, style.materials);
      return new MeshBatch({ ...style, materials }, former && { ...former, materials });
    };
    this.#seat = link.use(keyOf(style, member?.key), create).join(this, member ?? NEUTRAL_FINISH);
    this.#setMember(member, style);
    if (!left) return;
    left.batch.leave(left);
    link.release(left.batch);
  }

  #setMember(member: FamilyMember | undefined, { materials }: BatchStyle): void {
    if (member === this.#member) return;
    this.#stopFollowing?.();
    this.#member = member;
    this.#stopFollowing = member && followMaterial(member, materials[0], (stays) => this.#onMaterialChange(stays));
  }

  #onMaterialChange(staysInFamily: boolean): void {
    if (staysInFamily) this.#seat?.batch.refresh(this.#seat);
    else this.#moveTo(this.link as ComponentLink, this.style, true);
  }
}
