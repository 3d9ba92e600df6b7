import { TwinloopError } from '../../shared/errors.js';
import { PAINTED_VERTEX } from '../../shared/host-objects/records.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import type { SurfaceSource } from './host-surface.js';
import { Coat } from './painted-mesh.js';

/** Shows a game's paint on a host's meshes, and leaves them as it found them. */
export class HostPaintProxy implements RenderProxy {
  private readonly coats: Coat[];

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
    this.coats = plain.map((source) => new Coat(source));
    shown?.add(this);
  }

  command(_opcode: number, pointer: number, bytes: number): void {
    const { u32, f32 } = this.context.heap;
    let coat: Coat | undefined;
    for (let record = pointer / 4; record < (pointer + bytes) / 4; record += PAINTED_VERTEX.stride) {
      const vertex = u32[record + PAINTED_VERTEX.vertex];
      if (!coat?.holds(vertex)) coat = this.coatOf(vertex);
      coat?.paint(vertex, f32, record + PAINTED_VERTEX.color);
    }
  }

  update(): boolean {
    for (const coat of this.coats) coat.flush();
    return false;
  }

  prepare(): void {
    for (const coat of this.coats) coat.wear();
  }

  /** Also called when the host unregisters the object. Later paint is then passed over. */
  dispose(): void {
    this.shown?.delete(this);
    for (const coat of this.coats.splice(0)) coat.dispose();
  }

  private coatOf(vertex: number): Coat | undefined {
    const { coats } = this;
    let low = 0;
    for (let high = coats.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (coats[middle].source.first <= vertex) low = middle;
      else high = middle;
    }
    return coats[low]?.holds(vertex) ? coats[low] : undefined;
  }
}
