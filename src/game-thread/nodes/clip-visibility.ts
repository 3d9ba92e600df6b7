import { NodePose } from '../animation/node-pose.js';
import { hiddenByCode } from '../assets/derive-model.js';
import type { Model } from '../assets/model.js';
import type { PartOverrides } from './part-overrides.js';

const keyedNodes = new WeakMap<Model['clips'], number[]>();

/**
 * Shows and hides the nodes of one mesh as its clips do. What is hidden decides the mesh's batch, so unlike the pose it
 * cannot wait until it is read.
 */
export class ClipVisibility {
  /** The nodes that game code has shown or hidden. */
  readonly held: Set<number>;
  /** The clips alone are written here, so that no constraint is solved early. */
  private readonly pose: NodePose;

  private constructor(
    model: Model,
    private readonly nodes: readonly number[],
    private readonly animate: (pose: NodePose) => void,
  ) {
    this.held = new Set(hiddenByCode(model));
    this.pose = new NodePose(model);
  }

  /** None for a model whose clips have no such keys. */
  static of(model: Model, animate: (pose: NodePose) => void): ClipVisibility | undefined {
    const { clips } = model;
    const nodes = keyedNodes.get(clips) ?? [
      ...new Set(
        clips.flatMap(({ channels }) => channels.flatMap(({ node, path }) => (path === 'visible' ? node : []))),
      ),
    ];
    keyedNodes.set(clips, nodes);
    return nodes.length > 0 ? new ClipVisibility(model, nodes, animate) : undefined;
  }

  /** Returns `parts` as the clips have them now. Of clips that are mixed, the greater share decides. */
  apply(parts: PartOverrides): PartOverrides {
    const { nodes, pose, held } = this;
    this.animate(pose);
    let hidden: Set<number> | undefined;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const isHidden = pose.values[pose.layout.visibleAt.get(node) as number] < 0.5;
      if (isHidden === parts.ownHidden.has(node) || held.has(node)) continue;
      hidden ??= new Set(parts.ownHidden);
      if (!hidden.delete(node)) hidden.add(node);
    }
    return hidden ? parts.withHidden(hidden) : parts;
  }
}
