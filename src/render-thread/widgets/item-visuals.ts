import type { Texture } from 'three';
import type { BoxItem } from '../../shared/widgets/draw-list.js';
import { type Bounds, boundsAt, shift, unite } from '../backend/bounds.js';
import type { ProxyContext } from '../core/proxy.js';
import type { TextureProxy } from '../materials/index.js';
import type { Raster, Rasters } from '../text/rasters.js';
import type { LeafItem, Visuals } from './draw-tree.js';
import { rasterOfDrawing } from './drawing-raster.js';

/** How far a shadow fades, each way from its edge, for each pixel of blur. It then matches CSS's Gaussian closely. */
export const BLUR_REACH = 1.15;

/** What is worked out once to draw a leaf. */
export interface Visual {
  /** All that the item draws, from its `x` and `y`. */
  readonly ink: Bounds;
  readonly raster?: Raster;
  readonly image?: TextureProxy;
}

interface Watch {
  image: TextureProxy;
  texture: Texture | null;
  version: number | undefined;
}

/** Makes the visuals of one panel's items, and watches the images that can change with no command. */
export class ItemVisuals implements Visuals<Visual> {
  /** By key: images that are being decoded, and those that a proxy fills. */
  readonly watched = new Map<number, Watch>();

  constructor(
    private readonly context: ProxyContext,
    private readonly rasters: Rasters,
  ) {}

  create(item: LeafItem, key: number): Visual {
    if (item.kind === 'box') return { ink: inkOfBox(item) };
    if (item.kind === 'image') {
      const image = this.context.use(item.texture) as TextureProxy;
      const { texture } = image;
      if (image.external || !image.ready) this.watched.set(key, { image, texture, version: texture?.version });
      return { ink: boundsAt(0, 0, item.width, item.height), image };
    }
    const { rasters, context } = this;
    const raster = item.kind === 'text' ? rasters.ofText(item) : rasterOfDrawing(rasters, item, context.report);
    return { ink: raster.ink, raster };
  }

  release({ raster, image }: Visual, key: number): void {
    if (raster) this.rasters.release(raster);
    this.context.release(image);
    if (image) this.watched.delete(key);
  }

  /** Calls `onChange` for each image whose texture was replaced, or was given a new version, since the last call. */
  poll(onChange: (key: number) => void): void {
    for (const [key, watch] of this.watched) {
      const { texture, external, ready } = watch.image;
      if (ready && !external) this.watched.delete(key);
      if (texture === watch.texture && texture?.version === watch.version) continue;
      watch.texture = texture;
      watch.version = texture?.version;
      onChange(key);
    }
  }
}

function inkOfBox({ width, height, shadow }: BoxItem): Bounds {
  const box = boundsAt(0, 0, width, height);
  return shadow ? unite(box, shift(box, shadow.x, shadow.y, shadow.spread + shadow.blur * BLUR_REACH)) : box;
}
