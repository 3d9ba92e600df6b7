import { AmbientLight, DirectionalLight, defineGame, SkeletalMesh } from 'twinloop/game';
import { addCrowd, perParticle } from '../../game-thread/skeletal/support.js';
import { COLUMNS, LIGHT, placeInCell } from './contact-sheet.js';

export default defineGame((world) => {
  world.detail.pixelError = 0;
  Object.assign(world.camera, { projection: 'orthographic', height: 2 });
  world.add(new AmbientLight({ intensity: LIGHT.ambient }));
  world.add(
    new DirectionalLight({
      position: LIGHT.position,
      target: [0, 0, 0],
      intensity: LIGHT.intensity,
      castShadow: false,
    }),
  );
  let shown = [];
  let crowd;
  return {
    baking: () => crowd.baking,

    async show(source) {
      for (const component of shown) world.remove(component);
      const model = await world.loadModel(source);
      // three draws only the finest level of detail.
      Object.assign(model.lods[0], { screenSize: 0 });
      const { clips, sphere } = model;
      const moments = Array.from({ length: clips.length > 0 ? COLUMNS : 1 }, (_, column) => {
        const clip = Math.floor((column * clips.length) / COLUMNS);
        return { clip, time: (clips[clip]?.duration ?? 0) * (0.09 + column * 0.163) };
      });
      shown = moments.map(({ clip, time }, column) => {
        const mesh = world.add(new SkeletalMesh(model));
        const { position, rotation, scale } = placeInCell(sphere, column, 0);
        mesh.position.copy(position);
        mesh.quaternion.copy(rotation);
        mesh.scale.setScalar(scale);
        return clips.length > 0 ? mesh.play(clip, { time, speed: 0 }) : mesh;
      });
      const { position, rotation, scale } = placeInCell(sphere, 0, 1);
      const added = addCrowd(world, moments.length, {
        meshes: [model],
        position: [(p) => p.id.toFloat().add(position.x), position.y, position.z],
        orientation: rotation.toArray(),
        scale,
        animationIndex: perParticle(moments.map(({ clip }) => clip)),
        animationTime: perParticle(moments.map(({ time }) => time)),
      });
      crowd = added.crowd;
      shown.push(added.system);
      model.release();
      return { moments, sphere: { center: { ...sphere.center }, radius: sphere.radius } };
    },
  };
});
