import { Matrix4 } from 'three';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { addRayTarget, type RayTarget } from '../raycast/ray-targets.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { SphereTree } from '../raycast/sphere-tree.js';
import type { StaticMesh } from './static-mesh.js';

/** A mesh's place among those that rays can hit. */
export interface RayEntry {
  readonly raycaster: MeshRaycaster;
  readonly mesh: StaticMesh;
  slot: number;
  /** Whether its sphere is to be measured again. */
  isStale: boolean;
}

const matrix = new Matrix4();
const modelSphere = new Float64Array(SPHERE.stride);
const sphere = new Float64Array(SPHERE.stride);

/** The target of rays for all the static meshes of a world, whatever their batches. They are measured for a ray. */
export class MeshRaycaster extends Component implements RayTarget {
  readonly proxy = undefined;
  private readonly entries: RayEntry[] = [];
  /** None until a ray is cast, nor once most of the meshes have gone since the last. */
  private tree: SphereTree | undefined;
  private readonly stale: RayEntry[] = [];

  override onAdd(link: ComponentLink): void {
    addRayTarget(link, this);
  }

  add(mesh: StaticMesh): RayEntry {
    const entry = { raycaster: this, mesh, slot: this.entries.length, isStale: false };
    this.entries.push(entry);
    this.markMoved(entry);
    return entry;
  }

  remove(entry: RayEntry): void {
    const { entries } = this;
    const last = entries.pop() as RayEntry;
    if (last !== entry) entries[entry.slot] = last;
    last.slot = entry.slot;
    this.markMoved(last);
    if (this.stale.length > entries.length * 2) this.forgetTree();
  }

  markMoved(entry: RayEntry): void {
    if (!this.tree || entry.isStale) return;
    entry.isStale = true;
    this.stale.push(entry);
  }

  raycast(query: RayQuery): void {
    const { entries } = this;
    const stale = this.tree ? this.stale : entries;
    this.tree ??= new SphereTree();
    this.tree.resize(entries.length);
    for (const entry of stale) if (entries[entry.slot] === entry) this.measure(entry, this.tree);
    this.stale.length = 0;
    this.tree.raycast(query, query.ray, (slot) => {
      // A filter may have removed meshes.
      const mesh = entries[slot]?.mesh;
      if (!mesh?.shown || !query.accepts(mesh)) return;
      const { model, materials } = mesh;
      raycastModel(query, { model, materials, matrix: mesh.getWorldMatrix(matrix), component: mesh });
    });
  }

  private measure(entry: RayEntry, tree: SphereTree): void {
    const { model, worldPose } = entry.mesh;
    entry.isStale = false;
    model.sphere.center.toArray(modelSphere);
    modelSphere[SPHERE.radius] = model.sphere.radius;
    placeSphere(modelSphere, worldPose, sphere);
    tree.set(entry.slot, sphere[SPHERE.x], sphere[SPHERE.y], sphere[SPHERE.z], sphere[SPHERE.radius]);
  }

  private forgetTree(): void {
    this.tree = undefined;
    this.stale.length = 0;
  }
}
