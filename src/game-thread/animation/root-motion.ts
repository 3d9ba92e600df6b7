import { Matrix3, Matrix4, Quaternion, Vector3 } from 'three';
import { checkBoolean, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { POSE } from '../../shared/pose.js';
import type { ClipChannel, ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import type { Action } from './action.js';
import { sampleChannel } from './sample-channel.js';

export interface RootMotionOptions {
  /** By default, the topmost bone that a clip moves. */
  bone?: string;
  /** Whether rising and falling move the mesh too. */
  vertical?: boolean;
  /** Whether turning about Y turns the mesh. */
  turn?: boolean;
  /** With `false` the mesh stays, and game code applies `rootDelta`, as a physics body needs. */
  apply?: boolean;
}

export const ROOT_MOTION_DEFAULTS = { vertical: false, turn: false, apply: true } as const;

/** A move in the model's space, and then a turn about Y. */
export class RootDelta {
  readonly position = new Vector3();
  /** In radians. */
  angle = 0;

  /** @internal */
  clear(): this {
    this.position.set(0, 0, 0);
    this.angle = 0;
    return this;
  }

  /** @internal */
  addScaled({ position, angle }: RootDelta, weight: number): this {
    this.position.addScaledVector(position, weight);
    this.angle += angle * weight;
    return this;
  }

  /** @internal Goes on by `next`, which may be this one. */
  append(next: RootDelta): this {
    this.position.add(step.copy(next.position).applyAxisAngle(UP, this.angle));
    this.angle += next.angle;
    return this;
  }

  /** @internal */
  move({ position, quaternion, scale }: Record<'position' | 'scale', Vector3> & { quaternion: Quaternion }): void {
    position.add(step.copy(this.position).multiply(scale).applyQuaternion(quaternion));
    if (this.angle !== 0) quaternion.multiply(turn.setFromAxisAngle(UP, this.angle * Math.sign(scale.x * scale.z)));
  }

  /** @internal */
  invert(): this {
    this.angle = -this.angle;
    this.position.applyAxisAngle(UP, this.angle).negate();
    return this;
  }
}

/** What one clip does to the bone. */
interface Path {
  channels: ClipChannel[];
  /** The bone at the clip's start, in the model's space. */
  start: Vector3;
  inverseStart: Quaternion;
  /** From the start to the end. */
  lap: RootDelta;
}

const UP = /* @__PURE__ */ new Vector3(0, 1, 0);
const step = new Vector3();
const point = new Vector3();
const turn = new Quaternion();
const unturn = new Quaternion();
const local = new Float64Array(POSE.stride);
const travelled = /* @__PURE__ */ new RootDelta();
const part = /* @__PURE__ */ new RootDelta();

/** Takes one bone's travel out of the poses of clips, and measures it, so that it can move the mesh instead. */
export class RootMotion {
  readonly settings: Required<Omit<RootMotionOptions, 'bone'>>;
  readonly node: number;
  private readonly paths = new Map<ModelClip, Path>();
  /** Between the space of the bone's parent, at rest, and the model's. */
  private readonly toModel = new Matrix4();
  private readonly toParent = new Matrix3();
  /** The model's Y in the parent's space. It points down under a mirror, where turns go the other way. */
  private readonly axis = new Vector3();

  constructor(
    private readonly model: Model,
    options: RootMotionOptions,
  ) {
    const { bone, ...settings } = withDefaults('rootMotion', options, ROOT_MOTION_DEFAULTS, ['bone']);
    for (const [name, value] of Object.entries(settings)) checkBoolean(`"${name}" of rootMotion`, value);
    this.settings = settings;
    this.node = bone === undefined ? findRoot(model) : model.nodeIndex(bone);
    const { parent } = model.nodes[this.node];
    if (parent >= 0) this.toModel.fromArray(model.restMatrices, parent * 16);
    this.toParent.setFromMatrix4(this.toModel).invert();
    this.axis.copy(UP).applyMatrix3(this.toParent).multiplyScalar(this.toModel.determinant()).normalize();
  }

  /** Whether `clip` has keys for the bone. */
  moves(clip: ModelClip): boolean {
    return this.pathOf(clip).channels.length > 0;
  }

  /** Puts the bone of a pose of `clip` back to where the clip starts. */
  pin(clip: ModelClip, values: Float64Array): void {
    const path = this.pathOf(clip);
    if (path.channels.length === 0) return;
    const at = this.node * POSE.stride;
    const angle = this.angleOf(path, values, at);
    step
      .fromArray(values, at + POSE.position)
      .applyMatrix4(this.toModel)
      .sub(path.start);
    if (!this.settings.vertical) step.y = 0;
    point.fromArray(values, at + POSE.position).sub(step.applyMatrix3(this.toParent));
    point.toArray(values, at + POSE.position);
    turn.fromArray(values, at + POSE.quaternion).premultiply(unturn.setFromAxisAngle(this.axis, -angle));
    turn.toArray(values, at + POSE.quaternion);
  }

  /** How far `clip` went in the last step of `action`. The result is reused. */
  measure(action: Action, clip: ModelClip): RootDelta {
    const path = this.pathOf(clip);
    const scale = action.scaleOf(clip);
    this.travelAt(path, action.from * scale, travelled).invert();
    part.clear().append(path.lap);
    if (action.laps < 0) part.invert();
    for (let laps = Math.abs(action.laps); laps > 0; laps = Math.floor(laps / 2)) {
      if (laps % 2 === 1) travelled.append(part);
      part.append(part);
    }
    travelled.append(this.travelAt(path, action.position * scale, part));
    // The short way round, or a weight would scale a whole turn that means nothing.
    travelled.angle -= Math.round(travelled.angle / (2 * Math.PI)) * 2 * Math.PI;
    return travelled;
  }

  private pathOf(clip: ModelClip): Path {
    let path = this.paths.get(clip);
    if (!path) {
      const isUsed = ({ node, path }: ClipChannel) =>
        node === this.node && (path === 'position' || path === 'quaternion');
      const channels = clip.channels.filter(isUsed);
      this.sampleBone(channels, 0);
      const start = new Vector3().fromArray(local, POSE.position).applyMatrix4(this.toModel);
      const inverseStart = new Quaternion().fromArray(local, POSE.quaternion).conjugate();
      path = { channels, start, inverseStart, lap: new RootDelta() };
      this.travelAt(path, clip.duration, path.lap);
      this.paths.set(clip, path);
    }
    return path;
  }

  /** What takes the pinned pose to the clip's own at `time`. */
  private travelAt(path: Path, time: number, target: RootDelta): RootDelta {
    this.sampleBone(path.channels, time);
    target.angle = this.angleOf(path, local, 0);
    target.position.fromArray(local, POSE.position).applyMatrix4(this.toModel);
    target.position.sub(point.copy(path.start).applyAxisAngle(UP, target.angle));
    if (!this.settings.vertical) target.position.y = 0;
    return target;
  }

  private sampleBone(channels: readonly ClipChannel[], time: number): void {
    const { position, quaternion } = this.model.nodes[this.node];
    local.set(position, POSE.position);
    local.set(quaternion, POSE.quaternion);
    for (const channel of channels) {
      if (channel.path === 'position') sampleChannel(channel, time, local, POSE.position, 3);
      else sampleChannel(channel, time, local, POSE.quaternion, 4);
    }
  }

  /** The bone's twist about Y since the clip's start. */
  private angleOf({ inverseStart }: Path, values: Float64Array, at: number): number {
    if (!this.settings.turn) return 0;
    const { x, y, z, w } = turn.fromArray(values, at + POSE.quaternion).multiply(inverseStart);
    return 2 * Math.atan2(x * this.axis.x + y * this.axis.y + z * this.axis.z, w);
  }
}

/** Of the nodes that some clip moves, the one with most nodes under it. */
function findRoot({ name, nodes, clips }: Model): number {
  const sizes = nodes.map(() => 1);
  for (let node = nodes.length - 1; node >= 0; node--) {
    if (nodes[node].parent >= 0) sizes[nodes[node].parent] += sizes[node];
  }
  let root = -1;
  for (const { node, path, values, interpolation } of clips.flatMap(({ channels }) => channels)) {
    if (path !== 'position' || sizes[node] <= sizes[root]) continue;
    const stride = interpolation === 'cubic' ? 9 : 3;
    // Exporters leave rounding errors in the keys of a bone that stands still.
    const moves = (value: number, at: number) => Math.abs(value - values[at % stride]) > 1e-5 * (1 + Math.abs(value));
    if (values.some(moves)) root = node;
  }
  if (root >= 0) return root;
  throw new TwinloopError('INVALID_ARGUMENT', `no clip of model "${name}" moves a bone. Give rootMotion a bone.`);
}
