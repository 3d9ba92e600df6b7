import type { ModelClip } from '../assets/clip.js';
import type { ClipBlend } from './clip-blend.js';

/** A clip or a blend that is playing. With neither, it stands for what lies below: the rest pose, or the lower layers. */
export class Action {
  /** Seconds into a clip. In a blend, whose clips differ in length, it is the share of a cycle. */
  position = 0;
  /** The last step went from here to `position`, and `laps` times over the end. Backward, they are negative. */
  from = 0;
  laps = 0;
  /** Whether it has yet to move from where it was put. */
  isNew = true;
  /** Whether the last step was its first from there. */
  wasNew = false;
  /** Seconds since it started. */
  elapsed = 0;
  /** Its share of its layer after the last step. */
  weight = 1;

  constructor(
    readonly clip: ModelClip | undefined,
    readonly blend: ClipBlend | undefined,
    public loop: boolean,
    public speed: number,
    readonly fade: number,
  ) {}

  /** The clip, or the one of the blend that has most weight. */
  get leader(): ModelClip | undefined {
    const { blend } = this;
    if (!blend) return this.clip;
    return blend.share > 0.5 ? blend.second : blend.first;
  }

  /** The greatest `position`. */
  get end(): number {
    return this.blend ? 1 : (this.clip?.duration ?? 0);
  }

  get time(): number {
    return this.position * (this.blend?.duration ?? 1);
  }

  get finished(): boolean {
    if (this.loop || !this.leader) return false;
    return this.blend?.duration === 0 || (this.speed < 0 ? this.position <= 0 : this.position >= this.end);
  }

  /** The seconds of one of its clips in a unit of `position`. */
  scaleOf(clip: ModelClip): number {
    return this.blend ? clip.duration : 1;
  }

  /** With no `seconds`, it goes to where it would start. */
  seek(seconds: number | undefined): void {
    if (seconds === undefined) this.moveTo(this.speed < 0 ? this.end : 0);
    else this.moveTo(this.toPosition(seconds));
    this.isNew = true;
  }

  /** Returns whether it moved. */
  step(dt: number): boolean {
    this.from = this.position;
    this.moveTo(this.position + this.toPosition(dt * this.speed));
    this.elapsed += dt;
    this.wasNew = this.isNew && this.speed !== 0;
    this.isNew &&= !this.wasNew;
    return this.position !== this.from || this.laps !== 0;
  }

  private toPosition(seconds: number): number {
    if (!this.blend) return seconds;
    return this.blend.duration > 0 ? seconds / this.blend.duration : 0;
  }

  private moveTo(position: number): void {
    const { end } = this;
    const laps = this.loop && end > 0 ? Math.floor(position / end) : 0;
    this.laps = Number.isFinite(laps) ? laps : 0;
    this.position = Math.min(Math.max(position - this.laps * end, 0), end);
  }
}
