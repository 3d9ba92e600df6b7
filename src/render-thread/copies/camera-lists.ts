import type { Camera, Object3D } from 'three';
import { roundUp } from '../../shared/layout.js';
import { RecordTexture } from '../backend/record-texture.js';
import { withRoom } from '../backend/with-room.js';
import type { ProxyContext } from '../core/proxy.js';
import type { CopySelector } from './copy-selector.js';
import { RunList } from './run-list.js';
import { ViewVolume } from './view-volume.js';

/**
 * The run lists of every batch for one camera, in one texture. All are made and uploaded before the camera's first
 * draw, because an upload between two draws that read the texture would stall a tiled GPU.
 */
export class CameraLists {
  readonly texture: RecordTexture;
  readonly root: Object3D;
  /** In the root's space. */
  readonly volume = new ViewVolume();
  private readonly views = new Set<BatchView>();
  /** Those whose batches have changed. It is never shortened, so that it keeps its storage. */
  private readonly stale: (BatchView | undefined)[] = [];
  private staleCount = 0;
  private render = -1;
  private hasNewTolerance = false;
  private readonly staging = { u32: new Uint32Array(0) };

  constructor({ renderer, root }: ProxyContext) {
    this.texture = new RecordTexture(renderer, 'uvec4');
    this.root = root;
  }

  add(view: BatchView): void {
    if (view.isAdded) return;
    view.isAdded = true;
    this.views.add(view);
    this.invalidate(view);
  }

  invalidate(view: BatchView): void {
    if (!view.isAdded || view.isStale) return;
    this.stale[this.staleCount++] = view;
    view.isStale = true;
  }

  delete(view: BatchView): void {
    view.isAdded = false;
    this.views.delete(view);
    if (!view.isStale) return;
    view.isStale = false;
    const { stale } = this;
    stale[stale.indexOf(view)] = stale[--this.staleCount];
    stale[this.staleCount] = undefined;
  }

  /** For the next `update`. See `ViewVolume`. */
  setTolerance(tolerance: number, isShadow: boolean): void {
    const { volume } = this;
    if (tolerance !== volume.tolerance || isShadow !== volume.isShadow) this.hasNewTolerance = true;
    volume.tolerance = tolerance;
    volume.isShadow = isShadow;
  }

  /** For a draw. The main camera does not move within one `render`, however many draws that has. */
  updateOnce(camera: Camera, render: number): void {
    if (render !== this.render || this.staleCount > 0) this.update(camera);
    this.render = render;
  }

  /** Costs one comparison if neither the camera nor any batch has changed. */
  update(camera: Camera): void {
    const { stale, staleCount } = this;
    let hasNewRuns = false;
    if (this.volume.update(camera, this.root) || this.hasNewTolerance) {
      for (const view of this.views) if (view.select(camera)) hasNewRuns = true;
    } else {
      for (let index = 0; index < staleCount; index++) if (stale[index]?.select(camera)) hasNewRuns = true;
    }
    if (staleCount > 0) stale.fill(undefined, 0, staleCount);
    this.staleCount = 0;
    this.hasNewTolerance = false;
    if (hasNewRuns) this.upload();
  }

  dispose(): void {
    this.texture.dispose();
  }

  private upload(): void {
    const { staging, views } = this;
    let runCount = 0;
    for (const view of views) runCount += view.runCount;
    const words = roundUp(runCount, 4);
    staging.u32 = withRoom(staging.u32, words);
    let next = 0;
    for (const view of views)
      if (view.runCount > 0) for (const list of view.lists) next = list.writeTo(staging.u32, next);
    this.texture.upload(staging, 0, words * 4);
  }
}

/** One batch's share of a camera's lists. */
export class BatchView {
  /** By `listIndex`. */
  readonly lists: RunList[] = [];
  /** In the batch's space. */
  readonly volume: ViewVolume;
  /** Counts selections. */
  version = 0;
  /** Over all its lists. */
  count = 0;
  runCount = 0;
  isAdded = false;
  isStale = false;

  /** `viewer` is the main camera's volume, if that is not this view's own. */
  constructor(
    readonly all: CameraLists,
    private readonly selector: CopySelector,
    private readonly space: Object3D,
    lodCount: number,
    private readonly viewer?: ViewVolume,
  ) {
    this.growTo(lodCount);
    this.volume = space === all.root ? all.volume : new ViewVolume();
  }

  growTo(lodCount: number): void {
    while (this.lists.length < lodCount * 2) this.lists.push(new RunList());
  }

  /** Returns whether it has runs to upload. */
  select(camera: Camera): boolean {
    const { volume, lists } = this;
    if (volume !== this.all.volume) volume.update(camera, this.space);
    volume.tolerance = this.all.volume.tolerance;
    volume.isShadow = this.all.volume.isShadow;
    this.selector.select(volume, this.viewer ?? volume, lists);
    this.isStale = false;
    this.version++;
    this.count = this.runCount = 0;
    for (const list of lists) {
      this.count += list.count;
      this.runCount += list.runCount;
    }
    return this.runCount > 0;
  }
}

/** For the camera that the world is seen through. */
export const createMainLists = (context: ProxyContext) => new CameraLists(context);

/** For each other camera in turn: those of shadows, and a host's mirrors. */
export const createOtherLists = (context: ProxyContext) => new CameraLists(context);
