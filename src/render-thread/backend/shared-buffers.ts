import type { BufferAttribute, BufferGeometry } from 'three';

/**
 * Lets geometries share attributes. three deletes a buffer with the first drawn geometry that is disposed, and has no
 * other way to delete one. So each geometry shows three, as it is disposed, only the buffers that no other draws from.
 */
export class SharedBuffers {
  private readonly drawn = new Set<BufferGeometry>();
  /** For each shared attribute, how many of the drawn geometries have it. */
  private readonly users = new Map<unknown, number>();

  /** Marks what `geometry` has now as shared. What is added later is its own. */
  share(geometry: BufferGeometry): void {
    const shared = [geometry.index, ...Object.values(geometry.attributes)] as BufferAttribute[];
    const { addEventListener, dispose } = geometry;
    const count = (change: number) => {
      for (const attribute of shared) this.users.set(attribute, (this.users.get(attribute) ?? 0) + change);
    };

    // A renderer starts to listen when it first uploads a geometry.
    geometry.addEventListener = (type, listener) => {
      if (!this.drawn.has(geometry)) count(1);
      this.drawn.add(geometry);
      addEventListener.call(geometry, type, listener as never);
    };

    geometry.dispose = () => {
      if (!this.drawn.delete(geometry)) return;
      count(-1);
      const { index, attributes } = geometry;
      const unused = [index, ...Object.values(attributes), ...shared].filter((one) => one && !this.users.get(one));
      Object.assign(geometry, { index: null, attributes: { ...unused } });
      dispose.call(geometry);
      Object.assign(geometry, { index, attributes });
    };
  }

  dispose(): void {
    for (const geometry of this.drawn) geometry.dispose();
  }
}
