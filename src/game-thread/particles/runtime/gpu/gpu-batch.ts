import { EMITTER_FRAME } from '../../../../shared/particles/emitter-batch.js';
import type { GpuBatchDescription } from '../../../../shared/particles/gpu/effect.js';
import { GPU_MESHES_PROXY, GPU_QUADS_PROXY } from '../../../../shared/particles/gpu/proxy-names.js';
import { MESH_PARTICLES_PROXY } from '../../../../shared/particles/mesh-particles.js';
import { Component } from '../../../core/component.js';
import type { ComponentLink } from '../../../core/component-link.js';
import type { SnapshotChannel } from '../../../core/handoff/snapshot-channel.js';

interface Framed {
  writeFrame(values: Float64Array, offset: number): void;
}

/** What one renderer draws for all members of an effect. The records stay on the GPU, so it sends only their frames. */
export class GpuBatch extends Component {
  readonly proxy: string;
  private description!: GpuBatchDescription;
  private frames!: SnapshotChannel;
  /** By the members' indices. */
  private readonly shown: (Framed | undefined)[] = [];

  constructor(
    private readonly drawn: { proxy: string; describe(link: ComponentLink): unknown },
    /** Takes the effect for this batch. */
    private readonly locate: (link: ComponentLink) => Omit<GpuBatchDescription, 'proxy' | 'drawn'>,
  ) {
    super();
    this.proxy = drawn.proxy === MESH_PARTICLES_PROXY ? GPU_MESHES_PROXY : GPU_QUADS_PROXY;
  }

  override onAdd(link: ComponentLink): void {
    this.description = { ...this.locate(link), proxy: this.drawn.proxy, drawn: this.drawn.describe(link) };
    this.frames = link.openChannel('a batch of particles');
  }

  override describe(): GpuBatchDescription {
    return this.description;
  }

  override publish({ heap }: ComponentLink): void {
    const { shown } = this;
    while (shown.length > 0 && !shown.at(-1)) shown.pop();
    const bytes = shown.length * EMITTER_FRAME.stride * 8;
    const first = this.frames.begin(bytes) / 8;
    for (let index = 0; index < shown.length; index++) {
      const entry = first + index * EMITTER_FRAME.stride;
      heap.f64[entry + EMITTER_FRAME.shown] = shown[index] ? 1 : 0;
      shown[index]?.writeFrame(heap.f64, entry + EMITTER_FRAME.motion);
    }
    this.frames.commit(bytes);
  }

  /** The renderer instance of the member at `index`. */
  join(emitter: Framed, index: number, onLeave: () => void) {
    const show = (framed: Framed | undefined) => {
      if (this.shown[index] !== framed) this.markChanged();
      this.shown[index] = framed;
    };
    return {
      beginRecords: () => 0,
      endRecords: () => show(emitter),
      frameChanged: () => this.markChanged(),
      complete: () => show(undefined),
      dispose: () => {
        show(undefined);
        onLeave();
      },
    };
  }
}
