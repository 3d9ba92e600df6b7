import { checkBoolean, invalid, withDefaults } from '../../../shared/check.js';
import { CAPTURE_PROXY, type CaptureMessage, type CaptureReply } from '../../../shared/widgets/capture.js';
import type { Pair } from '../../../shared/widgets/placement.js';
import type { ComponentLink } from '../../core/component-link.js';
import { Texture } from '../../materials/index.js';
import { useTexture } from '../../materials/use.js';
import { Camera, type Projection } from '../../scene/camera.js';
import { type Checks, checkOptions } from '../../values/schema.js';
import { checkPair, MAX_TARGET_SIZE } from './panel-settings.js';

export interface SceneCaptureSettings {
  /** The picture's width and height, in pixels. */
  size: Pair;
  /** The most pictures in a second of real time. `Infinity` is one each frame, and `'manual'` waits for `capture()`. */
  rate: number | 'manual';
  antialias: boolean;
}

export interface SceneCaptureOptions extends Partial<SceneCaptureSettings> {
  projection?: Projection;
  fov?: number;
  height?: number;
  near?: number;
  far?: number;
}

export const SCENE_CAPTURE_DEFAULTS: Readonly<SceneCaptureSettings> = { size: [256, 256], rate: 30, antialias: true };

const CHECKS: Checks<SceneCaptureSettings> = {
  size: (name, size) => checkPair(name, size, { integer: true, min: 1, max: MAX_TARGET_SIZE }),
  rate(name, rate: unknown) {
    if (rate === 'manual' || (typeof rate === 'number' && rate > 0)) return rate;
    throw invalid(name, 'above 0, or "manual"', rate);
  },
  antialias: checkBoolean,
};
const LENS = ['projection', 'fov', 'height', 'near', 'far'] as const;

/**
 * A second camera, whose picture is a texture. It faces -Z, and draws nothing while it is not
 * visible. `project` and `rayThrough` work in the picture's pixels.
 *
 * @example
 * const map = world.add(new SceneCapture({ projection: 'orthographic', height: 80, rate: 10 }));
 * map.position.y = 50;
 * map.rotation.x = -Math.PI / 2;
 * world.add(new Panel({ drawSize: [256, 256], content: image(map.texture) }));
 */
export class SceneCapture extends Camera {
  override readonly proxy = CAPTURE_PROXY;
  /** For any material or image widget, even one that this camera sees. */
  readonly texture = new Texture({ name: 'scene capture', external: true });
  private current = SCENE_CAPTURE_DEFAULTS;
  private textureId = 0;
  private readonly due = { message: true, picture: false };
  /** The picture that is on the GPU. Once it is final, the renderer sends its pixels, for the next renderer. */
  private readonly backup = { serial: 0, pixels: undefined as Uint8Array | undefined };

  constructor(options: SceneCaptureOptions = {}) {
    super();
    const {
      size,
      rate,
      antialias,
      near = this.near,
      far = this.far,
      ...lens
    } = withDefaults('SceneCapture', options, SCENE_CAPTURE_DEFAULTS, LENS);
    this.position.set(0, 0, 0);
    // Each of the two is checked against the other as it stands.
    Object.assign(this, lens, { near: Number.MIN_VALUE }, { far }, { near });
    this.set({ size, rate, antialias });
  }

  get settings(): Readonly<SceneCaptureSettings> {
    return this.current;
  }

  /** The lens is set by its properties, as the world's camera's is. */
  set(changes: Partial<SceneCaptureSettings>): this {
    const before = this.current.size;
    const checked = checkOptions('SceneCapture.set()', CHECKS, changes);
    this.current = Object.freeze(withDefaults('SceneCapture.set()', checked, this.current));
    const { size } = this.current;
    if (size[0] !== before[0] || size[1] !== before[1]) this.forgetPicture();
    this.askToSend('message');
    return this;
  }

  /** Takes one picture of this tick, or of the first that is drawn after it. `world.fence()` waits for it. */
  capture(): void {
    this.forgetPicture();
    this.askToSend('picture');
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    super.onAdd(link);
    this.textureId = useTexture(link, this.texture).id;
  }

  /** @internal */
  override onRemove(): void {
    this.forgetPicture();
  }

  /** @internal */
  override onReply({ serial, pixels }: CaptureReply): void {
    // It goes to the next renderer through the heap, which must be able to spare the room.
    const fits = pixels.length * 4 <= (this.link as ComponentLink).heap.limitBytes;
    if (fits && serial === this.backup.serial) this.backup.pixels = pixels;
  }

  /** @internal */
  override publish(link: ComponentLink, fresh?: boolean): void {
    const { due, textureId: texture } = this;
    const { size, rate, antialias } = this.current;
    super.publish(link);
    if (!fresh && !due.message && !due.picture) return;
    const interval = rate === 'manual' || !this.shown ? Infinity : 1 / rate;
    if (interval < Infinity) this.forgetPicture();
    const { serial } = this.backup;
    const pixels = fresh ? this.backup.pixels : undefined;
    link.send({ size, interval, antialias, texture, request: due.picture, serial, pixels } satisfies CaptureMessage);
    due.message = due.picture = false;
  }

  protected override onShownChange(): void {
    this.askToSend('message');
  }

  /** @internal */
  override get outlivesParent(): boolean {
    return false;
  }

  protected override get viewport(): { width: number; height: number } {
    const [width, height] = this.current.size;
    return { width, height };
  }

  private forgetPicture(): void {
    this.backup.serial++;
    this.backup.pixels = undefined;
  }

  private askToSend(part: keyof SceneCapture['due']): void {
    this.due[part] = true;
    this.markChanged();
  }
}
