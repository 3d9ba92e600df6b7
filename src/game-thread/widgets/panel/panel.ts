import { type Ray, Vector3 } from 'three';
import { checkNames } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import {
  PANEL_PROXY,
  PANEL_RECORD,
  type PanelMaterial,
  type PanelMessage,
  type PanelState,
} from '../../../shared/widgets/panel.js';
import type { Pair } from '../../../shared/widgets/placement.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { SnapshotChannel } from '../../core/handoff/snapshot-channel.js';
import { type Material, Texture } from '../../materials/index.js';
import type { MaterialResource } from '../../materials/material-resource.js';
import { useMaterial, useTexture } from '../../materials/use.js';
import { SceneComponent } from '../../scene/scene-component.js';
import { type ColorLike, toRgba } from '../../values/color.js';
import { checkOptions } from '../../values/schema.js';
import { Interaction } from '../interaction/interaction.js';
import { isInteractive, solidAreas } from '../interaction/solid.js';
import type { Widget } from '../tree/widget.js';
import { WidgetTree } from '../tree/widget-tree.js';
import { DrawList } from './draw-list.js';
import { PanelSet } from './panel-set.js';
import { PANEL_CHECKS, PANEL_DEFAULTS, type PanelSettings } from './panel-settings.js';
import { type PanelHit, PanelSurface } from './panel-surface.js';

export interface PanelOptions extends Partial<PanelSettings> {
  /** It fills the draw size. */
  content?: Widget;
}

const NO_SIZE: Pair = [0, 0];
const RECORD_BYTES = PANEL_RECORD.stride * 8;

/**
 * A tree of widgets, drawn into a texture and shown on a plane or a cylinder that faces +Z, or on the screen.
 *
 * @example
 * const clock = text('', { fontSize: 48 });
 * world.add(new Panel({ width: 2, arc: 1, background: '#112', content: clock }));
 * world.onTick(() => (clock.text = world.time.toFixed(1)));
 */
export class Panel extends SceneComponent {
  readonly proxy = PANEL_PROXY;
  /** @internal */
  readonly tree: WidgetTree = new WidgetTree(new DrawList(), () => this.shown || this.picture !== undefined);
  /** @internal */
  readonly surface: PanelSurface = new PanelSurface(this);
  private current: Readonly<PanelSettings> = PANEL_DEFAULTS;
  private laidOutSize = NO_SIZE;
  private picture: Texture | undefined;
  private pictureId: number | undefined;
  private usedMaterial: MaterialResource | undefined;
  private setId = 0;
  private interaction: Interaction | undefined;
  private channel!: SnapshotChannel;
  private stopFollowingCanvas: (() => void) | undefined;
  private readonly sent = { size: NO_SIZE, arc: 0, background: PANEL_DEFAULTS.background };
  private readonly due = { state: true, motion: true, redraw: false };

  constructor(options: PanelOptions = {}) {
    super();
    checkNames('Panel', options, ['content'], PANEL_CHECKS);
    const { content, ...settings } = options;
    this.set(settings).fitTree();
    this.content = content;
  }

  get settings(): Readonly<PanelSettings> {
    return this.current;
  }

  get content(): Widget | undefined {
    return this.tree.content;
  }

  set content(content: Widget | undefined) {
    this.tree.content = content;
  }

  /** The setting of that name. `undefined` brings back the unlit surface too. */
  get material(): Material | null {
    return this.current.material;
  }

  set material(material: Material | null | undefined) {
    this.set({ material: material ?? null });
  }

  /** In panel pixels. A side that follows the content is 0 until the panel is in a world and has been laid out. */
  get size(): Pair {
    const { tree, laidOutSize } = this;
    let width = this.extent(0);
    let height = this.extent(1);
    const isLaidOut = (width === undefined || height === undefined) && this.link && tree.layOut();
    width ??= isLaidOut ? tree.width : 0;
    height ??= isLaidOut ? tree.height : 0;
    if (width !== laidOutSize[0] || height !== laidOutSize[1]) this.laidOutSize = Object.freeze([width, height]);
    return this.laidOutSize;
  }

  /**
   * The picture, premultiplied by alpha, for any material or image widget. Once this is read, the panel has a render
   * target of its own and is redrawn even while out of view.
   */
  get texture(): Texture {
    if (this.picture) return this.picture;
    this.picture = new Texture({ name: 'panel', external: true });
    this.askToSend('state');
    return this.picture;
  }

  /** Changes the named settings. Only a new size, resolution or background redraws the picture. */
  set(changes: Partial<PanelSettings>): this {
    const checked = checkOptions('Panel.set()', PANEL_CHECKS, changes);
    const names = (Object.keys(changes) as (keyof PanelSettings)[]).filter(
      (name) => changes[name] !== undefined && changes[name] !== this.current[name],
    );
    const wasInteractive = isInteractive(this);
    const settings = { ...this.current };
    for (const name of names) settings[name] = checked[name] as never;
    if (settings.material && settings.space === 'screen') {
      const message = "a panel in screen space takes no material. Set material to null, or space to 'world'.";
      throw new TwinloopError('INVALID_ARGUMENT', message);
    }
    if (this.link && names.includes('material')) this.takeMaterial(this.link, settings.material);
    this.current = Object.freeze(settings);
    if (isInteractive(this) !== wasInteractive) this.interaction?.refresh(this);
    for (const name of names) this.askToSend(name === 'arc' ? 'motion' : 'state');
    if (names.includes('drawSize')) this.followDrawSize();
    return this;
  }

  /**
   * Where a ray in the world meets the true surface. With `beyond`, the surface goes on past its edges, so that a drag
   * can leave it. A panel in screen space is never hit.
   */
  hitRay(ray: Ray, beyond = false): PanelHit | undefined {
    return this.surface.hitRay(ray, beyond);
  }

  /** The same for a CSS pixel of the canvas, in either space. */
  hitCanvas(x: number, y: number, beyond = false): PanelHit | undefined {
    return this.surface.hitCanvas(x, y, beyond);
  }

  /** Where a pixel of a panel in world space is in the world. */
  pixelToWorld(x: number, y: number, target = new Vector3()): Vector3 {
    return this.surface.pixelToWorld(x, y, target);
  }

  /** Where a pixel of the panel is on the canvas, in CSS pixels. `z` is positive if it is in front of the camera. */
  pixelToCanvas(x: number, y: number, target = new Vector3()): Vector3 {
    return this.surface.pixelToCanvas(x, y, target);
  }

  /** Lets a panel with `manualRedraw` show its changes. The request waits until the panel can be painted. */
  redraw(): void {
    this.askToSend('redraw');
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    this.channel = link.openChannel('a panel');
    this.setId = (link.use(PanelSet, () => new PanelSet()).link as ComponentLink).id;
    this.usedMaterial = undefined;
    this.takeMaterial(link, this.material);
    this.tree.connect(link);
    this.followDrawSize(link);
    this.interaction = Interaction.use(link);
    this.interaction.add(this);
  }

  /** @internal */
  override onRemove(): void {
    this.interaction?.remove(this);
    this.interaction = undefined;
    this.tree.disconnect();
    this.tree.drawList.forgetSent();
    this.pictureId = this.stopFollowingCanvas = undefined;
  }

  /** @internal */
  override describe(): number {
    return this.setId;
  }

  /** @internal */
  override publish(link: ComponentLink, fresh: boolean): void {
    const { due, sent, tree } = this;
    const { drawList } = tree;
    // A first picture with no widgets in it would flash, and would stay if redraws are manual.
    const isReady = tree.layOut();
    tree.paint();
    const size = isReady ? this.size : NO_SIZE;
    // Changes wait here, so that a renderer which has lost the picture can paint the same one again.
    const holds = this.current.manualRedraw && !due.redraw && size === sent.size && drawList.hasSent;
    const background = holds ? sent.background : this.current.background;
    const hasState = fresh || due.state || size !== sent.size || background !== sent.background;
    // A panel that only moves makes no message.
    if (hasState || drawList.hasChanges || due.redraw) {
      const message: PanelMessage = {};
      if (hasState) message.state = this.describeState(link, size, background);
      if (fresh && !holds) drawList.resend();
      if (link.renderSettings?.attached && (hasState || drawList.hasChanges)) message.areas = solidAreas(this);
      if (!holds && drawList.hasChanges) message.drawList = drawList.takeChanges(link);
      if (holds && fresh) message.drawList = drawList.takeSent();
      if (due.redraw) message.redraw = true;
      if (Object.keys(message).length > 0) link.send(message);
    }
    if (fresh) sent.arc = this.current.arc;
    if (fresh || due.motion) this.writeRecord(link);
    sent.size = size;
    sent.background = background;
    due.state = due.motion = due.redraw = false;
  }

  protected override onMove(): void {
    this.askToSend('motion');
  }

  protected override onShownChange(): void {
    this.interaction?.refresh(this);
    this.askToSend('state');
  }

  private askToSend(part: keyof Panel['due']): void {
    this.due[part] = true;
    if (part === 'state') for (const listener of this.tree.visibilityListeners) listener();
    this.markChanged();
  }

  /** If it throws, nothing has changed. */
  private takeMaterial(link: ComponentLink, material: Material | null): void {
    const former = this.usedMaterial;
    this.usedMaterial = material ? useMaterial(link, material) : undefined;
    if (former) link.release(former);
  }

  private describeMaterial({ id, material }: MaterialResource): PanelMaterial {
    return {
      id,
      blend: material.blend,
      movesVertices: material.source.definition.vertex !== '',
      hasPicture: [...material.parameters.values.values()].includes(this.picture as Texture),
    };
  }

  /** Undefined where the content decides. */
  private extent(axis: 0 | 1): number | undefined {
    const { drawSize } = this.current;
    if (drawSize === 'canvas') return Math.ceil(this.world?.viewport[axis ? 'height' : 'width'] ?? 0);
    const side = drawSize === 'content' ? drawSize : drawSize[axis];
    return side === 'content' ? undefined : side;
  }

  private fitTree(): void {
    const { width, height } = this.tree.root.options;
    if (width !== this.extent(0) || height !== this.extent(1)) this.tree.resize(this.extent(0), this.extent(1));
  }

  private followDrawSize(link = this.link): void {
    this.stopFollowingCanvas?.();
    const follows = this.current.drawSize === 'canvas';
    this.stopFollowingCanvas = follows ? link?.on('endOfTick', () => this.fitTree()) : undefined;
    this.fitTree();
  }

  private writeRecord({ heap }: ComponentLink): void {
    const record = this.channel.begin(RECORD_BYTES) / 8;
    this.writeMotion(heap.f64, record + PANEL_RECORD.motion);
    heap.f64[record + PANEL_RECORD.previousArc] = this.sent.arc;
    heap.f64[record + PANEL_RECORD.arc] = this.sent.arc = this.current.arc;
    this.channel.commit(RECORD_BYTES);
  }

  private describeState(link: ComponentLink, size: Pair, backdrop: ColorLike): PanelState {
    const { drawSize, pixelsPerMeter, arc, interactive, space, background, tint, opacity, ...asSet } = this.current;
    const { width, height, pivot } = this.surface.shape;
    const [red, green, blue, alpha] = toRgba('tint', tint);
    if (this.picture) this.pictureId ??= useTexture(link, this.picture).id;
    return {
      ...asSet,
      width,
      height,
      pivot,
      size,
      onScreen: space === 'screen',
      shown: this.shown,
      background: toRgba('background', backdrop),
      tint: [red, green, blue, alpha * opacity],
      texture: this.pictureId,
      material: this.usedMaterial && this.describeMaterial(this.usedMaterial),
    };
  }
}
