import { burst, crowdOf, emitter, initModule, ParticleSystem, size, skeletalMeshes } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { swayAt } from '../../peers/view.js';
import { addOurShadows } from './our-shadows.js';
import { armyOf, RANKS, VIEW } from './ranks.js';

/** `depthOf` and `sideOf`, as a module. */
const fallIn = initModule('fall in', (p) => {
  const index = p.id.toFloat();
  const depth = index
    .mul(RANKS.area / RANKS.spread)
    .add(RANKS.near ** 2)
    .sqrt();
  const across = index.mul(RANKS.stride).fract().mul(2).sub(1);
  p.position.assign([across.mul(depth).mul(RANKS.spread), 0, depth.mul(-1)]);
});

defineOurs(async (world, count, variant) => {
  const { url, clip, scale, shadows } = armyOf(variant);
  const characters = skeletalMeshes({
    meshes: [await world.loadModel(url)],
    animations: [clip],
    animationTime: (p) => p.age.add(p.id.toFloat().mul(RANKS.lag).fract()),
  });
  const army = emitter({ capacity: count, spawn: [burst(count)], init: [fallIn, size(scale)], render: [characters] });
  const crowd = crowdOf(world.add(new ParticleSystem([army])));
  if (shadows) addOurShadows(world);
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(VIEW.target);
  return {
    // The clip is baked in the first ticks, and the impostors over two loops of it.
    leadIn: 180,
    frame: (index) => void world.camera.position.setX(swayAt(index)),
    count: () => crowd.count,
  };
});
