import { Group, type IUniform, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { roundUp } from '../../shared/layout.js';
import { MOTION } from '../../shared/pose.js';
import {
  CROWD_CHANNELS,
  type CrowdDescription,
  type CrowdMesh,
  type CrowdMessage,
} from '../../shared/skeletal/crowd.js';
import { RecordTexture } from '../backend/record-texture.js';
import { ViewVolume } from '../copies/view-volume.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';
import type { BakedClipsProxy } from './baked-clips-proxy.js';
import { CharacterLevel } from './character-level.js';
import { CROWD_FACTORY } from './crowd-factory.js';
import { type MemberRange, MemberSorter, type SortedMesh } from './member-sorter.js';

interface DrawnMesh extends SortedMesh {
  clips: BakedClipsProxy;
  levels: { level: CharacterLevel; firstInOrder: IUniform<number> }[];
}

/** Draws a crowd with one call for each mesh, level of detail and part. */
export class CrowdProxy implements RenderProxy {
  private readonly group = new Group();
  private readonly members: RecordTexture;
  private readonly order: RecordTexture;
  private readonly uniforms: Record<string, IUniform>;
  private readonly motion = new Float64Array(MOTION.stride);
  private readonly sorter = new MemberSorter();
  private readonly view = new ViewVolume();
  private readonly range: MemberRange;
  /** The tick that wrote each channel. */
  private readonly ticks = [0, 0];
  private meshes: (DrawnMesh | undefined)[] = [];
  private levelCount = 0;
  private moving = false;
  private sorted = false;

  constructor(
    private readonly context: ProxyContext,
    private readonly description: CrowdDescription,
  ) {
    const { layout, dt, crossFade } = description;
    this.members = new RecordTexture(context.renderer, 'uvec4');
    this.order = new RecordTexture(context.renderer, 'uvec4');
    this.range = { first: 0, count: 0, stride: layout.stride, shape: layout.shape };
    this.uniforms = {
      members: { value: this.members.texture },
      order: { value: this.order.texture },
      memberTexels: { value: layout.stride / 4 },
      fadeTexel: { value: layout.fade / 4 },
      shapeTexel: { value: layout.shape / 4 },
      tintTexel: { value: layout.tint / 4 },
      tickBlend: { value: 1 },
      tickSeconds: { value: dt },
      fadeSeconds: { value: crossFade },
    };
    this.group.matrixAutoUpdate = false;
    context.root.add(this.group);
  }

  message(list: CrowdMessage): void {
    const old = this.meshes;
    this.levelCount = 0;
    this.meshes = list.map((entry, index) => {
      const clips = entry && this.context.find<BakedClipsProxy>(entry.clips);
      if (!entry || !clips) return undefined;
      const mesh = old[index]?.clips === clips ? old[index] : this.createMesh(clips, entry);
      for (const { level } of mesh.levels) level.setAppearance(entry);
      mesh.firstLevel = this.levelCount;
      this.levelCount += mesh.levels.length;
      return mesh;
    });
    for (const mesh of old) if (!this.meshes.includes(mesh)) disposeMesh(mesh);
    this.sorted = false;
  }

  records({ channel, pointer, bytes, tick }: Readonly<RecordRange>): void {
    const { heap } = this.context;
    this.ticks[channel] = tick;
    if (channel === CROWD_CHANNELS.frame) {
      for (let index = 0; index < MOTION.stride; index++) this.motion[index] = heap.f64[pointer / 8 + index];
      this.moving = true;
      return;
    }
    this.members.upload(heap, pointer, bytes);
    this.range.first = pointer / 4;
    this.range.count = bytes / 4 / this.range.stride;
    this.sorted = false;
  }

  update(frame: Readonly<Frame>): boolean {
    if (this.moving) {
      const blend = blendFor(frame, this.ticks[CROWD_CHANNELS.frame]);
      applyMotion(this.group, this.motion, 0, blend);
      this.group.updateMatrix();
      this.group.updateMatrixWorld();
      this.moving = blend < 1;
    }
    this.uniforms.tickBlend.value = blendFor(frame, this.ticks[CROWD_CHANNELS.members]);
    return this.moving || this.uniforms.tickBlend.value < 1;
  }

  prepare(): void {
    const { meshes, range, sorter, context } = this;
    const { culling } = this.description;
    this.group.visible = range.count > 0;
    if (range.count === 0) return;
    if (!culling && this.levelCount === 1) {
      this.showAll();
      return;
    }
    for (const mesh of meshes) {
      if (!mesh || mesh.reach === mesh.clips.reach) continue;
      mesh.reach = mesh.clips.reach;
      this.sorted = false;
    }
    if (!this.view.look(context.camera, this.group) && this.sorted) return;
    this.sorted = true;
    // Drawing one that is out of view is never wrong, so a sample may decide that culling is not worth its time.
    if (this.levelCount === 1 && sorter.seemsAllInView(context.heap, range, meshes, this.view)) {
      this.showAll();
      return;
    }
    sorter.sort(context.heap, range, meshes, this.levelCount, this.view, culling);
    this.order.upload({ u32: sorter.order, f32: context.heap.f32 }, 0, roundUp(range.count, 4) * 4);
    const { starts } = sorter;
    for (const mesh of meshes) {
      for (let lod = 0; mesh && lod < mesh.levels.length; lod++) {
        const group = (mesh.firstLevel + lod) * 2;
        show(mesh.levels[lod], starts[group], starts[group + 1] - starts[group], starts[group + 2] - starts[group]);
      }
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const mesh of this.meshes) disposeMesh(mesh);
    this.members.dispose();
    this.order.dispose();
  }

  /** For a crowd of one level. It draws the records as they lie. */
  private showAll(): void {
    const { count } = this.range;
    for (const mesh of this.meshes) if (mesh) show(mesh.levels[0], -1, count, count);
  }

  private createMesh(clips: BakedClipsProxy, appearance: CrowdMesh): DrawnMesh {
    const { model, frames } = clips;
    const { lods } = model.data;
    const bounds = new Sphere(undefined, Infinity);
    const levels = lods.map((_, lod) => {
      const firstInOrder = { value: -1 };
      const uniforms = { ...this.uniforms, firstInOrder };
      const options = { model, lod, frames, bounds, appearance, uniforms, factory: CROWD_FACTORY };
      const level = new CharacterLevel(this.context, options);
      this.group.add(level.group);
      return { level, firstInOrder };
    });
    return { clips, levels, lods, radius: clips.radius, reach: 0, margin: appearance.boundsMargin, firstLevel: 0 };
  }
}

function show({ level, firstInOrder }: DrawnMesh['levels'][number], first: number, seen: number, count: number): void {
  firstInOrder.value = first;
  level.seenCount = seen;
  level.count = count;
  level.group.visible = count > 0;
}

function disposeMesh(mesh: DrawnMesh | undefined): void {
  for (const { level } of mesh?.levels ?? []) level.dispose();
}
