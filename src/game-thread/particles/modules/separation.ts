import { POSITIVE } from '../../../shared/check.js';
import { ATTRIBUTES } from '../attributes.js';
import { columnModule, type UpdateModule } from '../module.js';
import { NeighbourGrid } from '../neighbour-grid.js';
import { booleanProperty, configure, numberProperty } from '../properties.js';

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
    const grid = new NeighbourGrid();
    return columnModule('separation', [], (columns, count, dt) => {
      grid.build(columns, count, radius);
      const { order, offsets } = grid;
      const [x, y, z] = columns.get(ATTRIBUTES.position);
      const [velocityX, velocityY, velocityZ] = columns.get(ATTRIBUTES.velocity);
      for (let place = 0; place < count; place++) {
        const index = order[place];
        let pushX = 0;
        let pushY = 0;
        let pushZ = 0;
        let inSamePlace = 0;
        for (let next = grid.find(x[index], y[index], z[index]) - 1; next >= 0; next--) {
          const awayX = offsets[next * 3];
          const awayY = level ? 0 : offsets[next * 3 + 1];
          const awayZ = offsets[next * 3 + 2];
          const distance = Math.sqrt(awayX * awayX + awayY * awayY + awayZ * awayZ);
          if (distance === 0) inSamePlace++;
          const weight = distance > 0 ? 1 / distance - 1 / radius : 0;
          pushX += awayX * weight;
          pushY += awayY * weight;
          pushZ += awayZ * weight;
        }
        // The particle itself is one of them.
        if (inSamePlace > 1) {
          pushX += Math.cos(columns.ids[index] * GOLDEN_ANGLE);
          pushZ += Math.sin(columns.ids[index] * GOLDEN_ANGLE);
        }
        velocityX[index] += pushX * strength * dt;
        velocityY[index] += pushY * strength * dt;
        velocityZ[index] += pushZ * strength * dt;
      }
    });
  });
}
