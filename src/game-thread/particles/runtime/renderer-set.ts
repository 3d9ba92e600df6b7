import type { Matrix4 } from 'three';
import { TwinloopError } from '../../../shared/errors.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { Attribute } from '../effect/attributes.js';
import type { Space } from '../effect/module-context.js';
import type { Column } from '../effect/particle-columns.js';
import type { IntUniform } from '../effect/uniforms.js';
import type { ParticleSystem } from './particle-system.js';
import type { ParticleRendererInstance, RenderedEmitter } from './renderer.js';
import type { RunningEmitter } from './running-emitter.js';

/** The renderer instances of one running emitter, and the order of their hooks. */
export class RendererSet {
  /** Whether the emitter simulates without being drawn. */
  hidden = false;
  private readonly instances: ParticleRendererInstance[] = [];
  /** Whether the instances have seen the particles as the last step left them. */
  private upToDate = true;
  private drawing = false;

  constructor(private readonly emitter: RunningEmitter) {}

  create(adapt?: (view: RenderedEmitter, renderer: number) => void): void {
    for (const [index, renderer] of this.emitter.settings.render.entries()) {
      const view = new EmitterView(this.emitter, index);
      adapt?.(view, index);
      const instance = renderer.create(view);
      this.instances.push(instance);
      if (this.emitter.memory.plan.renderers[index].recordWords === 0 || instance.beginRecords) continue;
      throw new TwinloopError(
        'INVALID_ARGUMENT',
        `renderer "${renderer.name}" has a record, so it needs beginRecords().`,
      );
    }
  }

  beginRecords(): void {
    const { memory } = this.emitter;
    for (let index = 0; index < this.instances.length; index++) {
      const pointer = this.instances[index].beginRecords?.();
      if (pointer !== undefined) memory.ints[memory.plan.renderers[index].pointerWord] = pointer;
    }
  }

  endRecords(drawn: boolean): void {
    const { emitter } = this;
    if (!this.upToDate) emitter.firstNewborn = 0;
    this.upToDate = drawn && !this.hidden;
    if (!this.upToDate) return;
    this.drawing = true;
    for (const instance of this.instances) instance.endRecords?.(emitter.count);
  }

  postSystemTick(dt: number): void {
    if (this.drawing && this.upToDate) for (const instance of this.instances) instance.postSystemTick?.(dt);
  }

  frameChanged(): void {
    for (const instance of this.instances) instance.frameChanged?.();
  }

  setHidden(hidden: boolean): void {
    this.hidden = hidden;
    if (hidden) this.complete();
  }

  complete(): void {
    if (!this.drawing) return;
    this.drawing = this.upToDate = false;
    const { settings, memory, count } = this.emitter;
    for (const attribute of settings.render.flatMap((renderer) => renderer.attributes ?? [])) {
      memory.columns.reset(attribute, count);
    }
    for (const instance of this.instances) instance.complete?.();
  }

  dispose(): void {
    callEach(this.instances.splice(0), (instance) => instance.dispose?.());
  }
}

/** Goes on past a throw, so that one hook cannot keep the others from giving back what they took. */
export function callEach<Item>(items: readonly Item[], action: (item: Item) => void): void {
  const thrown: unknown[] = [];
  for (const item of items) {
    try {
      action(item);
    } catch (error) {
      thrown.push(error);
    }
  }
  if (thrown.length > 0) throw thrown[0];
}

class EmitterView implements RenderedEmitter {
  readonly name: string;
  readonly capacity: number;
  readonly space: Space;
  readonly system: ParticleSystem;
  readonly link: ComponentLink;
  readonly recordWords: number;
  readonly reads: Record<string, Column>;
  readonly deaths: RenderedEmitter['deaths'];
  readonly bounds: Float64Array;

  constructor(
    private readonly emitter: RunningEmitter,
    renderer: number,
  ) {
    const { settings, memory } = emitter;
    const { recordWords, reads } = memory.plan.renderers[renderer];
    this.name = settings.name;
    this.capacity = settings.capacity;
    this.space = settings.space;
    this.system = emitter.system;
    this.link = emitter.link;
    this.recordWords = recordWords;
    this.reads = Object.fromEntries(Object.entries(reads).map(([name, read]) => [name, memory.read(read)]));
    this.deaths = memory.deaths[renderer] ?? { pointer: 0, count: 0 };
    this.bounds = emitter.bounds;
  }

  get count(): number {
    return this.emitter.count;
  }

  get firstNewborn(): number {
    return this.emitter.firstNewborn;
  }

  column(attribute: Attribute): Column {
    return this.emitter.memory.column(attribute);
  }

  writeFrame(values: Float64Array, offset: number): void {
    this.system.writeFrame(this.space, values, offset);
  }

  getFrameMatrix(target: Matrix4): Matrix4 {
    return this.system.getFrameMatrix(this.space, target);
  }

  setUniform(uniform: IntUniform, bits: number): void {
    const { memory } = this.emitter;
    const word = memory.plan.block.uniforms.get(uniform);
    if (word !== undefined) memory.ints[word] = bits;
  }
}
