import { type Camera, type Frustum, type IUniform, type Mesh, type Object3D, Sphere } from 'three';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import type { ProxyContext } from '../core/proxy.js';
import { bindMaterial, type MaterialBinding, type VertexFactory } from '../materials/index.js';
import type { PaintUniforms } from '../paint/paint-uniforms.js';
import type { BatchView } from './batch-view.js';
import type { CopySource } from './copy-page.js';
import { listIndex } from './copy-selection.js';
import { OBJECT_TYPES, type PartGroup } from './part-groups.js';

/** Copies that blend are split by depth into this many draws at most, which three orders among all else that blends. */
const MAX_SLICES = 16;

/** What the draws of one batch share. */
export interface DrawOwner {
  readonly context: ProxyContext;
  readonly description: BatchDescription;
  readonly source: CopySource;
  readonly factory: VertexFactory;
  readonly uniforms: Record<string, IUniform>;
  readonly anchor: Object3D;
  /** Round all copies, in world space. */
  readonly worldBounds: Sphere;
  readonly main: BatchView;
  viewFrom(camera: Camera): BatchView;
}

interface Slice {
  object: Mesh & { boundingSphere: Sphere };
  binding: MaterialBinding;
}

const pose = new Float64Array(POSE.stride);
const middle = new Float64Array(SPHERE.stride);

/** The draw calls for one group of parts and one winding of copies: a single one, unless the material blends. */
export class PartDraws {
  private readonly slices: Slice[] = [];
  private readonly listIndex: number;
  private readonly winding: number;
  private readonly uniforms;
  private sliceCount = 1;

  constructor(
    private readonly owner: DrawOwner,
    private readonly group: PartGroup,
    mirrored: boolean,
    paint: PaintUniforms,
  ) {
    this.listIndex = listIndex(group.lod, mirrored);
    this.winding = mirrored === group.mirrored ? 1 : -1;
    const { firstRuns, firstCopies } = owner.main.lists[this.listIndex];
    this.uniforms = {
      ...owner.uniforms,
      ...paint,
      firstPlacement: { value: group.firstPlacement },
      placementCount: { value: group.matrices.length },
      winding: { value: this.winding },
      skippedCopies: { value: 0 },
      runs: { value: owner.main.texture },
      firstRuns: { value: firstRuns },
      firstCopies: { value: firstCopies },
    };
    this.addSlice();
  }

  /** Follows a change of what the main camera sees. */
  arrange(): void {
    const { owner, group, slices } = this;
    if (!owner.description.blends[group.material]) return;
    const list = owner.main.lists[this.listIndex];
    this.sliceCount = Math.min(Math.max(list.count, 1), MAX_SLICES);
    while (slices.length < this.sliceCount) this.addSlice();
    for (let index = 0; index < slices.length; index++) {
      const { object } = slices[index];
      object.visible = index < this.sliceCount;
      if (!object.visible || list.count === 0) continue;
      owner.source.readPose(list.sortedCopy(this.sliceStart(index, list.count)), pose);
      placeSphere(group.middle, pose, middle);
      object.boundingSphere.center.fromArray(middle).sub(owner.anchor.position).x *= this.winding;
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
    const { context, description, factory } = owner;
    const index = this.slices.length;
    // three orders objects by their `boundingSphere`, and culls them by `intersectsFrustum`.
    const object = Object.assign(new (OBJECT_TYPES[group.mode] as typeof Mesh)(group.geometry), {
      boundingSphere: new Sphere(),
      intersectsFrustum: (frustum: Frustum) => frustum.intersectsSphere(owner.worldBounds),
      // A host's Raycaster would find one copy, at the anchor.
      raycast() {},
      matrixAutoUpdate: false,
      receiveShadow: description.receiveShadow,
    });
    object.scale.x = this.winding;
    object.updateMatrix();
    owner.anchor.add(object);
    const { former = description } = description;
    const first = context.find(former.materials[group.material]) ? former : description;
    const binding = bindMaterial(context, object, {
      material: first.materials[group.material],
      castShadow: first.castShadow && index === 0,
      factory,
      uniforms,
    });
    binding.setMaterial(description.materials[group.material]);
    binding.castShadow = description.castShadow && index === 0;
    binding.onBeforeDraw = (camera) => this.aim(index, camera);
    this.slices.push({ object, binding });
  }

  /** Points the uniforms at what a slice shows to `camera`. To any but the main camera, the first shows everything. */
  private aim(slice: number, camera: Camera): void {
    const { owner, uniforms, group } = this;
    const view = owner.viewFrom(camera);
    const { count, firstRuns, firstCopies } = view.lists[this.listIndex];
    const isMain = view === owner.main;
    const start = isMain || slice === 0 ? this.sliceStart(slice, count) : count;
    const end = isMain ? this.sliceStart(slice + 1, count) : count;
    uniforms.runs.value = view.texture;
    uniforms.firstRuns.value = firstRuns;
    uniforms.firstCopies.value = firstCopies;
    uniforms.skippedCopies.value = start;
    group.geometry.instanceCount = (end - start) * group.matrices.length;
  }

  private sliceStart(slice: number, count: number): number {
    return Math.floor((slice * count) / this.sliceCount);
  }
}
