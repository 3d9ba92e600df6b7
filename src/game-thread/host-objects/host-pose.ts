import { TwinloopError } from '../../shared/errors.js';
import { HOST_POSE, HOST_POSE_PROXY, MAX_HOST_OBJECTS } from '../../shared/host-objects/records.js';
import { HOST_VIEW } from '../../shared/host-view.js';
import { POSE } from '../../shared/pose.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { createPose } from '../scene/pose-math.js';
import type { SceneComponent } from '../scene/scene-component.js';

/** Keeps `follower` where the host's object of that name is, until `link` closes. */
export function followHost(link: ComponentLink, name: string, follower: SceneComponent): void {
  const source = link.use(`host object ${name}`, () => new HostPose(name));
  source.followers.add(follower);
  source.place(follower);
  link.defer(() => source.followers.delete(follower));
}

/** Hands each pose in the host's feedback to the component that asked for it. */
class HostPoses extends Component {
  readonly proxy = undefined;
  readonly byId = new Map<number, HostPose>();

  override onAdd(link: ComponentLink): void {
    link.onFeedback((values) => {
      for (let at = HOST_VIEW.stride; at < values.length; at += HOST_POSE.stride) {
        this.byId.get(values[at + HOST_POSE.id])?.take(values, at);
      }
    });
  }
}

/** The pose of one object of the host's. It is hidden until the host has told of it. */
class HostPose extends Component {
  readonly proxy = HOST_POSE_PROXY;
  readonly followers = new Set<SceneComponent>();
  private readonly pose = createPose();
  private shown = false;
  private isKnown = false;

  constructor(private readonly name: string) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    if (link.renderSettings && !link.renderSettings.attached) {
      throw new TwinloopError(
        'INVALID_STATE',
        `this world has no host to ask for "${this.name}". Start it with attach().`,
      );
    }
    const { byId } = link.use(HostPoses, () => new HostPoses());
    if (byId.size >= MAX_HOST_OBJECTS) {
      throw new TwinloopError('LIMIT_REACHED', `a world can follow ${MAX_HOST_OBJECTS} objects of its host.`);
    }
    byId.set(link.id, this);
    link.defer(() => byId.delete(link.id));
  }

  override describe(): string {
    return this.name;
  }

  /** The first pose comes as a reply too, because feedback waits for a frame of the host's and a tick of ours. */
  override onReply(values: Float64Array): void {
    if (!this.isKnown) this.take(values, 0);
  }

  take(values: Float64Array, at: number): void {
    const { pose } = this;
    const wasShown = this.shown;
    this.isKnown = true;
    this.shown = values[at + HOST_POSE.shown] === 1;
    let changed = this.shown !== wasShown;
    for (let index = 0; index < POSE.stride; index++) {
      changed ||= pose[index] !== values[at + HOST_POSE.pose + index];
      pose[index] = values[at + HOST_POSE.pose + index];
    }
    if (changed) for (const follower of this.followers) this.place(follower);
  }

  place(follower: SceneComponent): void {
    follower.setLocalPose(this.pose);
    if (!follower.visible) follower.teleport();
    follower.visible = this.shown;
  }
}
