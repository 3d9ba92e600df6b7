import type { Float, Int, Numeric } from '../../kernels/expression/values.js';
import type { Attribute } from './attributes.js';
import type { InitModule, SpawnModule, UpdateModule } from './module.js';
import type { ModuleContext, Space } from './module-context.js';
import type { Particle } from './particle.js';

/** What a renderer adds to its emitter's kernels. */
export interface RendererKernel {
  /** Get columns even if no module writes them. They travel with the particle, and are the renderer's to write. */
  attributes?: readonly Attribute[];
  /** Runs in the kernel after every module, and may assign those attributes. */
  update?(p: Particle, context: ModuleContext): void;
  /** Values to make readable in `emitter.reads`. */
  reads?(p: Particle, context: ModuleContext): Record<string, Numeric>;
  /** @internal Plans them. It comes with a renderer that may have some, so that other programs need not download it. */
  layOutReads?(plan: never, index: number): void;
  /** The words that the kernel writes for each live particle, from where `beginRecords` says. */
  record?(p: Particle, context: ModuleContext): readonly (Int | Float)[];
  /** The words to keep in `emitter.deaths` for each particle that dies. */
  deaths?(p: Particle, context: ModuleContext): readonly (Int | Float)[];
  /** How far from its position a particle is drawn, for the emitter's bounds. */
  reach?(p: Particle, context: ModuleContext): Float;
}

/** All of an emitter that its layout and kernels follow from. */
export interface EmitterModules {
  name: string;
  capacity: number;
  space: Space;
  spawn: readonly SpawnModule[];
  init: readonly InitModule[];
  update: readonly UpdateModule[];
  render: readonly (RendererKernel & { readonly name: string })[];
  attributes: readonly Attribute[];
}
