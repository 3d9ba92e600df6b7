import { AnimationClip, AnimationMixer, PropertyBinding, type Skeleton, type SkinnedMesh } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { characterOf, paceOf, phaseOf, place, VIEW } from './cast.js';

definePeer(async (canvas, size, variant) => {
  const { read, root, hide, scale, ...names } = characterOf(variant);
  const { scene, render } = createThree(canvas, VIEW);
  addDefaultLights(scene);
  const gltf = await new GLTFLoader().parseAsync((await read()).buffer, '');
  for (const name of hide) gltf.scene.getObjectByName(name)?.removeFromParent();

  // three has no masks, so each clip keeps only the tracks that show.
  const clipOf = (name: string) => AnimationClip.findByName(gltf.animations, name) as AnimationClip;
  const filter = (name: string, keeps: (track: string) => unknown) => {
    const { duration, tracks } = clipOf(name);
    const kept = tracks.filter((track) => keeps(track.name));
    return new AnimationClip(name, duration, kept).optimize();
  };
  const chest = gltf.scene.getObjectByName(root);
  const upper = filter(names.upper, (track) => chest?.getObjectByName(PropertyBinding.parseTrackName(track).nodeName));
  const shows = (track: string) => !upper.tracks.some(({ name }) => name === track);
  const clips = [filter(names.walk, shows), filter(names.run, shows), upper];

  const characters = Array.from({ length: size }, (_, index) => {
    const object = clone(gltf.scene);
    let skeleton: Skeleton | undefined;
    object.traverse((part) => {
      part.frustumCulled = false;
      const skinned = part as SkinnedMesh;
      if (!skinned.isSkinnedMesh) return;
      skeleton ??= skinned.skeleton;
      skinned.skeleton = skeleton;
    });
    object.scale.setScalar(scale);
    scene.add(object);
    const mixer = new AnimationMixer(object);
    const [walk, run] = clips.map((clip) =>
      Object.assign(mixer.clipAction(clip).play(), { time: phaseOf(index) * clip.duration }),
    );
    return { object, mixer, walk, run };
  });

  return {
    frame(frame) {
      for (let index = 0; index < size; index++) {
        const { object, mixer, walk, run } = characters[index];
        const pace = paceOf(index, frame);
        const duration = clips[0].duration * (1 - pace) + clips[1].duration * pace;
        place(object, index, frame);
        walk.setDuration(duration).weight = 1 - pace;
        run.setDuration(duration).weight = pace;
        mixer.update(DT);
      }
      render();
    },
    count: () => size,
    note: 'One skeleton for each character, optimized clips with only the tracks that show, and no culling.',
  };
});
