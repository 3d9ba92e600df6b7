import { LABEL_CHANNEL, type LabelsDescription, labelWords } from '../../shared/lines/label-records.js';
import { KIND } from '../../shared/lines/line-records.js';
import { LABELS_PROXY } from '../../shared/lines/proxy-names.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import type { SceneComponent } from '../scene/scene-component.js';
import type { VectorLike } from '../values/vector.js';
import { type BatchId, lastingLimitError, ticksOf } from './common-options.js';
import { Label, type LabelOptions, type Trail } from './label.js';
import { useLineMaterial } from './line-batch.js';
import { SetIndex } from './set-index.js';

export const LASTING_LABEL_LIMIT = 2 ** 16;

/** All of a world's labels. The one-tick ones travel as one list, and the lasting ones as another when it changes. */
export class Labels extends Component {
  readonly proxy = LABELS_PROXY;
  /** This tick's labels are the first `tickCount`. */
  private readonly pool: Label[] = [];
  private tickCount = 0;
  private showsTickLabels = false;
  private tickDue = false;
  private readonly lasting = new Set<Label>();
  private readonly byBatch = new SetIndex<BatchId | undefined, Label>();
  /** The lasting labels that follow a component. */
  private followers: Label[] = [];
  private nextExpiry = Infinity;
  private lastingDue = false;
  private limitReported = false;
  private readonly trails = new WeakMap<SceneComponent, Trail>();
  private channels: SnapshotChannel[] = [];
  private material = 0;

  add(text: string, at: VectorLike | SceneComponent, options: LabelOptions): void {
    const link = this.link as ComponentLink;
    this.pool[this.tickCount] ??= new Label();
    const label = this.pool[this.tickCount];
    label.read(link, text, at, options);
    if (label.lifetime === undefined && label.batch === undefined && link.midTick) {
      this.tickCount++;
      this.tickDue = true;
    } else if (this.lasting.size < LASTING_LABEL_LIMIT) {
      this.pool[this.tickCount] = new Label();
      this.lasting.add(label);
      this.byBatch.add(label.batch, label);
      this.lastingDue = true;
    } else if (!this.limitReported) {
      this.limitReported = true;
      link.report(lastingLimitError(LASTING_LABEL_LIMIT, 'labels'));
    }
    this.markChanged();
  }

  clear(batch: BatchId | undefined): void {
    for (const label of (batch === undefined ? this.lasting : this.byBatch.get(batch)) ?? []) this.end(label);
    if (batch !== undefined) return;
    this.tickCount = 0;
    this.tickDue = true;
    this.markChanged();
  }

  override onAdd(link: ComponentLink): void {
    // Foreground labels are put on the near plane, so one material serves both depths.
    this.material = useLineMaterial(link, KIND.line, 'world');
    this.channels = [link.openChannel('the lasting labels'), link.openChannel('the labels of one tick')];
    link.on('endOfTick', () => {
      const { tick } = link.world;
      if (tick >= this.nextExpiry) {
        for (const label of this.lasting) if (label.expiry > 0 && label.expiry <= tick) this.end(label);
      }
      this.tickDue ||= this.showsTickLabels;
      if (this.tickDue || this.followers.length > 0) this.markChanged();
    });
  }

  override describe(): LabelsDescription {
    return { material: this.material };
  }

  override publish(link: ComponentLink): void {
    const { world } = link;
    for (const label of this.followers) {
      if (label.target?.world !== world) this.end(label);
      else if (this.follow(label, link)?.changed === world.tick) this.lastingDue = true;
    }
    if (this.lastingDue) {
      this.nextExpiry = Infinity;
      const lasting = [...this.lasting];
      for (const label of lasting) {
        label.expiry ||= world.tick + ticksOf(label.lifetime, world.dt);
        this.nextExpiry = Math.min(this.nextExpiry, label.expiry);
      }
      this.followers = lasting.filter(({ target }) => target);
      this.write(link, LABEL_CHANNEL.lasting, lasting, lasting.length);
    }
    if (this.tickDue) {
      this.write(link, LABEL_CHANNEL.tick, this.pool, this.tickCount);
      this.showsTickLabels = this.tickCount > 0;
      // The spares would keep their text and their components alive.
      this.pool.length = this.tickCount;
      this.tickCount = 0;
    }
    this.lastingDue = this.tickDue = false;
  }

  private end(label: Label): void {
    this.lasting.delete(label);
    this.byBatch.remove(label.batch, label);
    this.lastingDue = true;
    this.limitReported &&= this.lasting.size >= LASTING_LABEL_LIMIT / 2;
    this.markChanged();
  }

  private write(link: ComponentLink, channel: number, labels: Label[], count: number): void {
    let bytes = 0;
    for (let index = 0; index < count; index++) bytes += labelWords(labels[index].text.length) * 4;
    let record = this.channels[channel].begin(bytes) / 4;
    for (let index = 0; index < count; index++) {
      labels[index].write(link, record, this.follow(labels[index], link));
      record += labelWords(labels[index].text.length);
    }
    this.channels[channel].commit(bytes);
  }

  /** Brings the trail of a label's component up to date, so that the label can be interpolated along with it. */
  private follow({ target }: Label, { world: { tick } }: ComponentLink): Trail | undefined {
    if (!target) return undefined;
    let trail = this.trails.get(target);
    if (!trail) {
      trail = { places: new Float64Array(6), tick: -Infinity, teleports: 0, shown: true, changed: 0 };
      this.trails.set(target, trail);
    }
    const { places } = trail;
    const { worldPose, teleports, shown } = target;
    const jumped = tick > trail.tick + 1 || teleports !== trail.teleports;
    if (shown !== trail.shown) trail.changed = tick;
    for (let axis = 0; axis < 3; axis++) {
      if (worldPose[axis] !== places[3 + axis]) trail.changed = tick;
      if (jumped || tick > trail.tick) places[axis] = jumped ? worldPose[axis] : places[3 + axis];
      places[3 + axis] = worldPose[axis];
    }
    trail.tick = tick;
    trail.teleports = teleports;
    trail.shown = shown;
    return trail;
  }
}
