import type { Matrix4 } from 'three';
import type { ComponentLink } from '../../core/component-link.js';
import { configure, type Editable, type Schema, type Settings } from '../../values/schema.js';
import type { Attribute } from '../effect/attributes.js';
import type { RendererKernel } from '../effect/emitter-modules.js';
import type { Space } from '../effect/module-context.js';
import type { Column } from '../effect/particle-columns.js';
import type { IntUniform } from '../effect/uniforms.js';
import { layOutReads } from '../plan/renderer-reads.js';
import type { ParticleSystem } from './particle-system.js';

/** A remark on a renderer's settings, for an editor to show. */
export interface Remark {
  level: 'error' | 'warning' | 'note';
  message: string;
}

/** @internal */
export function remarksThatApply(remarks: [applies: boolean, level: Remark['level'], message: string][]): Remark[] {
  return remarks.filter(([applies]) => applies).map(([, level, message]) => ({ level, message }));
}

/** What a renderer adds to its emitter's kernels, and how it makes its instance. */
export interface ParticleRendererDefinition extends RendererKernel {
  /** Names that the instance reads with `system.getParameter`, so that `setParameter` accepts them. */
  parameters?: readonly string[];
  remarks?(): Remark[];
  /** Called when a system is added to a world. */
  create(emitter: RenderedEmitter): ParticleRendererInstance;
}

/** One renderer of one running emitter. */
export interface ParticleRendererInstance {
  /** Before the kernels: a heap pointer with room for `capacity + 3` records. */
  beginRecords?(): number;
  /** After them, unless the emitter is hidden. */
  endRecords?(count: number): void;
  /** When every system has simulated, unless the emitter is hidden. The particles are final, and read-only. */
  postSystemTick?(dt: number): void;
  /** `writeFrame` has something new to write. */
  frameChanged?(): void;
  /** Draw nothing from now on: the emitter is complete, cleared or hidden. It may run again later. */
  complete?(): void;
  /** Give back what `create` took. */
  dispose?(): void;
}

/** What a renderer's instance sees of its emitter. */
export interface RenderedEmitter {
  readonly name: string;
  readonly capacity: number;
  readonly space: Space;
  readonly system: ParticleSystem;
  /** The system's. */
  readonly link: ComponentLink;
  readonly count: number;
  /** Every particle that the instance has not seen yet is at this index or later. */
  readonly firstNewborn: number;
  readonly recordWords: number;
  readonly reads: Readonly<Record<string, Column>>;
  readonly deaths: { readonly pointer: number; readonly count: number };
  /** The least and the greatest x, y and z in the emitter's frame, widened by the renderers' reach, and then that reach. */
  readonly bounds: Float64Array;
  /** An attribute that no module writes reads as its starting value. */
  column(attribute: Attribute): Column;
  /** Writes the `MOTION` record that takes the emitter's frame to the world. */
  writeFrame(values: Float64Array, offset: number): void;
  /** Writes the matrix that does so now. */
  getFrameMatrix(target: Matrix4): Matrix4;
  setUniform(uniform: IntUniform, bits: number): void;
  /** @internal Takes the place of `joinBatch` for an emitter whose records are on the GPU. */
  joinGpuBatch?(options: {
    proxy: string;
    index: IntUniform;
    describe(link: ComponentLink): unknown;
  }): ParticleRendererInstance;
}

/** A renderer's properties: its checked settings and bindings. One may serve any number of emitters. */
export interface ParticleRenderer extends ParticleRendererDefinition, Editable<ParticleRenderer> {
  readonly name: string;
  readonly stage: 'render';
}

/**
 * Makes a kind of particle renderer. The built-in ones are made the same way.
 *
 * @example
 * const counter = defineParticleRenderer('counter', () => ({ label: customProperty('', () => {}) }), ({ label }) => ({
 *   create: (emitter) => ({ postSystemTick: () => console.log(label, emitter.count) }),
 * }));
 */
export function defineParticleRenderer<Of extends Schema>(
  name: string,
  schema: () => Of,
  define: (settings: Settings<Of>) => ParticleRendererDefinition,
): (options?: Partial<Settings<Of>>) => ParticleRenderer {
  return defineRecordRenderer(name, schema, (settings) => {
    const definition = define(settings);
    return definition?.reads ? { ...definition, layOutReads } : definition;
  });
}

/** @internal The same for a renderer with no `reads`. */
export function defineRecordRenderer<Of extends Schema>(
  name: string,
  schema: () => Of,
  define: (settings: Settings<Of>) => ParticleRendererDefinition,
): (options?: Partial<Settings<Of>>) => ParticleRenderer {
  return (options = {}) =>
    configure(name, schema(), options, (settings) => ({
      ...define(settings),
      name,
      stage: 'render',
    })) as ParticleRenderer;
}
