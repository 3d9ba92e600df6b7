import {
  checkBoolean,
  checkNumber,
  checkText,
  FRACTION,
  invalid,
  NOT_NEGATIVE,
  show,
  withDefaults,
} from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import type { BlendOwner } from './clip-blend.js';
import { ClipSampler } from './clip-sampler.js';
import { addValues, type ValueSet } from './mix-values.js';
import { Playback } from './playback.js';
import type { RootMotion } from './root-motion.js';

export interface LayerOptions {
  /** For `mesh.layer(name)`. */
  name?: string;
  /** The layer moves only these bones and what is under them. With no `root` and no `mask`, it moves all. */
  root?: string | readonly string[];
  /** Weights for bones and what is under them, such as `{ spine: 0.5, chest: 1, head: 0 }`. The nearest above counts. */
  mask?: Readonly<Record<string, number>>;
  weight?: number;
  /** Adds how its clip differs from the reference pose to what lies below, and does not replace that. */
  additive?: boolean;
  /** The clip that has an additive layer's reference pose. By default each clip is its own. */
  referenceClip?: string | number;
  /** Seconds into that clip. */
  referenceTime?: number;
}

export const LAYER_DEFAULTS = { weight: 1, additive: false, referenceTime: 0 } as const;

export interface LayerOwner extends BlendOwner {
  readonly root: RootMotion | undefined;
}

/**
 * Plays clips over the mesh's own and over the layers before it. It changes only what its clip has keys for.
 *
 * @example
 * const arms = player.addLayer({ root: 'chest' }).play('Attack', { loop: false });
 * arms.onFinish(() => arms.stop(0.2));
 */
export class AnimationLayer extends Playback {
  readonly name: string | undefined;
  readonly additive: boolean;
  /** @internal */
  protected readonly owner: LayerOwner;
  /** @internal */
  readonly sampler: ClipSampler;
  private readonly referenceClip: ModelClip | undefined;
  private readonly referenceTime: number;
  private readonly references = new Map<ModelClip, Float64Array>();
  private ownWeight: number;

  /** @internal */
  constructor(owner: LayerOwner, options: LayerOptions) {
    super();
    const { model } = owner;
    const all = withDefaults('addLayer()', options, LAYER_DEFAULTS, ['name', 'root', 'mask', 'referenceClip']);
    this.owner = owner;
    this.name = all.name === undefined ? undefined : checkText('the name of a layer', all.name);
    this.additive = checkBoolean('additive', all.additive);
    if (!this.additive && (options.referenceClip ?? options.referenceTime) !== undefined) {
      throw new TwinloopError('INVALID_ARGUMENT', 'only an additive layer has a reference pose. Add additive: true.');
    }
    this.referenceClip = all.referenceClip === undefined ? undefined : model.clips[model.clipIndex(all.referenceClip)];
    this.referenceTime = checkNumber('referenceTime', all.referenceTime, NOT_NEGATIVE);
    this.ownWeight = checkNumber('weight', all.weight, FRACTION);
    this.sampler = ClipSampler.of(model, maskOf(model, all));
  }

  /** How much of it shows, from 0 to 1. Its clip plays on at 0. */
  get weight(): number {
    return this.ownWeight;
  }

  set weight(weight: number) {
    if (weight === this.ownWeight) return;
    this.ownWeight = checkNumber('weight', weight, FRACTION);
    this.owner.markChanged(false);
  }

  /** @internal The values of which nothing from below shows. */
  get covered(): ValueSet | undefined {
    const { leader } = this.actions[0];
    return leader && this.isInPlace && !this.additive ? this.sampler.keyedBy(leader) : undefined;
  }

  /** @internal Lays its pose over `values`. */
  apply(values: Float64Array): void {
    const { actions, sampler, weight } = this;
    if (weight === 0 || (actions.length === 1 && !actions[0].leader)) return;
    if (this.isInPlace) {
      this.evaluate(values, values);
      return;
    }
    this.evaluate(sampler.scratch[2], values);
    sampler.mix(values, sampler.scratch[2], weight, true);
  }

  /** @internal */
  protected applyClip(pose: Float64Array, clip: ModelClip, time: number): void {
    const { sampler } = this;
    if (this.additive) {
      const reference = this.referenceOf(this.referenceClip ?? clip);
      sampler.write(sampler.scratch[3], clip, time);
      addValues(pose, sampler.scratch[3], reference, sampler.keyedBy(clip));
      return;
    }
    sampler.write(pose, clip, time);
    const { root } = this.owner;
    if (root && sampler.mask?.[root.node]) root.pin(clip, pose);
  }

  private get isInPlace(): boolean {
    return this.weight === 1 && !this.sampler.isFeathered && this.isOneClip;
  }

  private referenceOf(clip: ModelClip): Float64Array {
    let reference = this.references.get(clip);
    if (!reference) {
      reference = this.sampler.rest.slice();
      this.sampler.write(reference, clip, this.referenceTime);
      this.references.set(clip, reference);
    }
    return reference;
  }
}

/** A weight for each node. */
function maskOf(model: Model, { root, mask }: LayerOptions): number[] {
  if (mask !== undefined && (typeof mask !== 'object' || !mask || Array.isArray(mask))) {
    throw invalid('mask', 'bones with a weight each, such as { chest: 1, head: 0 }', mask);
  }
  const given = new Map<number, number>();
  const give = (bone: string, weight: number) => {
    given.set(model.nodeIndex(bone), weight);
    // A bone and a part often have one name, and either may come first.
    for (const [node, { name }] of model.nodes.entries()) if (name === bone) given.set(node, weight);
  };
  for (const bone of root === undefined ? [] : [root].flat()) give(bone, 1);
  for (const [bone, weight] of Object.entries(mask ?? {})) {
    give(bone, checkNumber(`the weight of ${show(bone)} in a mask`, weight, FRACTION));
  }
  // A mask that only leaves bones out starts from all of them.
  const outside = root === undefined && [...given.values()].every((weight) => weight === 0) ? 1 : 0;
  const weights: number[] = [];
  for (const [node, { parent }] of model.nodes.entries()) weights.push(given.get(node) ?? weights[parent] ?? outside);
  return weights;
}
