import { checkNumber, invalid, POSITIVE } from '../../../shared/check.js';
import { checkModel, type Model } from '../../assets/model.js';
import { SceneComponent } from '../../scene/scene-component.js';
import { configure, customProperty, type Editable, numberProperty, type Settings } from '../../values/schema.js';
import { toTuple, type VectorLike } from '../../values/vector.js';
import { heightContact } from '../collision/height-contact.js';
import { HeightField } from '../collision/height-field.js';
import { gridOf, piecesOf } from '../collision/node-surfaces.js';
import { type ResponseOptions, respond, responseSchema } from '../collision/response.js';
import { CONTACT, type Surface, SurfaceContacts } from '../collision/surface-contacts.js';
import type { GriddedSurface } from '../collision/triangle-sweep.js';
import { ATTRIBUTES, NEWBORN, TRAVEL_TIME } from '../effect/attributes.js';
import type { ColumnModule, ModuleBuilder, UpdateModule } from '../effect/module.js';
import type { ParticleColumns } from '../effect/particle-columns.js';
import { Table } from '../effect/uniforms.js';

export interface CollideMeshOptions extends ResponseOptions {
  /** Its LOD 0 at rest is the surface. By default it is the model of `mesh`, and follows the nodes that are changed. */
  model?: Model;
  /** The surface goes wherever this does, such as a `StaticMesh`. By default it lies at the world's origin. */
  mesh?: SceneComponent;
}

export interface CollideHeightFieldOptions extends ResponseOptions {
  /** Row by row, from -X to +X and from -Z to +Z. They are copied. */
  heights: ArrayLike<number>;
  /** Heights in a row. By default the field is square. */
  columns?: number;
  /** Metres along X and Z. */
  width: number;
  depth?: number;
  center?: VectorLike;
}

const surfaces = new WeakMap<ColumnModule['run'], Surface>();
const contactsByEmitter = new WeakMap<ParticleColumns, SurfaceContacts>();
let surfaceCount = 0;

/** Collides with a model's triangles, from either side. A mesh that moves pushes the particles in its way. */
export function collideMesh(options: CollideMeshOptions): UpdateModule {
  const schema = {
    ...responseSchema(),
    model: customProperty<Model | undefined>(
      undefined,
      (name, model) => model === undefined || checkModel(name, model),
    ),
    mesh: customProperty<SceneComponent | undefined>(undefined, (name, mesh) => {
      if (mesh !== undefined && !(mesh instanceof SceneComponent)) throw invalid(name, 'a mesh', mesh);
    }),
  };
  return configure('collideMesh', schema, options, ({ mesh, ...settings }) => {
    const model = checkModel('"model" of collideMesh()', settings.model ?? (mesh as { model?: Model })?.model);
    const isOwn = model === (mesh as { model?: Model })?.model;
    const split = isOwn ? (number: number) => piecesOf(mesh as object, number) : undefined;
    return surfaceCollider('collideMesh', gridOf(model), mesh ?? [0, 0, 0], settings, split);
  });
}

/** Collides with terrain, exactly as with its triangles, but with no more memory than its heights. */
export function collideHeightField(options: CollideHeightFieldOptions): UpdateModule {
  const schema = {
    ...responseSchema(),
    heights: customProperty<ArrayLike<number>>(undefined, (name, heights) => {
      const values = heights as number[];
      if (!(values?.length >= 4 && values.every(Number.isFinite)))
        throw invalid(name, 'at least four finite numbers', heights);
    }),
    columns: numberProperty(undefined, { integer: true, min: 2 }),
    width: numberProperty(undefined, POSITIVE),
    depth: numberProperty(undefined, POSITIVE),
    center: customProperty<VectorLike>([0, 0, 0], (name, center) => toTuple(name, center as VectorLike)),
  };
  return configure('collideHeightField', schema, options, (settings) => {
    const { heights, columns = Math.sqrt(heights.length) } = settings;
    if (!Number.isInteger(columns) || heights.length % columns !== 0 || heights.length < 2 * columns) {
      throw invalid(
        '"columns" of collideHeightField()',
        `a number that splits ${heights.length} heights into two or more rows`,
        settings.columns,
      );
    }
    const width = checkNumber('"width" of collideHeightField()', settings.width);
    const { depth = width } = settings;
    const center = toTuple('center', settings.center);
    const grid = { heights: new Table(heights), columns, rows: heights.length / columns, width, depth, center };
    const field = new HeightField(grid.heights.values, columns, width, depth);
    const onGpu: ModuleBuilder = (p, context) => respond(p, heightContact(p, grid, context), settings, context);
    return { ...surfaceCollider('collideHeightField', field, center, settings), onGpu };
  });
}

/** Plain code finds the contacts, and the kernel that follows responds to them as it does to any other. */
function surfaceCollider(
  name: string,
  triangles: GriddedSurface,
  place: Surface['place'],
  settings: Settings<ReturnType<typeof responseSchema>>,
  split?: (number: number) => Surface['pieces'],
): Omit<ColumnModule, keyof Editable<never>> {
  const number = (surfaceCount++ % 2 ** 24) + 1;
  const { position } = ATTRIBUTES;
  const run: ColumnModule['run'] = (columns, count, dt, all) => {
    // The emitter's last surface does the work of all.
    if (all.findLast((module) => surfaces.has(module.run))?.run !== run) return;
    const contacts =
      contactsByEmitter.get(columns) ?? new SurfaceContacts(all.flatMap((module) => surfaces.get(module.run) ?? []));
    contactsByEmitter.set(columns, contacts);
    contacts.find(columns, count, dt);
  };
  surfaces.set(run, { number, triangles, place, pieces: split?.(number) });
  return {
    name,
    stage: 'update',
    attributes: [position.previous, NEWBORN, TRAVEL_TIME, ...Object.values(CONTACT)],
    run,
    finish(p, context) {
      const share = p.get(CONTACT.share);
      const [normal, stop, slide] = [CONTACT.normal, CONTACT.stop, CONTACT.slide].map((part) => p.get(part));
      const point = p.previous(position).mix(p.position, share);
      respond(p, { hit: p.get(CONTACT.surface).eq(number), share, point, normal, stop, slide }, settings, context);
    },
  };
}
