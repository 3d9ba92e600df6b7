import { boxModel, InstanceBatch } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { DEFAULT_VIEW } from '../../peers/view.js';
import { BOX_SIZE, Swarm } from './swarm.js';

defineOurs((world, size) => {
  world.camera.position.set(...DEFAULT_VIEW.position);
  world.camera.lookAt(DEFAULT_VIEW.target);
  const swarm = new Swarm(size);
  const { positions, quaternions } = swarm;
  const batch = world.add(new InstanceBatch(boxModel({ size: BOX_SIZE }), { capacity: size }));
  batch.addInstances({ positions, quaternions });
  return {
    prepare: (index) => swarm.step(index),
    frame: () => batch.write({ positions, quaternions }),
    count: () => batch.count,
  };
});
