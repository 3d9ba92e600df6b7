import { defineGame, defineMaterial } from 'twinloop/game';
import { Tile } from './tile.js';

/** Each tile needs a program of its own. */
export default defineGame((world, count) => {
  const add = (name) => {
    const material = defineMaterial({ shading: 'unlit', surface: `surface.color.gb *= 0.0; // ${name}` });
    world.add(new Tile(material, {}));
  };
  for (let index = 0; index < count; index++) add(index);
  return { add };
});
