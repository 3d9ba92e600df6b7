import { Matrix3, Matrix4, Vector3 } from 'three';
import type { Float, Vec3 } from '../../kernels/expression/values.js';
import type { SceneComponent } from '../../scene/scene-component.js';
import { ATTRIBUTES, Attribute, NEWBORN, TRAVEL_TIME } from '../effect/attributes.js';
import type { ParticleColumns } from '../effect/particle-columns.js';
import { SKIN } from './response.js';
import { type GriddedSurface, TriangleSweep } from './triangle-sweep.js';

export interface Surface {
  /** Tells it from its emitter's others. */
  number: number;
  triangles: GriddedSurface;
  /** It goes with this component, or else lies at this point of the world. */
  place: Pick<SceneComponent, 'teleports' | 'getWorldMatrix'> | readonly number[];
  /** Not 0 for each triangle that is left out. */
  skipped?: Uint8Array;
  /** What stands for it now, if its mesh has changed a node. */
  pieces?(): readonly Surface[] | undefined;
}

/** The nearest contact of the tick over all of an emitter's surfaces, and the number of the one that it is with. */
export const CONTACT = {
  surface: /* @__PURE__ */ new Attribute<Float>('contact surface', [0], true),
  share: /* @__PURE__ */ new Attribute<Float>('contact share', [1], true),
  normal: /* @__PURE__ */ new Attribute<Vec3>('contact normal', [0, 0, 0], true),
  stop: /* @__PURE__ */ new Attribute<Vec3>('contact stop', [0, 0, 0], true),
  slide: /* @__PURE__ */ new Attribute<Vec3>('contact slide', [0, 0, 0], true),
};

/** Along one face, along the next, and along the crease between them. */
const SLIDE_LEGS = 3;
/** A slide keeps this far from what is in its way. Any nearer, and rounding could put the particle behind it. */
const CLEARANCE = SKIN / 2;

const sweep = /* @__PURE__ */ new TriangleSweep();
const frame = new Matrix4();
const matrix = new Matrix4();
const [from, to, start, normal] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const [stop, end, motion, lastNormal] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const hitNormal = new Vector3();

/** A surface as one emitter sees it. */
class PlacedSurface {
  solid = false;
  moved = false;
  /** Takes a point along with the surface's move in this tick. */
  readonly carry = new Matrix4();
  private readonly toWorld = new Matrix4();
  private readonly toSurface = new Matrix4();
  private readonly toNormal = new Matrix3();
  private unitsPerMetre = 1;
  private teleports = NaN;

  constructor(readonly surface: Surface) {}

  update(emitterToWorld: Matrix4): void {
    const { place } = this.surface;
    const { toWorld, toSurface, carry } = this;
    const teleports = 'teleports' in place ? place.teleports : 0;
    if ('teleports' in place) place.getWorldMatrix(matrix);
    else matrix.makeTranslation(place[0], place[1], place[2]);
    this.moved = this.solid && teleports === this.teleports && !matrix.equals(toWorld);
    if (this.moved) carry.copy(toWorld).invert().multiply(emitterToWorld);
    this.teleports = teleports;
    toWorld.copy(matrix);
    toSurface.copy(toWorld).invert().multiply(emitterToWorld);
    this.solid = toWorld.determinant() !== 0 && emitterToWorld.determinant() !== 0;
    this.toNormal.setFromMatrix4(toSurface).transpose();
    this.unitsPerMetre = 1 / matrix.copy(toSurface).invert().getMaxScaleOnAxis();
    if (this.moved) carry.premultiply(matrix);
  }

  /** Whether the way from `first` to `last` hits it before `sweep.share`. If so, sets that and `hitNormal`. */
  cast(first: Vector3, last: Vector3, clearance: number): boolean {
    if (!this.solid) return false;
    sweep.from.copy(first).applyMatrix4(this.toSurface);
    sweep.motion.copy(last).applyMatrix4(this.toSurface).sub(sweep.from);
    sweep.clearance = clearance * this.unitsPerMetre;
    sweep.found = false;
    sweep.skipped = this.surface.skipped;
    this.surface.triangles.sweep(sweep);
    if (sweep.found) hitNormal.copy(sweep.normal).applyMatrix3(this.toNormal).normalize();
    return sweep.found;
  }
}

/** Finds where one emitter's particles meet its surfaces. All are taken together, since a slide may meet any. */
export class SurfaceContacts {
  private placed: PlacedSurface[];
  private readonly pieces: (readonly Surface[] | undefined)[] = [];

  constructor(private readonly surfaces: readonly Surface[]) {
    this.placed = surfaces.map((surface) => new PlacedSurface(surface));
  }

  find(columns: ParticleColumns, count: number, dt: number): void {
    this.followNodes();
    const { placed } = this;
    for (const each of placed) each.update(columns.getFrameMatrix(frame));
    const [x, y, z] = columns.get(ATTRIBUTES.position);
    const [fromX, fromY, fromZ] = columns.get(ATTRIBUTES.position.previous);
    const [newborn] = columns.get(NEWBORN);
    const [travelTimes] = columns.get(TRAVEL_TIME);
    const [[surfaces], [shares], normals, stops, slides] = Object.values<Attribute>(CONTACT).map((part) =>
      columns.get(part),
    );
    for (let index = 0; index < count; index++) {
      to.set(x[index], y[index], z[index]);
      sweep.share = 1;
      let nearest = 0;
      for (let next = 0; next < placed.length; next++) {
        const each = placed[next];
        from.set(fromX[index], fromY[index], fromZ[index]);
        // The path is taken as the surface sees it, so one that moves pushes what is in its way.
        // A newborn met only part of that move.
        if (each.moved)
          from.lerp(end.copy(from).applyMatrix4(each.carry), newborn[index] ? travelTimes[index] / dt : 1);
        if (!each.cast(from, to, 0)) continue;
        nearest = each.surface.number;
        start.copy(from);
      }
      if (nearest === 0) continue;
      surfaces[index] = nearest;
      shares[index] = sweep.share;
      store(normal.copy(hitNormal), normals, index);
      this.slide(sweep.share);
      store(stop, stops, index);
      store(end.sub(stop), slides, index);
    }
  }

  private followNodes(): void {
    const { surfaces, pieces } = this;
    let hasChanged = false;
    for (let index = 0; index < surfaces.length; index++) {
      const present = surfaces[index].pieces?.();
      hasChanged ||= present !== pieces[index];
      pieces[index] = present;
    }
    if (!hasChanged) return;
    const known = new Map(this.placed.map((each) => [each.surface, each]));
    this.placed = surfaces
      .flatMap((surface, index) => pieces[index] ?? surface)
      .map((surface) => known.get(surface) ?? new PlacedSurface(surface));
  }

  /** Sets `stop` and `end` for a hit a `share` of the way from `start` to `to`. No surface lies before either. */
  private slide(share: number): void {
    motion.subVectors(to, start);
    const approach = -motion.dot(normal);
    stop.copy(start).addScaledVector(motion, share).addScaledVector(normal, SKIN);
    // Only the way that it came is known to be free, so the slide is tested from a little back along that.
    start.addScaledVector(motion, Math.max(share - SKIN / approach, 0));
    to.copy(stop).addScaledVector(motion.addScaledVector(normal, approach), 1 - share);
    end.copy(start);
    lastNormal.copy(normal);
    for (let leg = 0; leg < SLIDE_LEGS; leg++) {
      sweep.share = 1;
      let blocked = false;
      for (let next = 0; next < this.placed.length; next++)
        blocked = this.placed[next].cast(end, to, CLEARANCE) || blocked;
      if (!blocked) return void end.copy(to);
      stop.copy(start);
      end.lerp(to, sweep.share);
      motion.subVectors(to, end).projectOnPlane(hitNormal);
      if (motion.dot(lastNormal) < 0) {
        motion.projectOnVector(from.crossVectors(lastNormal, hitNormal)).addScaledVector(lastNormal, CLEARANCE);
      }
      to.addVectors(end, motion).addScaledVector(hitNormal, CLEARANCE);
      lastNormal.copy(hitNormal);
    }
  }
}

function store({ x, y, z }: Vector3, columns: Float32Array[], index: number): void {
  columns[0][index] = x;
  columns[1][index] = y;
  columns[2][index] = z;
}
