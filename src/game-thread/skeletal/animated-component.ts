import { checkBoolean, checkNumber, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { Animator } from '../animation/animator.js';
import type { SkeletonPose } from '../animation/skeleton-pose.js';
import { STYLE_DEFAULTS, type StyleOptions } from '../appearance/styled-component.js';
import type { Model } from '../assets/model.js';
import type { ComponentLink } from '../core/component-link.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import { Callbacks } from '../particles/crowds/callbacks.js';
import { Socket } from './socket.js';

export interface PlayOptions {
  /** A clip that does not loop holds its last pose. */
  loop?: boolean;
  /** Below 0 it plays backward. */
  speed?: number;
  /** Where to start, in seconds. By default at the beginning, or at the end if it plays backward. */
  time?: number;
  /** Seconds over which it takes over from what is showing. */
  fade?: number;
}

export const PLAY_DEFAULTS = { loop: true, speed: 1, fade: 0 } as const;

/** The playback half of a `SkeletalMesh`. It takes part in ticks only while its pose is changing. */
export abstract class AnimatedComponent extends PaintableComponent {
  readonly #animator: Animator;
  readonly #sockets = new Map<number, Socket>();
  readonly #callbacks = new Callbacks<{ finish: string }>();
  #stopTicking: (() => void) | undefined;
  /** Whether the present clip was finished at the last tick. */
  #wasFinished = false;

  constructor(model: Model, options: StyleOptions = {}) {
    super(model, withDefaults('SkeletalMesh', options, STYLE_DEFAULTS, ['material']));
    this.#animator = new Animator(model);
  }

  /** The name of the clip that was last played. None at rest. */
  get clip(): string | undefined {
    return this.#animator.top.clip?.name;
  }

  /** Seconds into that clip. */
  get time(): number {
    return this.#animator.top.time;
  }

  /** 0 pauses the clip. */
  get speed(): number {
    return this.#animator.top.speed;
  }

  set speed(speed: number) {
    this.#animator.top.speed = checkNumber('speed', speed);
    this.#wake();
  }

  get loop(): boolean {
    return this.#animator.top.loop;
  }

  set loop(loop: boolean) {
    this.#animator.top.loop = checkBoolean('loop', loop);
    this.#wake();
  }

  /** Whether a clip that does not loop has reached its end. */
  get finished(): boolean {
    return this.#animator.finished;
  }

  /** The nodes' matrices in the model's space, and their morph weights, as they are now. Do not write to them. */
  get pose(): SkeletonPose {
    return this.#animator.pose;
  }

  /** Starts a clip, given by its name or its index. */
  play(clip: string | number = 0, options: PlayOptions = {}): this {
    const source = this.model.clips[this.model.clipIndex(clip)];
    const { loop, speed, fade, time } = withDefaults('play()', options, PLAY_DEFAULTS, ['time']);
    this.#animator.start({
      clip: source,
      loop: checkBoolean('loop', loop),
      speed: checkNumber('speed', speed),
      fade: checkNumber('fade', fade, NOT_NEGATIVE),
      time: checkNumber('time', time ?? (speed < 0 ? source.duration : 0)),
      elapsed: 0,
    });
    this.#wasFinished = false;
    return this.#repose(fade === 0);
  }

  /** Fades to a clip. The present one plays on, with any `speed` or `loop` that is given, so this can be called every tick. */
  crossFade(clip: string | number, seconds = 0.25, options: Omit<PlayOptions, 'fade'> = {}): this {
    checkNumber('the seconds of a cross-fade', seconds, NOT_NEGATIVE);
    const { speed, loop } = withDefaults('crossFade()', options, {}, ['speed', 'loop', 'time']);
    if (this.model.clips[this.model.clipIndex(clip)] !== this.#animator.top.clip)
      return this.play(clip, { ...options, fade: seconds });
    if (speed !== undefined) checkNumber('speed', speed);
    if (loop !== undefined && loop !== this.loop) this.loop = loop;
    if (speed !== undefined && speed !== this.speed) this.speed = speed;
    return this;
  }

  /** Returns to the rest pose. */
  stop(fade = 0): this {
    checkNumber('fade', fade, NOT_NEGATIVE);
    this.#animator.start({ ...PLAY_DEFAULTS, clip: undefined, time: 0, fade, elapsed: 0 });
    return this.#repose(fade === 0);
  }

  /** Jumps to a time in the clip. It wraps round in one that loops. */
  seek(seconds: number): this {
    this.#animator.seek(checkNumber('the time to seek', seconds));
    return this.#repose(true);
  }

  /** Calls `callback` with the clip's name whenever one that does not loop ends. Returns a function that stops it. */
  onFinish(callback: (clip: string) => void): () => void {
    return this.#callbacks.add('finish', callback);
  }

  /** The child that follows a bone, or any other node. */
  socket(bone: string): Socket {
    const node = this.model.nodeIndex(bone);
    const socket = this.#sockets.get(node) ?? new Socket(this.#animator, node);
    this.#sockets.set(node, socket);
    socket.follow(false);
    if (socket.parent !== this) this.add(socket);
    return socket;
  }

  override onAdd(_link: ComponentLink): void {
    this.#stopTicking = undefined;
    this.#wake();
  }

  protected abstract onPoseChange(jumped: boolean): void;

  #repose(jumped: boolean): this {
    this.#wake();
    this.onPoseChange(jumped);
    if (this.#sockets.size > 0) for (const socket of this.#sockets.values()) socket.follow(jumped);
    return this;
  }

  #wake(): void {
    this.#stopTicking ??= this.link?.on('simulate', (dt) => this.#advance(dt));
  }

  #advance(dt: number): void {
    const wasFinished = this.#wasFinished && this.finished;
    if (this.#animator.advance(dt)) {
      this.#repose(false);
    } else {
      this.#stopTicking?.();
      this.#stopTicking = undefined;
    }
    this.#wasFinished = this.finished;
    if (wasFinished || !this.finished) return;
    this.#callbacks.queue('finish', this.clip as string);
    this.#callbacks.flush(['finish']);
  }
}
