import { defineOurs } from '../../harness/browser/ours.js';
import { move } from './field.js';
import { addField } from './our-field.js';

defineOurs((world, size) => {
  const movers = addField(world, size);
  return { frame: (index) => move(movers, index), count: () => size };
});
