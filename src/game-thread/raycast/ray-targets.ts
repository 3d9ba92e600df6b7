import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { RayHit, RayQuery } from './ray-query.js';

/** Something that rays can hit. One target may stand for a whole batch. */
export interface RayTarget {
  /** Adds at most one hit for each object, most often through `raycastModel`. */
  raycast(query: RayQuery): void;
}

/** What rays can hit in one world. It does nothing until one is cast. */
export class RayTargets extends Component {
  readonly proxy = undefined;
  readonly targets = new Set<RayTarget>();

  /** The hits, nearest first. */
  cast(query: RayQuery): RayHit[] {
    for (const target of this.targets) target.raycast(query);
    return query.hits.sort((first, second) => first.distance - second.distance);
  }
}

/** Lets rays hit `target` until the link's component is removed. Returns a function that ends it sooner. */
export function addRayTarget(link: ComponentLink, target: RayTarget): () => void {
  const { targets } = link.world.service(RayTargets);
  const stop = link.defer(() => targets.delete(target));
  targets.add(target);
  return stop;
}
