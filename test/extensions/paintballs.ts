import { burst, collidePlane, color, emitter, fromEvents, lifetime, ParticleSystem, velocity } from 'twinloop/game';
import { decals } from './decals.js';
import { atPoints, keepNormal, keepYoungest, spread } from './modules.js';

/** Three balls fly at a wall, the nearest first, and the last two marks stay. */
export function createPaintballs(wallNormal: [number, number, number], onCover: (area: number) => void) {
  const balls = emitter({
    name: 'balls',
    capacity: 3,
    spawn: [burst(3)],
    init: [
      atPoints([
        [0, -2, 1],
        [0, 0, 2],
        [0, 2, 3],
      ]),
      velocity([0, 0, -10]),
    ],
    update: [collidePlane({ normal: wallNormal, kill: true })],
  });
  const marks = emitter({
    name: 'marks',
    capacity: 10,
    spawn: [fromEvents({ emitter: 'balls', on: 'collision' })],
    init: [lifetime(2), color('red'), keepNormal()],
    update: [spread(0.5), keepYoungest(2)],
    render: [decals({ softness: 0, onCover })],
  });
  return new ParticleSystem([balls, marks]);
}
