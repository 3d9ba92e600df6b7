import { BufferAttribute, BufferGeometry, DynamicDrawUsage, type Material, type Mesh } from 'three';
import { DirtyPages } from '../../shared/dirty-pages.js';
import { shareGeometry, withVertexColors } from '../backend/stand-ins.js';
import type { SurfaceSource } from './host-surface.js';

const PAGE_FLOATS = 1024;

/** What each stand-in stands in for: a geometry, a material or a list of materials. */
const originals = /* @__PURE__ */ new WeakMap<object, object>();
/** A mesh that was loaded more than once, or by several apps, shows the last one's paint. */
const paintsByMesh = /* @__PURE__ */ new WeakMap<Mesh, PaintedMesh[]>();

export function originalOf<Part extends object>(part: Part): Part {
  return (originals.get(part) as Part | undefined) ?? part;
}

/** One mesh's own colours. Others may share its geometry and materials, so it gets stand-ins that share all the rest. */
export class PaintedMesh {
  private readonly colors: BufferAttribute;
  private readonly original: BufferGeometry;
  private readonly geometry: BufferGeometry;
  private readonly materials = new Map<Material, Material>();
  private readonly siblings: PaintedMesh[];
  private readonly dirty = new DirtyPages();

  constructor(readonly source: SurfaceSource) {
    const { mesh, count } = source;
    const geometry = originalOf(mesh.geometry);
    this.original = geometry;
    this.colors = new BufferAttribute(new Float32Array(count * 4), 4).setUsage(DynamicDrawUsage);
    this.geometry = shareGeometry(geometry, new BufferGeometry());
    this.geometry.attributes = { ...geometry.attributes, color: this.colors };
    originals.set(this.geometry, geometry);
    this.siblings = paintsByMesh.get(mesh) ?? [];
    paintsByMesh.set(mesh, this.siblings);
    this.siblings.push(this);
    this.applyStandIns();
  }

  holds(vertex: number): boolean {
    return vertex >= this.source.first && vertex < this.source.first + this.source.count;
  }

  paint(vertex: number, values: Float32Array, at: number): void {
    const index = vertex - this.source.first;
    const { array } = this.colors;
    for (let channel = 0; channel < 4; channel++) array[index * 4 + channel] = values[at + channel];
    this.dirty.mark(Math.floor((index * 4) / PAGE_FLOATS));
  }

  flush(): void {
    const { colors, dirty } = this;
    if (dirty.count === 0) return;
    // A mesh out of view uploads nothing. Its ranges are merged with the new ones, so that their list does not grow.
    for (const { start, count } of colors.updateRanges) {
      for (let at = start; at < start + count; at += PAGE_FLOATS) dirty.mark(at / PAGE_FLOATS);
    }
    colors.clearUpdateRanges();
    dirty.takeRuns((first, end) => {
      const start = first * PAGE_FLOATS;
      colors.addUpdateRange(start, Math.min(end * PAGE_FLOATS, colors.array.length) - start);
    });
    colors.needsUpdate = true;
  }

  /** Called each frame, because the host may give the mesh another material or geometry at any time. */
  applyStandIns(): void {
    if (this.siblings.at(-1) !== this) return;
    const { mesh } = this.source;
    const fits = originalOf(mesh.geometry) === this.original;
    mesh.geometry = fits ? this.geometry : originalOf(mesh.geometry);
    swapMaterials(mesh, fits ? this.standInFor : originalOf);
  }

  dispose(): void {
    const { siblings, geometry, source } = this;
    siblings.splice(siblings.indexOf(this), 1);
    source.mesh.geometry = originalOf(source.mesh.geometry);
    swapMaterials(source.mesh, originalOf);
    siblings.at(-1)?.applyStandIns();
    // Disposing frees every buffer that the geometry still names.
    Object.assign(geometry, { index: null, attributes: { color: this.colors }, morphAttributes: {} }).dispose();
    // The host may have kept a stand-in to put back later, so each now looks like its original.
    shareGeometry(this.original, geometry);
    for (const material of this.materials.values()) {
      material.dispose();
      Reflect.deleteProperty(material, 'vertexColors');
    }
  }

  private readonly standInFor = (current: Material): Material => {
    const material = originalOf(current);
    if (!material || material.vertexColors) return material;
    const standIn = this.materials.get(material) ?? withVertexColors(material);
    this.materials.set(material, standIn);
    originals.set(standIn, material);
    return standIn;
  };
}

/** A list is replaced and not changed, since other meshes may share it. */
function swapMaterials(mesh: Mesh, swap: (material: Material) => Material): void {
  const { material: current } = mesh;
  if (!Array.isArray(current)) {
    mesh.material = swap(current);
    return;
  }
  let index = 0;
  while (index < current.length && swap(current[index]) === current[index]) index++;
  if (index === current.length) return;
  const swapped = current.map(swap);
  const own = originalOf(current);
  originals.set(swapped, own);
  mesh.material = own.length === swapped.length && own.every((one, at) => one === swapped[at]) ? own : swapped;
}
