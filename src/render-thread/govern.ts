import type { GovernorSettings } from '../shared/governor.js';
import type { CanvasStage } from './canvas-stage.js';
import type { FrameLoop } from './core/frame-loop.js';
import { Governor } from './core/governor.js';

/** Puts a governor in place of the loop's last one, or with no settings takes that away. */
export function govern(loop: FrameLoop, stage: CanvasStage, settings: GovernorSettings | undefined): void {
  const apply = (quality: number, scale: number, errorScale: number) => {
    loop.vitals.set('quality', quality);
    stage.resize(undefined, scale);
    stage.errorScale = errorScale;
  };
  loop.governor?.stop();
  loop.governor = settings && new Governor(settings, apply);
}
