import { type CopyFactory, type CopyFactoryOptions, createCopyFactory } from './copy-factory.js';
import { type PartGroups, RIGID_GLSL } from './part-groups.js';

/**
 * The two vertex factories of a source whose models are at rest. A model keeps to one of them at every LOD, so nothing
 * that happens to its copies links a program.
 */
export class RigidFactories {
  /** Has each part's matrix as a uniform. */
  private readonly plain: CopyFactory;
  /** Fetches it, for a model that repeats a primitive at several nodes or lies far from its own origin. */
  private readonly general: CopyFactory;

  constructor(options: Omit<CopyFactoryOptions, 'pose'>) {
    this.plain = createCopyFactory(options);
    this.general = createCopyFactory({ ...options, pose: RIGID_GLSL });
  }

  forModel({ groups, model }: PartGroups): CopyFactory {
    const isFar = model.farOrigin !== undefined && !this.plain.centred;
    return isFar || groups.some(({ partCount }) => partCount > 1) ? this.general : this.plain;
  }

  /** Those that draw today what a recorded factory with these words drew. Before `posePart`, one drew every model. */
  successorsOf(words: Set<string>): CopyFactory[] {
    if (!words.has('posePart')) return [this.plain, this.general];
    return [words.has('placements') ? this.general : this.plain];
  }
}
