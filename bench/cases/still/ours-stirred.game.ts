import { defineOurs } from '../../harness/browser/ours.js';
import { DT } from '../../harness/case.js';
import { move, VIEW } from '../scene/field.js';
import { addField } from '../scene/our-field.js';

defineOurs((world, size) => {
  const movers = addField(world, size).slice(0, 20);
  return {
    frame(index) {
      move(movers, index);
      world.camera.position.x = Math.sin(index * DT) * 30;
      world.camera.lookAt(VIEW.target);
    },
    count: () => size,
    note: 'The camera moves, and so do 20 of the meshes.',
  };
});
