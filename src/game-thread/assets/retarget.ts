// Clips of one model, rewritten for the nodes of another. It comes with the loader, since only loaded models have clips.
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ModelData, ModelNode } from '../../shared/assets/model-data.js';
import { groupBy } from '../../shared/group-by.js';
import type { ClipChannel, ModelClip } from './clip.js';

/** Of a model, what stays when it is released. */
export interface Skeleton {
  nodes: readonly ModelNode[];
  /** Each node's matrix in the model's space, at rest. */
  restMatrices: ModelData['restMatrices'];
}

export interface Retargeted {
  clips: ModelClip[];
  /** The names of the animated nodes that have no match. Their channels are left out. */
  unmatched: string[];
}

/** Two lengths within this share of each other count as the same. */
const SAME_LENGTH = 0.01;
/** What exporters round by. */
const ROUNDING = 1e-5;
const NO_TURN = /* @__PURE__ */ new Quaternion();

/**
 * Rotations are taken as they are, so both skeletons must give their bones the same axes. Positions are brought to the
 * target's units, and the topmost bones to its armature's orientation. `joints` are the nodes that the target's skins use.
 */
export function retarget(
  clips: readonly ModelClip[],
  source: Skeleton,
  target: Skeleton,
  joints: Set<number>,
): Retargeted {
  const matches = matchNodes(source.nodes, target.nodes);
  const animated = new Set(clips.flatMap(({ channels }) => channels.map(({ node }) => node)));
  const isBone = (node: number) => matches[node] >= 0 && (animated.has(node) || joints.has(matches[node]));
  const isInner: boolean[] = [];
  for (const { parent } of source.nodes) isInner.push(parent >= 0 && (isInner[parent] || isBone(parent)));
  const { ratio, isSameShape } = compareLengths(source, target, matches, isInner);
  const unmatched = new Set<string>();

  const convert = (channel: ClipChannel): ClipChannel[] => {
    const node = matches[channel.node];
    const [from, to] = [source.nodes[channel.node], target.nodes[node]];
    const lacksWeights = channel.path === 'weights' && from.weights.length !== to?.weights.length;
    if (!to || lacksWeights || (channel.path === 'visible' && to.visible === undefined)) {
      unmatched.add(from.name || `node ${channel.node}`);
      return [];
    }
    const [outer, own] = [frameOf(source, from.parent), frameOf(target, to.parent)];
    const turn = isInner[channel.node] ? NO_TURN : own.turn.invert().multiply(outer.turn);
    const unit = nearOne((ratio * outer.size) / own.size);
    const values = CONVERTERS[channel.path](channel, { from, to, turn, unit, isSameShape });
    return [{ ...channel, node, values }];
  };
  return {
    clips: clips.map((clip) => ({ ...clip, channels: clip.channels.flatMap(convert) })),
    unmatched: [...unmatched],
  };
}

/** From a source node's parent space to its match's. */
interface Conversion {
  from: ModelNode;
  to: ModelNode;
  turn: Quaternion;
  unit: number;
  isSameShape: boolean;
}

/** Each gives the channel's own array if nothing changes. */
const CONVERTERS: Record<ClipChannel['path'], (channel: ClipChannel, conversion: Conversion) => Float32Array> = {
  position({ values, interpolation }, { from, to, turn, unit, isSameShape }) {
    const place = (point: Vector3) => point.applyQuaternion(turn).multiplyScalar(unit);
    const isValue = (at: number) => interpolation !== 'cubic' || Math.floor(at / 3) % 3 === 1;
    const slack = ROUNDING * Math.hypot(...from.position);
    const moves = values.some((value, at) => isValue(at) && Math.abs(value - from.position[at % 3]) > slack);
    // A bone keeps the target's length, and moves from there. But a file with no skin may rest in any pose, so in a
    // skeleton of the same shape a bone that moves goes where its keys say.
    const shift = new Vector3();
    if (!(isSameShape && moves)) shift.fromArray(to.position).sub(place(new Vector3().fromArray(from.position)));
    if (unit === 1 && isNoTurn(turn) && shift.length() <= slack) return values;
    const placed = new Float32Array(values.length);
    const point = new Vector3();
    for (let at = 0; at < values.length; at += 3) {
      place(point.fromArray(values, at))
        .addScaledVector(shift, Number(isValue(at)))
        .toArray(placed, at);
    }
    return placed;
  },
  quaternion({ values }, { turn }) {
    if (isNoTurn(turn)) return values;
    const turned = new Float32Array(values.length);
    const key = new Quaternion();
    for (let at = 0; at < values.length; at += 4) key.fromArray(values, at).premultiply(turn).toArray(turned, at);
    return turned;
  },
  scale({ values }, { from, to }) {
    const factors = to.scale.map((scale, axis) => nearOne(scale / from.scale[axis]));
    return factors.every((factor) => factor === 1) ? values : values.map((value, at) => value * factors[at % 3]);
  },
  weights: ({ values }) => values,
  visible: ({ values }) => values,
};

/** For each source node, the target's of the same name, or -1. Where names repeat, they pair off in order. */
function matchNodes(source: readonly ModelNode[], target: readonly ModelNode[]): number[] {
  const matches = source.map(() => -1);
  for (const spell of [(name: string) => name, plainName]) {
    const taken = new Set(matches);
    const free = [...target.keys()].filter((node) => !taken.has(node)).reverse();
    const byName = groupBy(free, (node) => spell(target[node].name));
    byName.delete('');
    for (const [node, { name }] of source.entries()) {
      if (matches[node] < 0) matches[node] = byName.get(spell(name))?.pop() ?? -1;
    }
  }
  return matches;
}

/** "mixamorig:LeftArm", "mixamorig1_LeftArm", "mixamorigLeftArm", "Armature|LeftArm" and "left_arm" are one name. */
function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*[:|]/, '')
    .replace(/^mixamorig\d*/, '')
    .replace(/[\s._-]/g, '');
}

/** How much larger the target is. Bone lengths do not depend on the pose, and their median not on a few odd ones. */
function compareLengths(source: Skeleton, target: Skeleton, matches: number[], isInner: boolean[]) {
  const lengthOf = (skeleton: Skeleton, node: number) => {
    const { position, parent } = skeleton.nodes[node];
    return Math.hypot(...position) * frameOf(skeleton, parent).size;
  };
  const ratiosOf = (inner: boolean) =>
    matches
      .flatMap((match, node) =>
        match >= 0 && isInner[node] === inner ? lengthOf(target, match) / lengthOf(source, node) : [],
      )
      .filter((ratio) => ratio > 0 && ratio < Infinity)
      .sort((one, other) => one - other);
  const inner = ratiosOf(true);
  const ratios = inner.length > 0 ? inner : ratiosOf(false);
  const ratio = ratios[ratios.length >> 1] ?? 1;
  const sameCount = ratios.filter((each) => Math.abs(each / ratio - 1) < SAME_LENGTH).length;
  // The hips and the props of one skeleton rest differently from file to file.
  return { ratio, isSameShape: sameCount >= ratios.length * 0.9 };
}

/** A node's rotation and mean scale in its model's space, at rest. */
function frameOf({ restMatrices }: Skeleton, node: number): { turn: Quaternion; size: number } {
  const turn = new Quaternion();
  if (node < 0) return { turn, size: 1 };
  const matrix = new Matrix4().fromArray(restMatrices, node * 16);
  matrix.decompose(new Vector3(), turn, new Vector3());
  return { turn: turn.normalize(), size: Math.cbrt(Math.abs(matrix.determinant())) };
}

function isNoTurn({ x, y, z }: Quaternion): boolean {
  return Math.hypot(x, y, z) < ROUNDING;
}

/** 1 for a factor that is only rounding, or that a scale of 0 has left meaningless. */
function nearOne(factor: number): number {
  return Math.abs(factor - 1) < ROUNDING || !Number.isFinite(factor) || factor === 0 ? 1 : factor;
}
