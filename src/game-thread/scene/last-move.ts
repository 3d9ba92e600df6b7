import { POSE } from '../../shared/pose.js';
import { composePoses, createPose, halfway } from './pose-math.js';
import type { TransformNode } from './transform-node.js';

/**
 * A node's move between the last two poses in which it was followed. Its descendants build on it, so a hierarchy that
 * moves costs the same for each node, however deep that lies.
 */
export class LastMove {
  /** The world pose when the node and each of its ancestors are halfway through their own moves. */
  readonly middle = createPose();
  /** Not for a first pose, nor if an ancestor has had several moves, or a new parent, during this one. */
  isKnown = false;
  count = 0;
  /** The node as it was last followed. */
  readonly local = createPose();
  version = -1;
  above: LastMove | undefined;
  aboveCount = 0;
}

const middleLocal = createPose();

/** Notes where a node and its ancestors are now. */
export function followMove(node: TransformNode): LastMove {
  const { parent, local, version } = node;
  node.lastMove ??= new LastMove();
  const move = node.lastMove;
  if (move.version === version) return move;
  const above = parent && followMove(parent);
  const movesAbove = above ? above.count - move.aboveCount : 0;
  move.isKnown = move.count > 0 && above === move.above && (movesAbove === 0 || (movesAbove === 1 && !!above?.isKnown));
  halfway(move.local, local, above ? middleLocal : move.middle);
  if (above) composePoses(movesAbove > 0 ? above.middle : parent.worldPose, middleLocal, move.middle);
  for (let index = 0; index < POSE.stride; index++) move.local[index] = local[index];
  move.version = version;
  move.count++;
  move.above = above;
  move.aboveCount = above?.count ?? 0;
  return move;
}
