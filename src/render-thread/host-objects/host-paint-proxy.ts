import { TwinloopError } from '../../shared/errors.js';
import { PAINTED_VERTEX } from '../../shared/host-objects/records.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import type { SurfaceSource } from './host-surface.js';
import { PaintedMesh } from './painted-mesh.js';

/** Shows a game's paint on a host's meshes, and leaves them as it found them. */
export class HostPaintProxy implements RenderProxy {
  private readonly meshes: PaintedMesh[];

  constructor(
    private readonly context: ProxyContext,
    name: string,
    sources: readonly SurfaceSource[],
    private readonly shown: Set<HostPaintProxy> | undefined,
  ) {
    const plain = sources.filter(({ mesh }) => !('isInstancedMesh' in mesh));
    if (plain.length < sources.length) {
      const cause = `the host's object "${name}" holds an InstancedMesh, whose copies share their vertices`;
      context.report(new TwinloopError('INVALID_STATE', `${cause}. Paint shows only on its other meshes.`));
    }
    this.meshes = plain.map((source) => new PaintedMesh(source));
    shown?.add(this);
  }

  command(_opcode: number, pointer: number, bytes: number): void {
    const { u32, f32 } = this.context.heap;
    let painted: PaintedMesh | undefined;
    for (let record = pointer / 4; record < (pointer + bytes) / 4; record += PAINTED_VERTEX.stride) {
      const vertex = u32[record + PAINTED_VERTEX.vertex];
      if (!painted?.holds(vertex)) painted = this.meshOf(vertex);
      painted?.paint(vertex, f32, record + PAINTED_VERTEX.color);
    }
  }

  update(): boolean {
    for (const painted of this.meshes) painted.flush();
    return false;
  }

  prepare(): void {
    for (const painted of this.meshes) painted.applyStandIns();
  }

  /** Also called when the host unregisters the object. Later paint is then passed over. */
  dispose(): void {
    this.shown?.delete(this);
    for (const painted of this.meshes.splice(0)) painted.dispose();
  }

  private meshOf(vertex: number): PaintedMesh | undefined {
    const { meshes } = this;
    let low = 0;
    for (let high = meshes.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (meshes[middle].source.first <= vertex) low = middle;
      else high = middle;
    }
    return meshes[low]?.holds(vertex) ? meshes[low] : undefined;
  }
}
