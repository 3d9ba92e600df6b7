import { LABEL, LABEL_CHANNEL, type LabelsDescription, labelWords } from '../../shared/lines/label-records.js';
import { KIND } from '../../shared/lines/line-records.js';
import { LABELS_PROXY } from '../../shared/lines/proxy-names.js';
import { MOTION } from '../../shared/pose.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { MotionHistory } from '../scene/motion-history.js';
import type { SceneComponent } from '../scene/scene-component.js';
import type { BatchId } from './common-options.js';
import { Label } from './label.js';
import { Lifetimes } from './lifetimes.js';
import { useLineMaterial } from './line-batch.js';

export const LASTING_LABEL_LIMIT = 2 ** 16;
const AT_ORIGIN = new Float64Array(MOTION.stride);

/** How a component that labels follow has moved. */
class Track {
  readonly history = new MotionHistory();
  readonly motion = new Float64Array(MOTION.stride);
  shown = true;
  /** The last tick at which it was read, and the last at which it moved, appeared or hid. */
  tick = -1;
  changed = 0;
}

/** All of a world's labels. Each channel's travel as one list, when that changes. */
export class Labels extends Component {
  readonly proxy = LABELS_PROXY;
  /** This tick's labels are the first `tickCount`. */
  private readonly pool: Label[] = [];
  private tickCount = 0;
  private showsTickLabels = false;
  private tickDue = false;
  /** The lasting labels by channel, and whether each list has changed. */
  private readonly lasting = [new Set<Label>(), new Set<Label>()];
  private readonly lastingDue = [false, false];
  private lifetimes!: Lifetimes<Label>;
  private readonly tracks = new WeakMap<SceneComponent, Track>();
  private channels: SnapshotChannel[] = [];
  private material = 0;

  /** A label that nothing shows. */
  get spare(): Label | undefined {
    return this.pool[this.tickCount];
  }

  add(label: Label): void {
    if (!label.lasts) {
      this.pool[this.tickCount++] = label;
      this.tickDue = true;
    } else if (this.lifetimes.hasRoom()) {
      this.pool[this.tickCount] = new Label();
      this.changeListOf(label).add(label);
      this.lifetimes.count++;
      this.lifetimes.add(label);
    }
    this.markChanged();
  }

  clear(batch: BatchId | undefined): void {
    this.lifetimes.clear(batch);
    if (batch !== undefined) return;
    this.tickCount = 0;
    this.tickDue = true;
    this.markChanged();
  }

  override onAdd(link: ComponentLink): void {
    // Foreground labels are put on the near plane, so one material serves both depths.
    this.material = useLineMaterial(link, KIND.line, 'world');
    this.channels = Object.keys(LABEL_CHANNEL).map((name) => link.openChannel(`the ${name} labels`));
    this.lifetimes = new Lifetimes(link, LASTING_LABEL_LIMIT, 'labels', (label) =>
      this.changeListOf(label).delete(label),
    );
    link.on('endOfTick', () => {
      this.tickDue ||= this.showsTickLabels;
      if (this.tickDue || this.lasting[LABEL_CHANNEL.following].size > 0) this.markChanged();
    });
  }

  override describe(): LabelsDescription {
    return { material: this.material };
  }

  override publish(link: ComponentLink): void {
    const { world } = link;
    this.lifetimes.start();
    for (const label of this.lasting[LABEL_CHANNEL.following]) {
      if (label.target?.world !== world) this.lifetimes.end(label);
      else if (this.follow(label, link)?.changed === world.tick) this.lastingDue[LABEL_CHANNEL.following] = true;
    }
    this.lasting.forEach((labels, channel) => {
      if (this.lastingDue[channel]) this.write(link, channel, [...labels], labels.size);
    });
    if (this.tickDue) {
      this.write(link, LABEL_CHANNEL.tick, this.pool, this.tickCount);
      this.showsTickLabels = this.tickCount > 0;
      // The spares would keep their text and their components alive.
      this.pool.length = this.tickCount;
      this.tickCount = 0;
    }
    this.lastingDue.fill(false);
    this.tickDue = false;
  }

  private changeListOf({ target }: Label): Set<Label> {
    const channel = target ? LABEL_CHANNEL.following : LABEL_CHANNEL.fixed;
    this.lastingDue[channel] = true;
    this.markChanged();
    return this.lasting[channel];
  }

  private write(link: ComponentLink, channel: number, labels: Label[], count: number): void {
    let bytes = 0;
    for (let index = 0; index < count; index++) bytes += labelWords(labels[index].text.length) * 4;
    let record = this.channels[channel].begin(bytes) / 4;
    for (let index = 0; index < count; index++) {
      writeLabel(labels[index], link, record, this.follow(labels[index], link)?.motion);
      record += labelWords(labels[index].text.length);
    }
    this.channels[channel].commit(bytes);
  }

  /** Brings the track of a label's component up to date, so that the label is blended along with it. */
  private follow({ target }: Label, { world: { tick } }: ComponentLink): Track | undefined {
    if (!target) return undefined;
    let track = this.tracks.get(target);
    if (!track || tick > track.tick + 1) {
      track = new Track();
      this.tracks.set(target, track);
    }
    const { worldPose, shown } = target;
    let hasMoved = false;
    for (let axis = 0; axis < 3; axis++) hasMoved ||= worldPose[axis] !== track.motion[MOTION.current + axis];
    if (hasMoved || shown !== track.shown) track.changed = tick;
    if (hasMoved || tick > track.tick) track.history.write(target.transformNode, target.link, track.motion, 0);
    track.tick = tick;
    track.shown = shown;
    return track;
  }
}

/** Writes a `LABEL` record at a word of the heap. `motion` is the `MOTION` of its target. */
function writeLabel(
  label: Label,
  { heap: { i32, f32, f64 } }: ComponentLink,
  record: number,
  motion: Float64Array = AT_ORIGIN,
): void {
  const { text, position } = label;
  for (let axis = 0; axis < 3; axis++) {
    f64[(record + LABEL.previous) / 2 + axis] = position[axis] + motion[MOTION.previous + axis];
    f64[(record + LABEL.current) / 2 + axis] = position[axis] + motion[MOTION.current + axis];
    f32[record + LABEL.bend + axis] = motion[MOTION.bend + axis];
  }
  i32[record + LABEL.color] = label.color.word;
  i32[record + LABEL.alpha] = label.target?.shown === false ? 0 : label.color.alpha;
  i32[record + LABEL.size] = label.size;
  i32[record + LABEL.foreground] = Number(label.isForeground);
  i32[record + LABEL.hideOverlap] = Number(label.hideOverlap);
  i32[record + LABEL.length] = text.length;
  for (let index = 0; index < text.length; index++) i32[record + LABEL.stride + index] = text.charCodeAt(index);
}
