import { type Camera, type Frustum, type IUniform, type Mesh, Sphere, type Texture } from 'three';
import type { Pass } from '../../shared/materials/shader-map.js';
import { repeatDraw } from '../backend/repeat-draw.js';
import { bindMaterial, type MaterialBinding } from '../materials/index.js';
import type { CopyRenderer } from './copy-renderer.js';
import { listIndex } from './copy-selector.js';
import { BOTH_WINDINGS, MIRRORED } from './copy-source.js';
import { LodCursor } from './lod-cursor.js';
import { type DrawGroup, OBJECT_TYPES } from './poser.js';

/** Instances that blend are split by depth into this many draws at most, which three orders among all else that blends. */
const MAX_SLICES = 16;

/**
 * Written before each draw. All draws share them, since many draws cost little more than the memory that they touch.
 * three sends a vector's fields with a cheaper call than an array's.
 */
const perDraw = {
  placementCount: { value: 0 },
  winding: { value: 1 },
  keptWinding: { value: 0 },
  skippedInstances: { value: 0 },
  lodError: { value: 0 },
  runs: { value: null as Texture | null },
  firstRuns: { value: { x: 0, y: 0, z: 0, w: 0 } },
  firstCopies: { value: { x: 0, y: 0, z: 0, w: 0 } },
};

interface Slice {
  object: Mesh & { boundingSphere: Sphere };
  binding: MaterialBinding;
}

/** The draw calls for one group of parts and one pair of windings: a single one, unless the material blends. */
export class PartDraws {
  private readonly slices: Slice[] = [];
  private readonly listIndex: number;
  private readonly lods: LodCursor;
  private readonly winding: number;
  private readonly uniforms: Record<string, IUniform>;
  private keptWinding = 0;
  private sliceCount = 1;

  constructor(
    private readonly owner: CopyRenderer,
    readonly group: DrawGroup,
    copyWinding: number,
    private readonly poseWinding: number,
  ) {
    const { context, style, options } = owner;
    this.listIndex = listIndex(group.lod, copyWinding === MIRRORED);
    this.lods = new LodCursor(group, copyWinding === MIRRORED);
    this.winding = copyWinding === poseWinding ? 1 : -1;
    this.uniforms = {
      ...owner.uniforms,
      ...options.poser.uniformsOf(group),
      ...options.groupUniforms?.(context, style, group),
      ...perDraw,
    };
    this.addSlice();
  }

  /** Whether it waits for no shader or texture. */
  get ready(): boolean {
    return this.slices[0].binding.ready;
  }

  /** Follows a change of the owner's style. */
  restyle(): void {
    const { context, style, options } = this.owner;
    Object.assign(this.uniforms, options.groupUniforms?.(context, style, this.group));
    for (const slice of this.slices) this.applyStyle(slice);
  }

  /** Follows a change of the poses, or of what the main camera sees. */
  arrange(): void {
    const { owner, group, slices, poseWinding } = this;
    const windings = owner.options.poser.windingsOf(group);
    const keptWinding = poseWinding === MIRRORED ? -1 : 1;
    this.keptWinding = windings === BOTH_WINDINGS ? keptWinding : 0;
    const list = owner.main.lists[this.listIndex];
    const sortedCount = owner.style.blends[group.material] ? list.count * group.partCount : 0;
    this.sliceCount = Math.min(Math.max(sortedCount, 1), MAX_SLICES);
    while (slices.length < this.sliceCount) this.addSlice();
    for (let index = 0; index < slices.length; index++) {
      const { object } = slices[index];
      object.visible = index < this.sliceCount && (windings & poseWinding) !== 0;
      if (!object.visible || sortedCount === 0) continue;
      const instance = this.sliceStart(index, sortedCount);
      const copy = list.sortedCopy(Math.floor(instance / group.partCount));
      owner.findMiddle(group, instance % group.partCount, copy, object.boundingSphere.center).x *= this.winding;
    }
  }

  dispose(): void {
    for (const { binding, object } of this.slices) {
      binding.dispose();
      object.removeFromParent();
    }
  }

  private addSlice(): void {
    const { owner, group, uniforms } = this;
    const { context, style } = owner;
    const index = this.slices.length;
    // three orders objects by their `boundingSphere`, and culls them by `intersectsFrustum`.
    const object = Object.assign(new (OBJECT_TYPES[group.mode] as typeof Mesh)(group.geometry), {
      boundingSphere: new Sphere(),
      intersectsFrustum: (frustum: Frustum) => owner.mayShow(this.lods, frustum),
      // A host's Raycaster would find one copy, at the anchor.
      raycast() {},
      matrixAutoUpdate: false,
    });
    object.scale.x = this.winding;
    object.updateMatrix();
    owner.anchor.add(object);
    const { former = style } = style;
    const first = context.find(former.materials[group.material]) ? former : style;
    const binding = bindMaterial(context, object, {
      material: first.materials[group.material],
      castShadow: first.castShadow && index === 0,
      factory: group.factory ?? owner.options.factory,
      uniforms,
    });
    binding.onBeforeDraw = (camera, pass) => {
      const count = this.selectInstances(index, camera, pass);
      group.geometry.instanceCount = pass === 'color' && binding.twoSidedBlend ? count * 2 : count;
    };
    if (this.lods.lodCount > 1) repeatDraw(object, this.lods.advance);
    this.slices.push({ object, binding });
    this.applyStyle(this.slices[index]);
  }

  private applyStyle(slice: Slice): void {
    const { materials, castShadow, receiveShadow } = this.owner.style;
    slice.binding.setMaterial(materials[this.group.material]);
    slice.binding.castShadow = castShadow && slice === this.slices[0];
    slice.object.receiveShadow = receiveShadow;
  }

  /** Points the uniforms at what a slice shows to `camera`, and counts it. To any but the main one, the first shows all. */
  private selectInstances(slice: number, camera: Camera, pass: Pass): number {
    const { owner, group } = this;
    const view = owner.viewFrom(camera, pass);
    const list = this.lods.select(view);
    const count = list.count * group.partCount;
    const isMain = view === owner.main;
    const start = isMain || slice === 0 ? this.sliceStart(slice, count) : count;
    const end = isMain ? this.sliceStart(slice + 1, count) : count;
    perDraw.placementCount.value = group.partCount;
    perDraw.winding.value = this.winding;
    perDraw.keptWinding.value = this.keptWinding;
    perDraw.skippedInstances.value = start;
    perDraw.lodError.value = (group.ranges && owner.options.poser.model.levels?.errors[this.lods.lod - 1]) ?? 0;
    perDraw.runs.value = view.all.texture.texture;
    copyFields(list.firstRuns, perDraw.firstRuns.value);
    copyFields(list.firstCopies, perDraw.firstCopies.value);
    if (end > start) owner.options.source.beforeDraw?.();
    return end - start;
  }

  private sliceStart(slice: number, count: number): number {
    return Math.floor((slice * count) / this.sliceCount);
  }
}

function copyFields(values: Int32Array, vector: Record<'x' | 'y' | 'z' | 'w', number>): void {
  vector.x = values[0];
  vector.y = values[1];
  vector.z = values[2];
  vector.w = values[3];
}
