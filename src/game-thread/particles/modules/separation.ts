import { POSITIVE } from '../../../shared/check.js';
import { booleanProperty, configure, numberProperty } from '../../values/schema.js';
import { NeighborGrid } from '../collision/neighbor-grid.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { columnModule, type UpdateModule } from '../effect/module.js';

export interface SeparationOptions {
  /** Particles nearer than this push each other away. */
  radius?: number;
  /** The push of one that is in the same place, in metres a second squared. It fades to nothing at `radius`. */
  strength?: number;
  /** Push along X and Z only, as a crowd on the ground needs. */
  level?: boolean;
}

/** Ids this far apart, as angles, never repeat a direction. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Lets an emitter's particles keep their distance from one another. */
export function separation(options: SeparationOptions = {}): UpdateModule {
  const schema = { radius: numberProperty(1, POSITIVE), strength: numberProperty(10), level: booleanProperty(false) };
  return configure('separation', schema, options, ({ radius, strength, level }) => {
    const grid = new NeighborGrid();
    let pushes = new Float32Array(0);
    return columnModule('separation', [], (columns, count, dt) => {
      grid.build(columns, count, radius);
      if (pushes.length !== grid.order.length * 3) pushes = new Float32Array(grid.order.length * 3);
      sumPushes(grid, count, columns.ids, radius, level ? 0 : 1, pushes);
      const [velocityX, velocityY, velocityZ] = columns.get(ATTRIBUTES.velocity);
      for (let place = 0; place < count; place++) {
        const index = grid.order[place];
        velocityX[index] += pushes[place * 3] * strength * dt;
        velocityY[index] += pushes[place * 3 + 1] * strength * dt;
        velocityZ[index] += pushes[place * 3 + 2] * strength * dt;
      }
    });
  });
}

/** Works out each pair's push once, and gives it to both. `pushes` goes by place in the grid. */
function sumPushes(
  grid: NeighborGrid,
  count: number,
  ids: Uint32Array,
  radius: number,
  upward: number,
  pushes: Float32Array,
): void {
  const { points, found, order } = grid;
  const fade = 1 / radius;
  pushes.fill(0, 0, count * 3);
  for (let place = 0; place < count; place++) {
    const x = points[place * 4];
    const y = points[place * 4 + 1];
    const z = points[place * 4 + 2];
    let pushX = pushes[place * 3];
    let pushY = pushes[place * 3 + 1];
    let pushZ = pushes[place * 3 + 2];
    let inSamePlace = false;
    for (let next = grid.findPairs(place) - 1; next >= 0; next--) {
      const other = found[next];
      const awayX = x - points[other * 4];
      const awayY = (y - points[other * 4 + 1]) * upward;
      const awayZ = z - points[other * 4 + 2];
      const distance = Math.sqrt(awayX * awayX + awayY * awayY + awayZ * awayZ);
      if (distance === 0) inSamePlace = true;
      const weight = distance > 0 ? 1 / distance - fade : 0;
      pushX += awayX * weight;
      pushY += awayY * weight;
      pushZ += awayZ * weight;
      pushes[other * 3] -= awayX * weight;
      pushes[other * 3 + 1] -= awayY * weight;
      pushes[other * 3 + 2] -= awayZ * weight;
    }
    // One push is enough to part from a whole pile, which would otherwise burst.
    if (inSamePlace) {
      pushX += Math.cos(ids[order[place]] * GOLDEN_ANGLE);
      pushZ += Math.sin(ids[order[place]] * GOLDEN_ANGLE);
    }
    pushes[place * 3] = pushX;
    pushes[place * 3 + 1] = pushY;
    pushes[place * 3 + 2] = pushZ;
  }
}
