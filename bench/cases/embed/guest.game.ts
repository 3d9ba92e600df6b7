import { defineGame, type World } from 'twinloop/game';
import { addCrowd } from '../crowd/our-crowd.js';
import { addFountain } from '../fountain/ours.js';

export default defineGame(async (world: World<{ ticked: undefined }>, sizes: { particles: number; crowd: number }) => {
  addFountain(world, sizes.particles);
  const crowd = await addCrowd(world, sizes.crowd);
  world.onTick(() => world.emit('ticked'));
  return { characters: () => crowd.count };
});
