import type { HeapViews } from '../../../shared/heap-views.js';
import type { GpuEmitterDescription, GpuKernel } from '../../../shared/particles/gpu/effect.js';
import { LayeredTexture, LayerTarget } from '../../backend/layered-texture.js';
import type { RangePass } from '../../backend/range-pass.js';
import type { RangeProgram } from '../../backend/range-program.js';
import { RecordTexture } from '../../backend/record-texture.js';
import type { DepthProbe } from './depth-probe.js';
import { kernelGlsl } from './kernel-glsl.js';

export type KernelName = 'update' | 'spawn' | 'spawnFromEvents';

/** The slots of one emitter for all members of its effect, and the programs that step them. */
export class SlotPool {
  /** A step reads one side and writes the other. */
  readonly state: LayeredTexture[];
  readonly records: LayeredTexture;
  /** A GPU draws into only so many layers at once, so a kernel has a program for each group of them. */
  readonly programs: Partial<Record<KernelName, RangeProgram[]>> = {};
  /** By the side that is written, and by group. */
  private readonly targets: LayerTarget[][];
  private readonly tables: RecordTexture;

  constructor(
    private readonly pass: RangePass,
    readonly description: GpuEmitterDescription,
    heap: HeapViews,
    private readonly depth: DepthProbe | undefined,
  ) {
    const { renderer, drawLayers } = pass;
    const { stateLayers, recordLayers } = description;
    const layers = stateLayers + recordLayers;
    const firsts = Array.from({ length: Math.ceil(layers / drawLayers) }, (_, group) => group * drawLayers);
    const countFrom = (first: number) => Math.min(layers - first, drawLayers);
    this.state = [0, 1].map(() => new LayeredTexture(renderer, stateLayers));
    this.records = new LayeredTexture(renderer, recordLayers || 1);
    this.targets = this.state.map((state) =>
      firsts.map((first) => {
        const layerAt = (at: number) => (at < stateLayers ? [state, at] : [this.records, at - stateLayers]);
        const attached = Array.from({ length: countFrom(first) }, (_, index) => layerAt(first + index));
        return new LayerTarget(renderer, attached as [LayeredTexture, number][]);
      }),
    );
    for (const name of ['update', 'spawn', 'spawnFromEvents'] as const) {
      const kernel = description[name];
      if (kernel) this.programs[name] = firsts.map((at) => pass.acquire(kernelGlsl(kernel, layers, at, countFrom(at))));
    }
    this.tables = new RecordTexture(renderer, 'uvec4');
    this.tables.upload(heap, ...description.tables);
  }

  /** Makes room for so many members, and keeps their particles. */
  reserve(members: number): void {
    const slots = members * this.description.slots;
    const spare = members > 1 ? 0.5 : 0;
    for (const state of this.state) state.reserve(slots, spare, true);
    this.records.reserve(slots, spare, true);
  }

  /** Adds `count` slots of a member's ring, from `first`. */
  addRing(member: number, first: number, count: number, row: number): void {
    const { slots } = this.description;
    const beforeEnd = Math.min(count, slots - first);
    this.pass.addRange(member * slots + first, beforeEnd, row, 0);
    this.pass.addRange(member * slots, count - beforeEnd, row, beforeEnd);
  }

  /** Runs a kernel over the rectangles from `first` to `end`, whose members' particles are on `side`. */
  draw(name: KernelName, side: number, first: number, end: number, source = this.state[side]): void {
    const programs = this.programs[name] as RangeProgram[];
    for (let group = 0; group < programs.length; group++) {
      const program = programs[group];
      program.use();
      program.setWords('numbers', (this.description[name] as GpuKernel).numbers);
      program.setTexture('state', this.state[side].texture, true);
      program.setTexture('source', source.texture, true);
      program.setTexture('tables', this.tables.texture);
      this.depth?.setUniforms(program);
      this.pass.draw(program, this.targets[1 - side][group], first, end);
    }
  }

  dispose(): void {
    for (const program of Object.values(this.programs).flat()) this.pass.release(program);
    for (const owned of [...this.targets.flat(), ...this.state, this.records, this.tables]) owned.dispose();
  }
}
