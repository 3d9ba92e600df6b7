import type { RecordRange } from '../../shared/handoff/transport.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import { RadixSort } from '../../shared/particles/radix-sort.js';
import {
  CLIP_CODE,
  CROWD_CHANNELS,
  CROWD_FRAME,
  type CrowdDescription,
  type CrowdMesh,
  type CrowdMessage,
  MEMBER,
  meshOf,
} from '../../shared/skeletal/crowd.js';
import { countTriangles, wantsLevels } from '../assets/levels/model-levels.js';
import { RecordTexture } from '../backend/record-texture.js';
import { CopyRenderer } from '../copies/copy-renderer.js';
import { MovingSpace } from '../copies/moving-space.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import type { BakedClipsProxy } from './baked-clips-proxy.js';
import { CROWD_FACTORY } from './crowd-factory.js';
import { CrowdMembers } from './crowd-members.js';
import { CrowdPoser } from './crowd-poser.js';
import type { Impostors } from './impostors/impostors.js';
import type { MemberRange } from './member-range.js';
import { IMPOSTOR_MINIMUM } from './member-selector.js';

interface DrawnMesh {
  members: CrowdMembers;
  renderer: CopyRenderer;
  /** How many clips were baked when it was last refreshed. */
  clipCount: number;
  impostors?: Impostors;
  isDisposed?: boolean;
}

/** Uploads a crowd's records, and shares them out among the entries of its mesh list. Each entry has a renderer. */
export class CrowdProxy implements RenderProxy {
  private readonly space: MovingSpace;
  private readonly texture: RecordTexture;
  private readonly uniforms;
  private readonly range: MemberRange;
  private readonly byMesh = new RadixSort();
  private membersTick = 0;
  private meshes: (DrawnMesh | undefined)[] = [];
  private hasChanged = false;

  constructor(
    private readonly context: ProxyContext,
    private readonly description: CrowdDescription,
  ) {
    const { layout, dt, crossFade } = description;
    this.space = new MovingSpace(context);
    this.texture = new RecordTexture(context.renderer, 'uvec4');
    this.range = { first: 0, count: 0, stride: layout.stride, shape: layout.shape };
    this.uniforms = {
      members: { value: this.texture.texture },
      memberTexels: { value: layout.stride / 4 },
      fadeTexel: { value: layout.fade / 4 },
      shapeTexel: { value: layout.shape / 4 },
      tintTexel: { value: layout.tint / 4 },
      tickBlend: { value: 1 },
      tickSeconds: { value: dt },
      fadeSeconds: { value: crossFade },
    };
  }

  message(list: CrowdMessage): void {
    const old = this.meshes;
    this.meshes = list.map((entry, index) => {
      const clips = entry && this.context.find<BakedClipsProxy>(entry.clips);
      if (!entry || !clips) return undefined;
      const style = this.description.culling ? entry : { ...entry, boundsMargin: Infinity };
      const kept = old[index];
      if (kept?.members.clips !== clips) return this.createMesh(clips, style);
      const former = kept.renderer.style;
      // Which parts are merged depends on which materials blend.
      if (former.blends.some((blends, slot) => blends !== style.blends[slot])) {
        const { materials, castShadow } = former;
        return this.createMesh(clips, { ...style, former: { materials, castShadow } });
      }
      kept.renderer.setStyle(style);
      return kept;
    });
    for (const mesh of old) if (!this.meshes.includes(mesh)) this.disposeMesh(mesh);
    this.hasChanged = true;
  }

  records(range: Readonly<RecordRange>): void {
    if (range.channel === CROWD_CHANNELS.frame) {
      this.space.receive(range);
      this.uniforms.tickSeconds.value = this.context.heap.f64[range.pointer / 8 + CROWD_FRAME.step];
      return;
    }
    this.texture.upload(this.context.heap, range.pointer, range.bytes);
    this.range.first = range.pointer / 4;
    this.range.count = range.bytes / 4 / this.range.stride;
    this.membersTick = range.tick;
    this.hasChanged = true;
  }

  update(frame: Readonly<Frame>): boolean {
    const { tickBlend } = this.uniforms;
    if (this.hasChanged) this.assignMembers();
    if (this.space.move(frame) || this.hasChanged) for (const mesh of this.meshes) if (mesh) refresh(mesh);
    this.hasChanged = false;
    tickBlend.value = blendFor(frame, this.membersTick);
    return this.space.isMoving || tickBlend.value < 1;
  }

  prepare(): void {
    for (const mesh of this.meshes) {
      // A clip may arrive while the crowd is at rest, and reach further or wind another way.
      if (mesh && mesh.clipCount !== mesh.members.clips.clips.size) refresh(mesh);
      mesh?.impostors?.prepare();
      mesh?.renderer.prepare();
      mesh?.impostors?.finish();
    }
  }

  dispose(): void {
    for (const mesh of this.meshes) this.disposeMesh(mesh);
    this.space.removeFromParent();
    this.texture.dispose();
  }

  /** With one mesh, no record is read. */
  private assignMembers(): void {
    const { meshes, byMesh } = this;
    const { first, count, stride } = this.range;
    if (meshes.length === 1) {
      meshes[0]?.members.assign(0, count);
      return;
    }
    const { u32 } = this.context.heap;
    byMesh.reset(count);
    const { keys } = byMesh;
    for (let index = 0; index < count; index++) keys[index] = meshOf(u32[first + index * stride + MEMBER.clipCode]);
    byMesh.sort(meshOf(CLIP_CODE.mask));
    const { order } = byMesh;
    for (let mesh = 0, end = 0; mesh < meshes.length; mesh++) {
      const start = end;
      while (end < count && keys[order[end]] === mesh) end++;
      meshes[mesh]?.members.assign(start, end - start, order);
    }
  }

  private createMesh(clips: BakedClipsProxy, style: CrowdMesh): DrawnMesh {
    const { context, uniforms, space } = this;
    context.use(clips);
    const members = new CrowdMembers(context.heap, this.range, clips, style.sphere[SPHERE.radius]);
    const poser = new CrowdPoser(context.heap, members, style.blends, this.range.shape > 0);
    const renderer = new CopyRenderer(context, style, {
      source: members,
      poser,
      factory: CROWD_FACTORY,
      uniforms,
      space,
      heavy: this.description.culling,
    });
    const mesh = { members, renderer, clipCount: 0 };
    if (this.suitsImpostors(poser)) context.hold(this.addImpostors(mesh, poser));
    return mesh;
  }

  /** What can be told before their code is downloaded. */
  private suitsImpostors({ model, groups }: CrowdPoser): boolean {
    const { capacity, layout } = this.description;
    const isPlain =
      !layout.shape && !model.farOrigin && groups.every(({ mode, morphs }) => mode === 'triangles' && !morphs);
    const gains = capacity >= IMPOSTOR_MINIMUM.members && countTriangles(model.data) >= IMPOSTOR_MINIMUM.triangles;
    return isPlain && gains && wantsLevels(model.data);
  }

  private async addImpostors(mesh: DrawnMesh, poser: CrowdPoser): Promise<void> {
    const { Impostors } = await import('./impostors/impostors.js');
    if (!mesh.isDisposed)
      mesh.impostors = new Impostors(this.context, mesh.renderer, mesh.members, poser, this.description);
  }

  private disposeMesh(mesh: DrawnMesh | undefined): void {
    if (!mesh) return;
    mesh.isDisposed = true;
    mesh.impostors?.dispose();
    mesh.renderer.dispose();
    this.context.release(mesh.members.clips);
  }
}

function refresh(mesh: DrawnMesh): void {
  mesh.clipCount = mesh.members.clips.clips.size;
  mesh.renderer.refresh();
}
