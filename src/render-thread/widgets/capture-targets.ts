import { SRGBColorSpace, type Vector2, WebGLRenderTarget } from 'three';
import { now } from '../../shared/clock.js';
import { treatAsCanvas } from '../backend/renderer-access.js';
import type { ProxyContext } from '../core/proxy.js';

const IDLE_MS = 1000;

/**
 * What captures draw the scene into. With depth and samples such a target is many times the size of its picture, so
 * captures that are alike share one, and it is freed while they rest.
 */
export class CaptureTargets {
  private readonly targets = new Map<string, { target: WebGLRenderTarget; usedAt: number }>();

  constructor(private readonly context: ProxyContext) {}

  keyOf(size: Vector2, antialias: boolean): string {
    return `${size.x} ${size.y} ${antialias} ${this.context.offscreen}`;
  }

  /** A target that takes the very programs that the main camera draws with, so that a capture compiles nothing. */
  take(size: Vector2, antialias: boolean): WebGLRenderTarget {
    const key = this.keyOf(size, antialias);
    const target = this.targets.get(key)?.target ?? this.create(size, antialias);
    this.targets.set(key, { target, usedAt: now() });
    return target;
  }

  freeIfIdle(key: string): void {
    if (now() - (this.targets.get(key)?.usedAt ?? Infinity) > IDLE_MS) this.free(key);
  }

  free(key: string): void {
    this.targets.get(key)?.target.dispose();
    this.targets.delete(key);
  }

  dispose(): void {
    for (const key of this.targets.keys()) this.free(key);
  }

  private create(size: Vector2, antialias: boolean): WebGLRenderTarget {
    const { offscreen, renderer } = this.context;
    const target = new WebGLRenderTarget(size.x, size.y, { samples: antialias ? 4 : 0, colorSpace: SRGBColorSpace });
    if (!offscreen) {
      treatAsCanvas(target);
      Object.assign(target.texture, { internalFormat: 'RGBA8', colorSpace: renderer.outputColorSpace });
    }
    return target;
  }
}

export function createCaptureTargets(context: ProxyContext): CaptureTargets {
  return new CaptureTargets(context);
}
