import { invalid } from '../../../shared/check.js';
import type { TwinloopError } from '../../../shared/errors.js';
import { IMAGE_FITS, type ImageFit } from '../../../shared/widgets/draw-list.js';
import type { ComponentLink } from '../../core/component-link.js';
import { Texture } from '../../materials/index.js';
import type { ColorLike } from '../../values/color.js';
import { checkColor, oneOf } from '../../values/schema.js';
import type { Size } from '../layout/layout-node.js';
import type { PanelItem } from '../panel/draw-list.js';
import { ink } from '../theme/theme.js';
import { DUE } from '../tree/due.js';
import type { Semantics } from '../tree/events.js';
import { contentBox } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import type { WidgetTree } from '../tree/widget-tree.js';

export interface ImageOptions extends WidgetOptions {
  /** A texture, or the URL of an image file. */
  texture?: Texture | string;
  /** As CSS's `object-fit`. `contain` by default. */
  fit?: ImageFit;
  /** Multiplies the image. */
  tint?: ColorLike;
}

interface Download {
  url: string;
  texture?: Texture;
  /** Gives it up. None once it has ended. */
  abandon?: () => void;
}

function checkTexture(name: string, texture: unknown): Texture | string {
  if (texture instanceof Texture || (typeof texture === 'string' && texture.trim())) return texture;
  throw invalid(name, 'a Texture or a URL', texture);
}

const KIND = {
  name: 'image',
  checks: { ...WIDGET_CHECKS, texture: checkTexture, fit: oneOf(IMAGE_FITS), tint: checkColor },
};
/** Only the render thread knows the size of an image file. */
const DEFAULT_SIDE = 64;
/** In milliseconds. An image that is moved, or made anew, joins its download again within this time. */
const ABORT_DELAY = 100;
/** Images that wait for one download get one error. */
const reported = new WeakSet<Error>();

export class ImageWidget extends Widget<ImageOptions> {
  private download: Download | undefined;

  /** @internal */
  constructor(options: ImageOptions) {
    super(KIND, options);
  }

  /** For a URL, it is undefined until the file has arrived. */
  get texture(): Texture | undefined {
    const { texture } = this.values;
    return typeof texture === 'string' ? this.download?.texture : texture;
  }

  set texture(texture: Texture | string | undefined) {
    this.set({ texture });
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal */
  override semantics(): Semantics | undefined {
    const { name } = this.values;
    return name && !this.speaker ? { role: 'img', name, disabled: !this.enabled } : undefined;
  }

  /** @internal */
  override measure(): Size {
    return { width: DEFAULT_SIDE, height: DEFAULT_SIDE };
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    super.paint(items);
    const { texture } = this;
    const { fit = 'contain', radius, tint = '#ffffff' } = this.values;
    if (texture) items.push({ kind: 'image', ...contentBox(this), texture, fit, radius, tint: ink(tint) });
  }

  /** @internal */
  override onConnect(): void {
    const [url, link] = [this.values.texture, this.tree?.link];
    if (url === this.download?.url) return;
    this.onDisconnect();
    this.download = typeof url === 'string' && link ? this.startDownload(url, link) : undefined;
  }

  /** @internal */
  override onDisconnect(): void {
    if (!this.download?.abandon) return;
    this.download.abandon();
    this.download = undefined;
  }

  protected override onOptionChange(): void {
    this.onConnect();
  }

  private startDownload(url: string, link: ComponentLink): Download {
    const download: Download = { url };
    const controller = new AbortController();
    const show = (texture: Texture) => {
      download.texture = texture;
      this.invalidate(DUE.paint);
    };
    const report = (error: TwinloopError) => {
      if (this.download !== download || reported.has(error)) return;
      reported.add(error);
      link.report(error);
    };
    const tree = this.tree as WidgetTree;
    let release: (() => void) | undefined;
    // Fences wait for it only while it could be drawn.
    const updateHold = () => {
      const isAwaited = download.abandon !== undefined && this.shown && tree.isDrawn();
      if (isAwaited && !release) link.holdFences(new Promise<void>((resolve) => (release = resolve)));
      if (isAwaited) return;
      release?.();
      release = undefined;
    };
    const end = () => {
      download.abandon = undefined;
      tree.visibilityListeners.delete(updateHold);
      updateHold();
    };
    download.abandon = () => {
      end();
      setTimeout(() => controller.abort(), ABORT_DELAY);
    };
    link.world.loadTexture(url, { signal: controller.signal }).then(show, report).finally(end);
    tree.visibilityListeners.add(updateHold);
    updateHold();
    return download;
  }
}

/**
 * Shows any texture: a file's, a scene capture's or another panel's. With none it keeps its room and is empty. So
 * it is while a URL loads, and after a failure, which goes to the page's `onError`.
 *
 * @example
 * image('/logo.png', { width: 96, height: 96, name: 'Logo' });
 */
export function image(texture: Texture | string | undefined, options: Omit<ImageOptions, 'texture'> = {}): ImageWidget {
  return new ImageWidget(options).set({ texture });
}
