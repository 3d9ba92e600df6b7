import type { Camera, Object3D } from 'three';
import { roundUp } from '../../shared/layout.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext } from '../core/proxy.js';
import type { RunList } from './run-list.js';
import { ViewVolume } from './view-volume.js';

/** Staging memory above this is given back once a small part of it is enough. */
const KEPT_WORDS = 2 ** 16;

/** A batch, as far as one camera's lists go. */
export interface Listed {
  readonly lists: readonly RunList[];
  /** Brings the lists up to date, and says whether they may have changed. */
  look(camera: Camera): boolean;
}

/**
 * The run lists of every batch for one camera, in one texture. All are made and uploaded before the camera's first
 * draw, because an upload between two draws that read the texture would stall a tiled GPU.
 */
export class CameraLists {
  readonly texture: RecordTexture;
  /** Set when a batch has changed. */
  stale = false;
  private render = -1;
  private readonly members = new Set<Listed>();
  private readonly volume = new ViewVolume();
  private readonly root: Object3D;
  private readonly staging = { u32: new Uint32Array(0), f32: new Float32Array(0) };

  constructor({ renderer, root }: ProxyContext) {
    this.texture = new RecordTexture(renderer, 'uvec4');
    this.root = root;
  }

  add(member: Listed): void {
    this.members.add(member);
    this.stale = true;
  }

  delete(member: Listed): void {
    this.members.delete(member);
  }

  /** For a draw. The main camera does not move within one `render`, however many draws that has. */
  lookOnce(camera: Camera, render: number): void {
    if (render !== this.render || this.stale) this.look(camera);
    this.render = render;
  }

  /** Costs one comparison if neither the camera nor any batch has changed. */
  look(camera: Camera): void {
    if (!this.volume.look(camera, this.root) && !this.stale) return;
    this.stale = false;
    let changed = false;
    let runCount = 0;
    for (const member of this.members) {
      if (member.look(camera)) changed = true;
      for (const list of member.lists) runCount += list.runCount;
    }
    if (changed) this.upload(roundUp(runCount, 4));
  }

  dispose(): void {
    this.texture.dispose();
  }

  private upload(words: number): void {
    const { staging } = this;
    if (words > staging.u32.length || staging.u32.length > Math.max(words * 16, KEPT_WORDS))
      staging.u32 = new Uint32Array(words * 2);
    let next = 0;
    for (const { lists } of this.members) for (const list of lists) next = list.writeTo(staging.u32, next);
    this.texture.upload(staging, 0, words * 4);
  }
}

/** For the camera that the world is seen through. */
export const createMainLists = (context: ProxyContext) => new CameraLists(context);

/** For each other camera in turn: those of shadows, and a host's mirrors. */
export const createOtherLists = (context: ProxyContext) => new CameraLists(context);
