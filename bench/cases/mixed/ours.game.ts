import { defineOurs } from '../../harness/browser/ours.js';
import { addCrowd } from '../crowd/our-crowd.js';
import { LEAD_IN } from '../fountain/effect.js';
import { addFountain } from '../fountain/ours.js';
import { COLOR, createSegments, THICKNESS } from '../lines/segments.js';
import { move } from '../scene/field.js';
import { addField } from '../scene/our-field.js';
import { sharesOf } from './shares.js';

defineOurs(async (world, size) => {
  const { characters, meshes, lines } = sharesOf(size);
  const movers = addField(world, meshes);
  const { positions, advance } = createSegments(lines);
  addFountain(world, size);
  await addCrowd(world, characters);
  return {
    leadIn: LEAD_IN,
    prepare: advance,
    frame(index) {
      move(movers, index);
      world.lines.segments(positions, { color: COLOR, thickness: THICKNESS });
    },
  };
});
