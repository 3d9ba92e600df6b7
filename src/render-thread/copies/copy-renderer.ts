import { type Camera, type Frustum, type IUniform, type Object3D, Sphere, Vector3 } from 'three';
import type { Pass } from '../../shared/materials/shader-map.js';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { wantsLevels } from '../assets/levels/model-levels.js';
import type { ProxyContext } from '../core/proxy.js';
import { type Anchor, createSharedAnchor } from './anchor.js';
import { BatchView, createMainLists, createOtherLists } from './camera-lists.js';
import type { CopyFactory } from './copy-factory.js';
import { CopySelector } from './copy-selector.js';
import { type CopySource, MIRRORED, UNMIRRORED } from './copy-source.js';
import type { LodCursor } from './lod-cursor.js';
import { PartDraws } from './part-draws.js';
import type { DrawGroup, Poser } from './poser.js';
import { UsableLevels } from './usable-levels.js';
import { createViewer, type Viewer } from './viewer.js';

/** From about here, a GPU takes longer over a copy than the CPU takes to test it. */
const HEAVY_VERTICES = 256;
const WINDINGS = [UNMIRRORED, MIRRORED];

export interface CopyRendererOptions {
  source: CopySource;
  poser: Poser;
  factory: CopyFactory;
  /** Those of the factory's `fetchCopy`. If `anchor` is among them, it is the one that the renderer keeps up to date. */
  uniforms: Record<string, IUniform>;
  /** More of them, which differ from group to group. */
  groupUniforms?(context: ProxyContext, style: BatchDescription, group: DrawGroup): object;
  /** What the copies' poses are relative to. The root by default. */
  space?: Object3D;
  /** A `SPHERE` round the model in the poses that are drawn, if the style's is not. It may change. */
  sphere?: ArrayLike<number>;
  /** Whether copies at the edge of the view are culled one by one. By default, those of a model with many vertices are. */
  heavy?: boolean;
}

const worldBounds = new Sphere();
const pose = new Float64Array(POSE.stride);
const middle = new Float64Array(SPHERE.stride);

/**
 * Draws the copies of a model that a source holds, posed by a poser. Static meshes, instances, mesh particles, skeletal
 * meshes and crowds all get their culling, LODs, order, mirroring, precision and shadows from here.
 */
export class CopyRenderer {
  readonly anchor: Anchor;
  readonly uniforms: Record<string, IUniform>;
  readonly main: BatchView;
  private readonly other: BatchView;
  private readonly selector: CopySelector;
  private readonly space: Object3D;
  /** The point of the model's space from which posed vertices count, as the source's poses see it. */
  private readonly origin: Vector3;
  private readonly viewer: Viewer;
  /** None for a model that gets no generated levels. */
  private readonly usable: UsableLevels | undefined;
  /** The poser's, and then those of the generated levels. */
  private readonly groups: DrawGroup[];
  private draws: PartDraws[] = [];
  /** For each group, a bit for each pair of a copy's winding and a pose's that has draws. */
  private readonly drawnWindings: number[] = [];
  private arranged = 0;
  private hasNewLevels = false;

  constructor(
    readonly context: ProxyContext,
    public style: BatchDescription,
    readonly options: CopyRendererOptions,
  ) {
    const { source, poser, factory, uniforms, space = context.root, sphere = style.sphere } = options;
    const { lods, primitives } = poser.model.data;
    const vertexCount = lods[0].parts.reduce((sum, part) => sum + primitives[part.primitive].vertexCount, 0);
    const { heavy = vertexCount >= HEAVY_VERTICES } = options;
    this.space = space;
    this.anchor = context.shared(createSharedAnchor, space).anchor;
    this.origin = factory.centred ? new Vector3() : poser.model.origin;
    this.uniforms = { anchor: { value: new Vector3() }, modelOrigin: { value: this.origin }, ...uniforms };
    this.viewer = context.shared(createViewer);
    this.usable =
      poser.levelGroups && wantsLevels(poser.model.data) ? new UsableLevels(context, poser.model) : undefined;
    this.groups = [...poser.groups];
    this.selector = new CopySelector(source, { lods, sphere, lodRadius: style.sphere[SPHERE.radius], heavy });
    this.main = new BatchView(context.shared(createMainLists), this.selector, space, lods.length);
    this.other = new BatchView(context.shared(createOtherLists), this.selector, space, lods.length, this.main.volume);
    this.setStyle(style);
    this.main.all.add(this.main);
  }

  /** Changes all but the model. What is drawn stays until the new shaders are ready. */
  setStyle(style: BatchDescription): void {
    this.style = style;
    this.selector.sorted = style.blends.includes(true);
    if (this.usable?.update(style)) this.takeLevels(this.usable);
    for (const draws of this.draws) draws.restyle();
    this.addDraws(UNMIRRORED);
    // What casts no shadow is not culled and sorted for every light. A host's camera adds it by drawing it.
    const { other } = this;
    if (style.castShadow) other.all.add(other);
    else other.all.delete(other);
  }

  /** Takes in changes of the source. Call it from `update`, so that all batches are ready before any is prepared. */
  refresh(): void {
    const { selector, space, main, other } = this;
    const scale = space === this.context.root ? 1 : space.matrix.getMaxScaleOnAxis();
    selector.margin = this.style.boundsMargin / (scale || 1);
    selector.measure();
    this.addDraws(selector.windings);
    main.all.invalidate(main);
    other.all.invalidate(other);
  }

  prepare(): void {
    const { main, other, anchor, usable } = this;
    if (usable?.update(this.style)) this.hasNewLevels = true;
    // A new draw has no old shader to go on with, so its copies would vanish while the others wait for theirs.
    if (usable && this.hasNewLevels && this.draws.every(({ ready }) => ready)) this.takeLevels(usable);
    main.all.setTolerance(this.viewer.tolerance(), false);
    // Below 0, apart from the numbers of three's renders.
    main.all.updateOnce(this.context.camera, -2 - this.viewer.preparations);
    if (main.version === this.arranged) return;
    this.arranged = main.version;
    anchor.follow(main.volume.eye);
    this.uniforms.anchor.value.subVectors(anchor.position, this.origin);
    if (main.lists.length > 2) other.all.invalidate(other);
    for (const draws of this.draws) draws.arrange();
  }

  viewFrom(camera: Camera, pass: Pass): BatchView {
    const { context, main, other, viewer } = this;
    if (camera !== context.camera) {
      other.all.add(other);
      other.all.setTolerance(viewer.toleranceOf(camera, pass), pass !== 'color');
      other.all.update(camera);
      return other;
    }
    if (this.usable) viewer.noteDraw();
    main.all.updateOnce(camera, context.renderer.info.render.frame);
    return main;
  }

  /** Whether the camera of `frustum` may see a copy at one of a group's LODs. One that cannot is spared the draw call. */
  mayShow(lods: LodCursor, frustum: Frustum): boolean {
    const { main, selector } = this;
    if (selector.windings === 0) return false;
    const kind = main.lists.length > 2 ? this.viewer.kindOf(frustum) : undefined;
    if (kind === 'main') return lods.hasCopies(main);
    if (!frustum.intersectsSphere(worldBounds.copy(selector.whole).applyMatrix4(this.space.matrixWorld))) return false;
    if (selector.errors.length > 0) return kind !== 'shadow' || lods.first > 0 || selector.mayNeedFinest(main.volume);
    if (lods.hasCopies(main) || main.count < selector.count) return true;
    // The main camera has put every copy in another list, as all cameras will, unless a host has moved it since.
    main.all.update(this.context.camera);
    return lods.hasCopies(main) || main.count < selector.count;
  }

  /** Finds the middle of one part of one copy, as seen from the anchor. */
  findMiddle(group: DrawGroup, part: number, copy: number, point: Vector3): Vector3 {
    const { source, poser } = this.options;
    poser.posePoint(group, part, copy, point.copy((group.geometry.boundingSphere as Sphere).center));
    point.add(this.origin).toArray(middle);
    source.readPose(copy, pose);
    placeSphere(middle, pose, middle);
    source.leaveFrame?.(copy, middle, 0);
    return point.fromArray(middle).sub(this.anchor.position);
  }

  dispose(): void {
    for (const draws of this.draws) draws.dispose();
    for (const view of [this.main, this.other]) view.all.delete(view);
  }

  /** Brings the draws of the generated levels in line with what is usable. They need no shader that LOD 0 does not. */
  private takeLevels({ levels, errors, merges }: UsableLevels): void {
    const { main, other, selector, groups, style } = this;
    const { poser } = this.options;
    const own = poser.groups.length;
    const wanted = (levels ? (poser.levelGroups?.(levels, merges) ?? []) : []).flatMap((group) =>
      style.blends[group.material] ? splitByLod(group) : [group],
    );
    this.hasNewLevels = false;
    selector.errors = errors;
    for (const view of [main, other]) {
      view.growTo((levels?.errors.length ?? 0) + 1);
      view.all.invalidate(view);
    }
    if (wanted.length === groups.length - own && wanted.every((group, at) => group === groups[own + at])) return;
    const dropped = new Set(groups.splice(own, Infinity, ...wanted));
    for (const draws of this.draws) if (dropped.has(draws.group)) draws.dispose();
    this.draws = this.draws.filter(({ group }) => !dropped.has(group));
    this.drawnWindings.length = own;
    this.addDraws(selector.windings | UNMIRRORED);
  }

  /** A draw has one front face, so each pair of windings gets its own when it first occurs. */
  private addDraws(copyWindings: number): void {
    const { poser } = this.options;
    for (let index = 0; index < this.groups.length; index++) {
      const group = this.groups[index];
      const poseWindings = poser.windingsOf(group);
      for (let pair = 0; pair < 4; pair++) {
        const copyWinding = WINDINGS[pair >> 1];
        const poseWinding = WINDINGS[pair & 1];
        const occurs = copyWindings & copyWinding && poseWindings & poseWinding;
        if (!occurs || this.drawnWindings[index] & (1 << pair)) continue;
        this.drawnWindings[index] |= 1 << pair;
        this.draws.push(new PartDraws(this, group, copyWinding, poseWinding));
      }
    }
  }
}

const splitGroups = new WeakMap<DrawGroup, DrawGroup[]>();

/** What blends needs an object for each LOD, for three to order among all else that blends. */
function splitByLod(group: DrawGroup): DrawGroup[] {
  const { lod, ranges } = group;
  if (!ranges) return [group];
  const split =
    splitGroups.get(group) ??
    Array.from({ length: ranges.length / 2 }, (_, level) => ({
      ...group,
      lod: lod + level,
      ranges: ranges.subarray(level * 2, level * 2 + 2),
    }));
  splitGroups.set(group, split);
  return split;
}
