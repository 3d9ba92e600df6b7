import type { BufferGeometry } from 'three';

/**
 * Lets a model's geometries share attributes. three deletes a buffer with the first drawn geometry that is disposed, and
 * has no other way to delete one. So each shows three only its own buffers as it goes, and the last the shared ones too.
 */
export class SharedBuffers {
  private readonly drawn = new Set<BufferGeometry>();
  private readonly shared = new Set<unknown>();

  /** Marks what `geometry` has now as shared. What is added later is its own. */
  share(geometry: BufferGeometry): void {
    const { drawn, shared } = this;
    const { addEventListener, dispose } = geometry;
    for (const attribute of attributesOf(geometry)) shared.add(attribute);

    // A renderer starts to listen when it first uploads a geometry.
    geometry.addEventListener = (type, listener) => {
      drawn.add(geometry);
      addEventListener.call(geometry, type, listener as never);
    };

    geometry.dispose = () => {
      if (!drawn.delete(geometry)) return;
      const { index, attributes } = geometry;
      const own = attributesOf(geometry).filter((attribute) => !shared.has(attribute));
      Object.assign(geometry, { index: null, attributes: { ...(drawn.size > 0 ? own : [...own, ...shared]) } });
      dispose.call(geometry);
      Object.assign(geometry, { index, attributes });
    };
  }

  dispose(): void {
    for (const geometry of this.drawn) geometry.dispose();
  }
}

const attributesOf = ({ index, attributes }: BufferGeometry) => [index, ...Object.values(attributes)].filter(Boolean);
