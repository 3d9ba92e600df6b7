import { type Camera, type Matrix4, Quaternion, Vector3 } from 'three';
import { checkNumber, invalid, NOT_NEGATIVE } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { LINE_DEPTHS } from '../../shared/lines/line-records.js';
import type { Model } from '../assets/model.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { SceneComponent } from '../scene/scene-component.js';
import { type QuaternionLike, readQuaternion } from '../values/quaternion.js';
import { readVector, type VectorLike } from '../values/vector.js';
import { type BatchId, checkBatch, isLasting } from './common-options.js';
import type { LabelOptions } from './label.js';
import { lineCode } from './line-sink.js';
import { type LineOptions, LineStyle } from './line-style.js';
import { Pen, TURN } from './pen.js';
import { PendingLines } from './pending-lines.js';
import { type Floats, type PointList, readPoints } from './point-lists.js';
import { boneEndsOf, checkMatrix, readUnprojection, toHalfSize, toNormal, toVector } from './shape-arguments.js';
import type { Point, TickBatch } from './tick-batch.js';

const NO_OPTIONS = {};
/** In the digits of `Pen.corners`. */
const CUBE_EDGES = ['01320', '45764', '04', '15', '26', '37'];
const CUBE_FACES = '013032457476015054237276026064137175';
const OUT_OF_SIGHT = [0, -1e12, 0];
const NO_ROTATION = [0, 0, 0, 1];
const turn = new Quaternion();
/** An arrow's head, as shares of its length. */
const HEAD = { length: 0.2, radius: 0.07 };
const DIVISIONS_RULE = { integer: true, min: 1, max: 10_000 };
const ANGLE_RULE = { min: -TURN, max: TURN };
const origin = new Vector3();
const axis = new Vector3();

/** What `skeleton` reads of a `SkeletalMesh`. */
type PosedMesh = SceneComponent & { readonly model: Model; readonly pose: { readonly matrices: ArrayLike<number> } };

/**
 * Draws lines, shapes and labels from game code, one call each.
 *
 * @example
 * world.onTick(() => world.lines.box(crate.position, [1, 1, 1], { color: '#00ff00' }));
 * world.lines.arrow(muzzle, hit, { color: 'red', lifetime: 2, batch: 'shots' });
 */
export class Lines extends Component {
  readonly proxy = undefined;
  // These two are not `#private`, which a bundler with an old target turns into a WeakMap read in every `line`.
  private readonly style = new LineStyle();
  /** The batch that took the last line, while the style is still that line's. */
  private repeating: TickBatch | undefined;
  readonly #pen = new Pen(this.style);

  line(from: VectorLike, to: VectorLike, options: LineOptions = NO_OPTIONS): void {
    if (this.style.matches(options) && this.repeating?.repeat(from as Point, to as Point)) return;
    this.#firstLine(from, to, options);
  }

  /** Many lines in one call: six numbers each in `ends`, and three or four linear channels each in `colors`. */
  segments(ends: Floats, options?: LineOptions, colors?: Floats): void {
    this.#start(options).sink.segments(this.style, ends, colors);
  }

  /** Text of a constant size on screen, centred on a point or on a component, which it follows. */
  label(text: string, at: VectorLike | SceneComponent, options: LabelOptions = NO_OPTIONS): void {
    const { sink } = this.#pen;
    const label = sink.spareLabel();
    label.read(this.#checkLink(), text, at, options);
    sink.label(label);
  }

  /** Removes what was drawn with one batch id, or everything. */
  clear(batch?: BatchId): void {
    this.#pen.sink.clear(checkBatch(batch));
  }

  /** A round dot, as wide as `thickness`. */
  point(position: VectorLike, options?: LineOptions): void {
    this.#at('position', position, options).to(0, 0, 0).to(0, 0, 0).stroke();
  }

  /** Joined lines. It is closed if its last point is its first. */
  polyline(points: PointList, options?: LineOptions): void {
    const pen = this.#start(options);
    pen.count = readPoints('points', points, pen.path);
    pen.stroke();
  }

  arrow(from: VectorLike, to: VectorLike, options?: LineOptions): void {
    const pen = this.#start(options);
    const length = this.#span(from, to);
    pen.to(0, 0, 0).to(0, length, 0).stroke();
    pen.aim(origin.addScaledVector(axis, 1 - HEAD.length), axis);
    pen.tube(HEAD.radius * length, HEAD.length * length, 0);
  }

  /** The twelve edges of an axis-aligned box, by its centre and its full size. */
  box(center: VectorLike, size: VectorLike, options?: LineOptions): void {
    this.orientedBox(center, size, NO_ROTATION, options);
  }

  orientedBox(center: VectorLike, size: VectorLike, quaternion: QuaternionLike, options?: LineOptions): void {
    const pen = this.#inBox(center, size, quaternion, options);
    for (const edges of CUBE_EDGES) pen.corners(edges).stroke();
  }

  solidBox(center: VectorLike, size: VectorLike, options?: LineOptions): void {
    this.#inBox(center, size, NO_ROTATION, options).corners(CUBE_FACES).fill();
  }

  /** Triangles, seen from both sides. With no `indices`, each three points are one. */
  solidMesh(points: PointList, indices?: ArrayLike<number> | null, options?: LineOptions): void {
    const pen = this.#start(options);
    const count = readPoints('points', points, pen.path);
    const corners = indices ? indices.length : count;
    if (corners % 3 !== 0) throw invalid(`the number of ${indices ? 'indices' : 'points'}`, 'a multiple of 3', corners);
    const rule = { integer: true, min: 0, max: count - 1 };
    for (let at = 0; indices && at < corners; at++) checkNumber('an index', indices[at], rule);
    pen.count = count;
    pen.fill(indices ?? undefined);
  }

  circle(center: VectorLike, normal: VectorLike, radius: number, options?: LineOptions): void {
    this.#at('center', center, options, toNormal(normal, axis)).arc('y', 0, checkRadius(radius)).stroke();
  }

  /** The path of the point `from` as it turns `angle` radians about `normal`, by the right hand. */
  arc(center: VectorLike, normal: VectorLike, from: VectorLike, angle: number, options?: LineOptions): void {
    const pen = this.#at('center', center, options, toNormal(normal, axis));
    const offset = toVector('from', from, axis).sub(origin);
    const x = offset.dot(origin.setFromMatrixColumn(pen.frame, 0));
    const y = offset.dot(origin.setFromMatrixColumn(pen.frame, 1));
    const z = offset.dot(origin.setFromMatrixColumn(pen.frame, 2));
    pen.arc('y', y, Math.hypot(x, z), Math.atan2(-z, x), checkNumber('angle', angle, ANGLE_RULE)).stroke();
  }

  sphere(center: VectorLike, radius: number, options?: LineOptions): void {
    const pen = this.#at('center', center, options);
    pen.arc('x', 0, checkRadius(radius)).stroke();
    pen.arc('y', 0, radius).stroke();
    pen.arc('z', 0, radius).stroke();
  }

  /** `from` and `to` are the centres of its two half spheres. */
  capsule(from: VectorLike, to: VectorLike, radius: number, options?: LineOptions): void {
    const pen = this.#start(options);
    const length = this.#span(from, to);
    pen.tube(checkRadius(radius), length, radius);
    for (let cap = 0; cap < 4; cap++) {
      pen.arc(cap & 1 ? 'x' : 'z', cap & 2 ? length : 0, radius, 0, cap & 2 ? Math.PI : -Math.PI).stroke();
    }
  }

  cylinder(from: VectorLike, to: VectorLike, radius: number, options?: LineOptions): void {
    this.#start(options).tube(checkRadius(radius), this.#span(from, to), radius);
  }

  /** From its tip to the centre of its base. */
  cone(from: VectorLike, to: VectorLike, radius: number, options?: LineOptions): void {
    this.#start(options).tube(0, this.#span(from, to), checkRadius(radius));
  }

  /** What a three.js camera sees, or a view-projection matrix. */
  frustum(view: Camera | Matrix4, options?: LineOptions): void {
    const pen = this.#start(options);
    readUnprojection(view, pen.frame);
    for (const edges of CUBE_EDGES) pen.corners(edges).stroke();
  }

  /** X in red, Y in green and Z in blue: those of a component or a matrix, or the world's at a point. */
  axes(at: SceneComponent | Matrix4 | VectorLike, size = 1, options?: LineOptions): void {
    const pen = this.#start(options);
    checkNumber('size', size, NOT_NEGATIVE);
    if (at instanceof SceneComponent) at.getWorldMatrix(pen.frame);
    else if ((at as Matrix4)?.elements) pen.frame.copy(checkMatrix('each element of the matrix', at as Matrix4));
    else pen.aim(toVector('at', at as VectorLike, origin));
    for (let index = 0; index < 3; index++) {
      const { x, y, z } = axis.set(0, 0, 0).setComponent(index, 1);
      this.style.paint(x, y, z);
      pen.to(0, 0, 0);
      pen.to(x * size, y * size, z * size).stroke();
    }
  }

  /** A level square, `size` wide, of `divisions` cells each way. */
  grid(center: VectorLike, size: number, divisions: number, options?: LineOptions): void {
    const pen = this.#at('center', center, options);
    const half = checkNumber('size', size, NOT_NEGATIVE) / 2;
    checkNumber('divisions', divisions, DIVISIONS_RULE);
    for (let index = 0; index <= divisions; index++) {
      const across = (index / divisions) * size - half;
      pen.to(across, 0, -half).to(across, 0, half).stroke();
      pen.to(-half, 0, across).to(half, 0, across).stroke();
    }
  }

  /** A line for each bone, as the mesh is posed now. */
  skeleton(mesh: PosedMesh, options?: LineOptions): void {
    const pen = this.#start(options);
    if (!mesh?.pose?.matrices) throw invalid('mesh', 'a SkeletalMesh', mesh);
    const { model, pose } = mesh;
    mesh.getWorldMatrix(pen.frame);
    for (const end of boneEndsOf(model)) {
      origin.fromArray(pose.matrices, model.nodes[end].parent * 16 + 12);
      axis.fromArray(pose.matrices, end * 16 + 12);
      pen.to(origin.x, origin.y, origin.z).to(axis.x, axis.y, axis.z).stroke();
    }
  }

  /** Downloads and compiles now what lines, solids and labels would otherwise need at their first use. */
  async precache(): Promise<void> {
    const { world } = this.#checkLink();
    const batch = 'twinloop precache';
    for (const depth of LINE_DEPTHS) {
      for (const color of ['white', 'transparent']) {
        const options = { depth, color, batch, lifetime: Infinity };
        this.circle(OUT_OF_SIGHT, OUT_OF_SIGHT, 1, options);
        this.solidBox(OUT_OF_SIGHT, [0, 0, 0], options);
      }
      this.label('.', OUT_OF_SIGHT, { depth, color: 'transparent', batch, lifetime: Infinity });
    }
    await world.fence();
    this.clear(batch);
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    const pen = this.#pen;
    pen.sink = lineCode.LineBatcher
      ? new lineCode.LineBatcher(link)
      : new PendingLines(link, ({ LineBatcher }) => {
          lineCode.LineBatcher = LineBatcher;
          if (this.link !== link) return undefined;
          const batcher = new LineBatcher(link);
          pen.sink = batcher;
          return batcher;
        });
  }

  /** @internal */
  override onRemove(): void {
    this.clear();
    this.repeating = undefined;
  }

  /** @internal */
  override publish(): void {
    this.#pen.sink.publish();
  }

  #checkLink(): ComponentLink {
    if (!this.link) throw new TwinloopError('INVALID_STATE', 'these lines were removed. Read world.lines again.');
    return this.link;
  }

  #firstLine(from: VectorLike, to: VectorLike, options: LineOptions): void {
    const pen = this.#start(options);
    readVector('from', from, pen.path, 0);
    readVector('to', to, pen.path, 3);
    pen.count = 2;
    this.repeating = pen.stroke();
  }

  /** Takes the options of a call. */
  #start(options: LineOptions = NO_OPTIONS): Pen {
    const { midTick } = this.#checkLink();
    this.repeating = undefined;
    this.style.read(options);
    this.style.lasts = isLasting(this.style, midTick);
    return this.#pen;
  }

  #at(name: string, position: VectorLike, options: LineOptions | undefined, up?: Vector3): Pen {
    this.#pen.aim(toVector(name, position, origin), up);
    return this.#start(options);
  }

  #inBox(center: VectorLike, size: VectorLike, quaternion: QuaternionLike, options: LineOptions | undefined): Pen {
    readQuaternion('quaternion', quaternion, turn);
    this.#pen.frame.compose(toVector('center', center, origin), turn, toHalfSize(size, axis));
    return this.#start(options);
  }

  /** Aims the pen from one point to another, and returns their distance. */
  #span(from: VectorLike, to: VectorLike): number {
    return this.#pen.aim(toVector('from', from, origin), toVector('to', to, axis).sub(origin));
  }
}

function checkRadius(radius: number): number {
  return checkNumber('radius', radius, NOT_NEGATIVE);
}
