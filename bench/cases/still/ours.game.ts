import { defineOurs } from '../../harness/browser/ours.js';
import { addField } from '../scene/our-field.js';

defineOurs((world, size) => {
  addField(world, size);
  return { count: () => size, mayDrawNothing: true };
});
