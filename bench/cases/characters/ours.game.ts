import { SkeletalMesh } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { characterOf, paceOf, phaseOf, place, VIEW } from './cast.js';

defineOurs(async (world, size, variant) => {
  const { read, walk, run, upper, root, hide, scale } = characterOf(variant);
  const model = (await world.loadModel(await read())).with({ hide });
  const timeOf = (clip: string, index: number) => phaseOf(index) * model.clips[model.clipIndex(clip)].duration;
  const characters = Array.from({ length: size }, (_, index) => {
    const mesh = world.add(new SkeletalMesh(model));
    const blend = mesh.createBlend({ [walk]: 0, [run]: 1 });
    mesh.scale.setScalar(scale);
    mesh.play(blend, { time: timeOf(walk, index) });
    mesh.addLayer({ root }).play(upper, { time: timeOf(upper, index) });
    return { mesh, blend };
  });
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(VIEW.target);
  return {
    frame(frame) {
      for (let index = 0; index < size; index++) {
        place(characters[index].mesh, index, frame);
        characters[index].blend.value = paceOf(index, frame);
      }
    },
    count: () => size,
    note: 'It also bounds each pose for culling, and interpolates between ticks.',
  };
});
