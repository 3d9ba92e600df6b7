import { DataTexture } from 'three';
import { now } from '../../shared/clock.js';
import { type CaptureReply, MAX_KEPT_PIXELS } from '../../shared/widgets/capture.js';
import type { ProxyContext } from '../core/proxy.js';
import { keepingTarget } from './quad-pass.js';
import type { Sheet } from './sheet.js';
import { createSheetCopier, SOURCE_KIND } from './sheet-copier.js';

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

  /** Call it when `sheet` holds picture `serial`, and `cancel` before that changes. */
  save(sheet: Sheet, serial: number): void {
    if (serial === this.savedSerial || sheet.target.width * sheet.target.height > MAX_KEPT_PIXELS) return;
    this.cancel();
    this.streak = now() - this.lastAt < STREAM.ms ? this.streak + 1 : 0;
    this.lastAt = now();
    if (this.streak >= STREAM.pictures) {
      this.timer = setTimeout(() => this.readBack(sheet, serial), STREAM.ms);
      return;
    }
    const reading = this.readBack(sheet, serial);
    const fences = this.context.shared(createFenceHold);
    // Holds that overlap are one hold, which a capture in every frame would never end.
    if (fences.isHeld) return;
    fences.isHeld = true;
    this.context.hold(reading.then(() => Object.assign(fences, { isHeld: false })));
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  restore(sheet: Sheet, serial: number, pixels: Uint8Array): void {
    const { context } = this;
    const source = new DataTexture(pixels, sheet.target.width, sheet.target.height);
    source.needsUpdate = true;
    context.renderer.initTexture(source);
    keepingTarget(context.renderer, () =>
      context.service(createSheetCopier).fill(source, SOURCE_KIND.srgbScene, sheet),
    );
    source.dispose();
    this.savedSerial = serial;
  }

  private async readBack({ target }: Sheet, serial: number): Promise<void> {
    const { renderer, reply } = this.context;
    const pixels = new Uint8Array(target.width * target.height * 4);
    this.savedSerial = serial;
    try {
      await renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, target.height, pixels);
      if (!renderer.getContext().isContextLost()) reply(this.id, { serial, pixels } satisfies CaptureReply);
    } catch {
      // The context was lost first, so the next renderer takes the picture again.
    }
  }
}

function createFenceHold() {
  return { isHeld: false, dispose() {} };
}
