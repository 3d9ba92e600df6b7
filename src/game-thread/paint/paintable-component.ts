import { Matrix4 } from 'three';
import type { ModelPose } from '../../shared/assets/pose-vertices.js';
import { checkNumber, invalid, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { MEGABYTE } from '../../shared/heap.js';
import { paintLayoutOf } from '../../shared/paint/paint-layout.js';
import type { Model } from '../assets/model.js';
import type { Material } from '../materials/index.js';
import { SceneComponent } from '../scene/scene-component.js';
import {
  BRUSH_DEFAULTS,
  type PaintBoxOptions,
  type PaintCapsuleOptions,
  type PaintFillOptions,
  type PaintSphereOptions,
} from './brush.js';
import { INK_DEFAULTS, INK_OPTIONS, type InkOptions } from './ink.js';
import { type PaintLayer, readColors } from './paint-layer.js';
import { Painter } from './painter.js';
import { vertexIndexOf } from './vertex-index.js';

export interface PaintVertexOptions extends InkOptions {
  /** One vertex or a list of them, numbered as `getVertexColors` has them. */
  index: number | ArrayLike<number>;
  lod?: number;
}

const FILL_OPTIONS = [...INK_OPTIONS, 'direction'] as const;
const SPHERE_OPTIONS = [...FILL_OPTIONS, 'center', 'radius'] as const;
const CAPSULE_OPTIONS = [...FILL_OPTIONS, 'from', 'to', 'radius'] as const;
const BOX_OPTIONS = [...FILL_OPTIONS, 'center', 'size', 'quaternion'] as const;

const toWorld = /* @__PURE__ */ new Matrix4();

/**
 * A `StaticMesh`, a `SkeletalMesh` or a `HostMesh`. Paint belongs to the one mesh, and never changes its model.
 * Brushes are in world space, cover all LODs, and return how many vertices they reached.
 *
 * @example
 * statue.paintSphere({ center: [0, 1, 0], radius: 0.5, color: '#ff0000', falloff: 0.5 });
 */
export abstract class PaintableComponent extends SceneComponent {
  /** None until it is needed, since most meshes are never painted. */
  #ownPainter: Painter | undefined;

  abstract get model(): Model;
  abstract get materials(): readonly Material[];

  /** Whether it has colours of its own. Until then it shares its draws and its memory with others like it. */
  get painted(): boolean {
    return this.#ownPainter?.layer !== undefined;
  }

  /**
   * The most megabytes that undo and redo may hold, beside one step that is larger than that alone. At 0, where it
   * starts, nothing is recorded.
   */
  get undoLimit(): number {
    return (this.#ownPainter?.history.limit ?? 0) / MEGABYTE;
  }

  set undoLimit(megabytes: number) {
    this.#painter.history.limit = checkNumber('undoLimit', megabytes, NOT_NEGATIVE) * MEGABYTE;
  }

  /** The bytes that undo and redo hold now. */
  get undoBytes(): number {
    return this.#ownPainter?.history.bytes ?? 0;
  }

  paintSphere(options: PaintSphereOptions): number {
    const all = withDefaults('paintSphere()', options, BRUSH_DEFAULTS, SPHERE_OPTIONS);
    this.#painter.brush.sphere(all);
    return this.#stroke(all);
  }

  /** Paints all that a sphere passes on its way between two points, so that a fast stroke has no gaps. */
  paintCapsule(options: PaintCapsuleOptions): number {
    const all = withDefaults('paintCapsule()', options, BRUSH_DEFAULTS, CAPSULE_OPTIONS);
    this.#painter.brush.capsule(all);
    return this.#stroke(all);
  }

  paintBox(options: PaintBoxOptions): number {
    const all = withDefaults('paintBox()', options, BRUSH_DEFAULTS, BOX_OPTIONS);
    this.#painter.brush.box(all);
    return this.#stroke(all);
  }

  paintFill(options: PaintFillOptions): number {
    const all = withDefaults('paintFill()', options, INK_DEFAULTS, FILL_OPTIONS);
    this.#painter.brush.everywhere(all);
    return this.#stroke(all);
  }

  /** Paints vertices of one LOD by number. */
  paintVertex(options: PaintVertexOptions): number {
    const all = withDefaults('paintVertex()', options, { ...INK_DEFAULTS, lod: 0 }, [...INK_OPTIONS, 'index']);
    const rule = { integer: true, min: 0, max: this.#countVertices(all.lod) - 1 };
    const vertices = isList(all.index) ? all.index : [all.index];
    for (let at = 0; at < vertices.length; at++) checkNumber('index', vertices[at], rule);
    this.#painter.ink.set(all);
    this.#painter.paintVertices(all.lod, vertices);
    return vertices.length;
  }

  /** A copy of a LOD's colours as linear RGBA, for all its primitives in order: its paint, the model's own, or white. */
  getVertexColors(lod = 0): Float32Array {
    this.#countVertices(lod);
    return readColors(this.model.whole, lod, this.#ownPainter?.layer);
  }

  /** Replaces a LOD's colours with a list such as `getVertexColors` gives. */
  setVertexColors(colors: ArrayLike<number>, lod = 0): void {
    this.#countVertices(lod);
    if (!isList(colors)) throw invalid('colors', 'an array of numbers', colors);
    this.replaceColors(this.model.lods.map((_, level) => (level === lod ? colors : undefined)));
  }

  /** Makes all paint from here to `endStroke` one step of undo. Otherwise each call is a step. */
  beginStroke(): void {
    this.endStroke();
    this.#painter.history.grouping = true;
  }

  endStroke(): void {
    this.#painter.history.grouping = false;
    this.#painter.history.endCall();
  }

  /** Returns whether there was a step to undo. */
  undoPaint(): boolean {
    return this.#undoOrRedo('undo');
  }

  redoPaint(): boolean {
    return this.#undoOrRedo('redo');
  }

  /** Gives back the memory of its paint, and shares its draws again. It is one step of undo. */
  clearPaint(): void {
    this.#ownPainter?.clear();
  }

  /** Builds the model's vertex index now, which the first stroke on any mesh of that model would otherwise do. */
  preparePaint(): this {
    for (const { part } of this.#painter.layout.lods.flatMap(({ parts }) => parts)) {
      vertexIndexOf(this.model.primitives[part.primitive], part.skin >= 0);
    }
    return this;
  }

  /** @internal Replaces the colours of the LODs that are given, all or none. */
  replaceColors(lods: readonly (ArrayLike<number> | undefined)[]): void {
    const checked = lods.map((colors, lod) => {
      if (!colors) return undefined;
      const count = this.#countVertices(lod);
      if (colors.length !== count * 4) {
        const expected = `${count * 4}, for the ${count} vertices of LOD ${lod}`;
        throw invalid('the number of colour values', expected, colors.length);
      }
      const floats = new Float32Array(colors);
      const bad = floats.findIndex((value) => !Number.isFinite(value));
      if (bad >= 0) throw invalid(`colour value ${bad} of LOD ${lod}`, 'a finite number', colors[bad]);
      return floats;
    });
    this.#painter.assign(checked);
  }

  /** @internal Called with each new layer, or none. If it throws, nothing has changed. */
  protected abstract showPaint(layer: PaintLayer | undefined): void;

  /** @internal The pose that brushes see. None for the rest pose. */
  protected get paintedPose(): ModelPose | undefined {
    return undefined;
  }

  get #painter(): Painter {
    this.#ownPainter ??= new Painter(this.model.whole, (paint) => this.showPaint(paint));
    return this.#ownPainter;
  }

  #stroke(ink: InkOptions): number {
    this.#painter.ink.set(ink);
    return this.#painter.stroke(this.getWorldMatrix(toWorld), this.paintedPose);
  }

  #undoOrRedo(action: 'undo' | 'redo'): boolean {
    if (this.undoLimit > 0) return this.#painter.undoOrRedo(action);
    throw new TwinloopError('INVALID_STATE', `this mesh has no steps to ${action}. Set its undoLimit before painting.`);
  }

  #countVertices(lod: number): number {
    const { lods } = paintLayoutOf(this.model.whole);
    return lods[checkNumber('lod', lod, { integer: true, min: 0, max: lods.length - 1 })].vertexCount;
  }
}

function isList(value: unknown): value is ArrayLike<number> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function checkPaintableComponent(mesh: unknown): PaintableComponent {
  if (mesh instanceof PaintableComponent) return mesh;
  throw invalid('mesh', 'a StaticMesh, a SkeletalMesh or a HostMesh', mesh);
}
