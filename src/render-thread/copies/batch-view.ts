import type { Camera, Object3D, Texture } from 'three';
import type { CameraLists, Listed } from './camera-lists.js';
import type { CopySelection } from './copy-selection.js';
import type { RunList } from './run-list.js';
import type { ViewVolume } from './view-volume.js';

/** One batch's share of a camera's lists. It selects again only when the camera or the batch has changed. */
export class BatchView implements Listed {
  readonly lists: readonly RunList[];
  readonly volume: ViewVolume;
  readonly texture: Texture;
  /** Counts selections. */
  version = 0;
  private stale = true;

  /** `viewer` chooses the LODs, if that is not this view's own camera. */
  constructor(
    readonly all: CameraLists,
    private readonly selection: CopySelection,
    private readonly space: Object3D,
    private readonly viewer = selection.volume,
  ) {
    this.lists = selection.lists;
    this.volume = selection.volume;
    this.texture = all.texture.texture;
    all.add(this);
  }

  invalidate(): void {
    this.stale = this.all.stale = true;
  }

  look(camera: Camera): boolean {
    if (!this.volume.look(camera, this.space) && !this.stale) return false;
    this.stale = false;
    this.selection.select(this.viewer);
    this.version++;
    return true;
  }

  dispose(): void {
    this.all.delete(this);
  }
}
