// Geometries and materials that three takes for new ones, though they share all with the host's.
import { type BufferGeometry, Material } from 'three';

/** Gives `standIn` all that `geometry` has, but for its identity and its listeners. */
export function shareGeometry(geometry: BufferGeometry, standIn: BufferGeometry): BufferGeometry {
  const { id, uuid, _listeners, ...shared } = geometry as BufferGeometry & { _listeners?: unknown };
  return Object.assign(standIn, shared);
}

/** Reads and writes go through to `material`, so the host may change either. */
export function withVertexColors(material: Material): Material {
  const own = (value: unknown) => ({ value, writable: true, configurable: true });
  const { id, uuid } = new Material() as Material & { id: number };
  const through = new Proxy(material, { set: (_, key, value) => Reflect.set(material, key, value) });
  return Object.create(through, { id: own(id), uuid: own(uuid), vertexColors: own(true), _listeners: own(undefined) });
}
