import { BufferAttribute, BufferGeometry, DynamicDrawUsage, Material, type Mesh } from 'three';
import type { SurfaceSource } from './host-surface.js';

/** What each stand-in stands in for: a geometry, a material or a list of materials. */
const originals = /* @__PURE__ */ new WeakMap<object, object>();
/** A mesh that was loaded more than once, or by several apps, shows the last of its coats. */
const coatsByMesh = /* @__PURE__ */ new WeakMap<Mesh, Coat[]>();

export function originalOf<Part extends object>(part: Part): Part {
  return (originals.get(part) as Part | undefined) ?? part;
}

/** One mesh's own colours. Others may share its geometry and materials, so it gets stand-ins that share all the rest. */
export class Coat {
  private readonly colors: BufferAttribute;
  private readonly original: BufferGeometry;
  private readonly geometry: BufferGeometry;
  private readonly materials = new Map<Material, Material>();
  private readonly siblings: Coat[];
  private least = Infinity;
  private greatest = -1;

  constructor(readonly source: SurfaceSource) {
    const { mesh, count } = source;
    const geometry = originalOf(mesh.geometry);
    this.original = geometry;
    this.colors = new BufferAttribute(new Float32Array(count * 4), 4).setUsage(DynamicDrawUsage);
    this.geometry = shareAll(geometry, new BufferGeometry());
    this.geometry.attributes = { ...geometry.attributes, color: this.colors };
    originals.set(this.geometry, geometry);
    this.siblings = coatsByMesh.get(mesh) ?? [];
    coatsByMesh.set(mesh, this.siblings);
    this.siblings.push(this);
    this.wear();
  }

  holds(vertex: number): boolean {
    return vertex >= this.source.first && vertex < this.source.first + this.source.count;
  }

  paint(vertex: number, values: Float32Array, at: number): void {
    const index = vertex - this.source.first;
    const { array } = this.colors;
    for (let channel = 0; channel < 4; channel++) array[index * 4 + channel] = values[at + channel];
    this.least = Math.min(this.least, index);
    this.greatest = Math.max(this.greatest, index);
  }

  flush(): void {
    if (this.greatest < 0) return;
    const { colors } = this;
    // A mesh out of view uploads nothing, so its range is widened, where a list of them would grow.
    const [waiting] = colors.updateRanges;
    const start = Math.min(this.least * 4, waiting?.start ?? Infinity);
    const end = Math.max(this.greatest * 4 + 4, waiting ? waiting.start + waiting.count : 0);
    colors.clearUpdateRanges();
    colors.addUpdateRange(start, end - start);
    colors.needsUpdate = true;
    this.least = Infinity;
    this.greatest = -1;
  }

  /** Called each frame, because the host may give the mesh another material or geometry at any time. */
  wear(): void {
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
    siblings.at(-1)?.wear();
    // Disposing frees every buffer that the geometry still names.
    Object.assign(geometry, { index: null, attributes: { color: this.colors }, morphAttributes: {} }).dispose();
    // The host may have kept a stand-in to put back later, so each now looks like its original.
    shareAll(this.original, geometry);
    for (const material of this.materials.values()) {
      material.dispose();
      Reflect.deleteProperty(material, 'vertexColors');
    }
  }

  private readonly standInFor = (worn: Material): Material => {
    const material = originalOf(worn);
    if (!material || material.vertexColors) return material;
    if (!this.materials.has(material)) this.materials.set(material, withVertexColors(material));
    return this.materials.get(material) as Material;
  };
}

function shareAll(geometry: BufferGeometry, standIn: BufferGeometry): BufferGeometry {
  const { id, uuid, _listeners, ...shared } = geometry as BufferGeometry & { _listeners?: unknown };
  return Object.assign(standIn, shared);
}

/** A list is replaced and not changed, since other meshes may share it. */
function swapMaterials(mesh: Mesh, swap: (material: Material) => Material): void {
  const { material: worn } = mesh;
  if (!Array.isArray(worn)) {
    mesh.material = swap(worn);
    return;
  }
  let index = 0;
  while (index < worn.length && swap(worn[index]) === worn[index]) index++;
  if (index === worn.length) return;
  const [swapped, own] = [worn.map(swap), originalOf(worn)];
  originals.set(swapped, own);
  mesh.material = own.length === swapped.length && own.every((one, at) => one === swapped[at]) ? own : swapped;
}

/** Reads and writes go through to `material`, so the host may change either. */
function withVertexColors(material: Material): Material {
  const own = (value: unknown) => ({ value, writable: true, configurable: true });
  const { id, uuid } = new Material() as Material & { id: number };
  const through = new Proxy(material, { set: (_, key, value) => Reflect.set(material, key, value) });
  const standIn = Object.create(through, {
    id: own(id),
    uuid: own(uuid),
    vertexColors: own(true),
    _listeners: own(undefined),
  });
  originals.set(standIn, material);
  return standIn;
}
