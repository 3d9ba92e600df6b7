import { DataTexture } from 'three';
import { now } from '../../shared/clock.js';
import { type CaptureReply, MAX_KEPT_PIXELS } from '../../shared/widgets/capture.js';
import type { PictureTarget } from '../backend/picture-target.js';
import { isContextLost, keepingTarget } from '../backend/renderer-access.js';
import type { ProxyContext } from '../core/proxy.js';
import { createPictureCopier, SOURCE_KIND } from './picture-copier.js';

/** After this many pictures with shorter pauses than `ms`, only the last of the stream is read back. */
const STREAM = { pictures: 4, ms: 500 };

/** Gives the game thread a copy of a picture that will not be taken again, since a renderer can be lost. */
export class CaptureBackup {
  private savedSerial = -1;
  private streak = 0;
  private lastAt = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly context: ProxyContext,
    private readonly id: number,
  ) {}

  /** Call it when `target` holds picture `serial`, and `cancel` before that changes. */
  save(target: PictureTarget, serial: number): void {
    if (serial === this.savedSerial || target.width * target.height > MAX_KEPT_PIXELS) return;
    this.cancel();
    this.streak = now() - this.lastAt < STREAM.ms ? this.streak + 1 : 0;
    this.lastAt = now();
    if (this.streak >= STREAM.pictures) {
      this.timer = setTimeout(() => this.readBack(target, serial), STREAM.ms);
      return;
    }
    const reading = this.readBack(target, serial);
    const fences = this.context.shared(createFenceHold);
    // Holds that overlap are one hold, which a capture in every frame would never end.
    if (fences.isHeld) return;
    fences.isHeld = true;
    this.context.hold(reading.then(() => Object.assign(fences, { isHeld: false })));
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  restore(target: PictureTarget, serial: number, pixels: Uint8Array): void {
    const { context } = this;
    const source = new DataTexture(pixels, target.width, target.height);
    source.needsUpdate = true;
    context.renderer.initTexture(source);
    keepingTarget(context.renderer, () =>
      context.service(createPictureCopier).fill(source, SOURCE_KIND.srgbScene, target),
    );
    source.dispose();
    this.savedSerial = serial;
  }

  private async readBack({ renderTarget, width, height }: PictureTarget, serial: number): Promise<void> {
    const { renderer, reply } = this.context;
    const pixels = new Uint8Array(width * height * 4);
    this.savedSerial = serial;
    try {
      await renderer.readRenderTargetPixelsAsync(renderTarget, 0, 0, width, height, pixels);
      if (!isContextLost(renderer)) reply(this.id, { serial, pixels } satisfies CaptureReply);
    } catch {
      // The context was lost first, so the next renderer takes the picture again.
    }
  }
}

function createFenceHold() {
  return { isHeld: false, dispose() {} };
}
