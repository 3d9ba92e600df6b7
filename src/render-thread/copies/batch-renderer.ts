import { Box3, type Camera, type IUniform, Object3D, Sphere, Vector3 } from 'three';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { type DrawnModel, findModel } from '../assets/drawn-model.js';
import type { ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import type { PaintProxy } from '../paint/paint-proxy.js';
import { paintUniforms } from '../paint/paint-uniforms.js';
import { BatchView } from './batch-view.js';
import { createMainLists, createOtherLists } from './camera-lists.js';
import { type CopySource, MIRRORED, UNMIRRORED } from './copy-page.js';
import { CopySelection } from './copy-selection.js';
import { type DrawOwner, PartDraws } from './part-draws.js';
import { PartGroups } from './part-groups.js';

/** The anchor follows the camera in steps of this many metres. A float is good to 2 micrometres at that distance. */
const ANCHOR_STEP = 16;
/** From about here, a GPU takes longer over a copy than the CPU takes to test it. */
const HEAVY_VERTICES = 256;

export interface BatchRendererOptions {
  source: CopySource;
  factory: VertexFactory;
  /** Those of the factory's `fetchCopy`. */
  uniforms: Record<string, IUniform>;
  /** What the copies' poses are relative to. */
  space: Object3D;
}

/** The batches of one model share its geometries, so that going from one's draw to the next binds less. */
const sharedParts = new WeakMap<DrawnModel, { parts: PartGroups; users: number }>();
const box = new Box3();
const corner = new Vector3();

/** Culls and draws the copies of a model that a source holds. */
export class BatchRenderer implements DrawOwner {
  readonly source: CopySource;
  readonly factory: VertexFactory;
  readonly uniforms: Record<string, IUniform>;
  readonly anchor = new Object3D();
  readonly worldBounds = new Sphere();
  readonly main: BatchView;
  private readonly other: BatchView;
  private readonly space: Object3D;
  private readonly model: DrawnModel;
  private readonly parts: PartGroups;
  private readonly draws: PartDraws[] = [];
  private readonly bounds = new Sphere();
  private readonly hasLods: boolean;
  /** The windings that have draws. */
  private windings = 0;
  private arranged = 0;

  constructor(
    readonly context: ProxyContext,
    readonly description: BatchDescription,
    { source, factory, uniforms, space }: BatchRendererOptions,
  ) {
    const model = findModel(context, description.model);
    const { lods, primitives } = model.data;
    const vertices = lods[0].parts.reduce((sum, part) => sum + primitives[part.primitive].vertexCount, 0);
    const rules = {
      ...description,
      lods,
      sorted: description.blends.includes(true),
      heavy: vertices >= HEAVY_VERTICES,
    };
    this.source = source;
    this.factory = factory;
    this.space = space;
    this.hasLods = lods.length > 1;
    this.model = model;
    const shared = sharedParts.get(model) ?? { parts: new PartGroups(model), users: 0 };
    sharedParts.set(model, shared);
    shared.users++;
    this.parts = shared.parts;
    this.uniforms = {
      ...uniforms,
      anchor: { value: this.anchor.position },
      placements: { value: this.parts.placements },
    };
    this.main = new BatchView(context.shared(createMainLists), new CopySelection(source, rules), space);
    this.other = new BatchView(
      context.shared(createOtherLists),
      new CopySelection(source, rules),
      space,
      this.main.volume,
    );
    this.anchor.matrixAutoUpdate = false;
    space.add(this.anchor);
    this.addDraws(UNMIRRORED);
  }

  /** Takes in changes of the source. Call it from `update`, so that all batches are ready before any is prepared. */
  refresh(): void {
    const { source, description } = this;
    let windings = 0;
    let bounded = true;
    box.makeEmpty();
    for (let index = 0; index < source.pages.length; index++) {
      const page = source.pages[index];
      if (page.windings === 0) continue;
      windings |= page.windings;
      if (page.bounds === 'stale') page.measure(source, description.sphere);
      if (page.bounds === 'unknown') bounded = false;
      const reach = page.spread + page.greatestRadius + description.boundsMargin;
      box.expandByPoint(corner.copy(page.centre).addScalar(reach)).expandByPoint(corner.addScalar(-2 * reach));
    }
    box.getBoundingSphere(this.bounds);
    if (!bounded) this.bounds.radius = Infinity;
    this.anchor.visible = windings !== 0;
    if (windings & ~this.windings) this.addDraws(MIRRORED);
    this.main.invalidate();
    this.other.invalidate();
  }

  prepare(): void {
    const { main, anchor } = this;
    main.all.look(this.context.camera);
    this.worldBounds.copy(this.bounds).applyMatrix4(this.space.matrixWorld);
    if (main.version === this.arranged) return;
    this.arranged = main.version;
    corner.copy(main.volume.eye).divideScalar(ANCHOR_STEP).round().multiplyScalar(ANCHOR_STEP);
    if (!corner.equals(anchor.position)) {
      anchor.position.copy(corner);
      anchor.updateMatrix();
    }
    if (this.hasLods) this.other.invalidate();
    for (const draws of this.draws) draws.arrange();
  }

  viewFrom(camera: Camera): BatchView {
    const { context, main, other } = this;
    if (camera === context.camera) {
      main.all.lookOnce(camera, context.renderer.info.render.frame);
      return main;
    }
    other.all.look(camera);
    return other;
  }

  dispose(): void {
    for (const draws of this.draws) draws.dispose();
    this.main.dispose();
    this.other.dispose();
    const shared = sharedParts.get(this.model);
    if (shared && --shared.users === 0 && sharedParts.delete(this.model)) this.parts.dispose();
    this.anchor.removeFromParent();
  }

  private addDraws(winding: number): void {
    this.windings |= winding;
    const { context, description } = this;
    const { data } = this.model;
    const paint = description.paint === undefined ? undefined : context.find<PaintProxy>(description.paint);
    for (const group of this.parts.groups) {
      const uniforms = paintUniforms(paint, data, group.lod, group.firstPart);
      this.draws.push(new PartDraws(this, group, winding === MIRRORED, uniforms));
    }
  }
}
