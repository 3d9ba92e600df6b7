import {
  box,
  burst,
  color,
  defineGame,
  defineMaterial,
  emitter,
  ParticleSystem,
  range,
  rotation,
  size,
  sprites,
  Texture,
} from 'twinloop/game';

/** Red and green above, blue and white below. */
const cells = new Texture({
  pixels: Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 0, 255),
  width: 2,
  height: 2,
});

export default defineGame((world) => {
  let added = [];
  const add = (settings, count, init, x) => {
    const sparks = emitter({ capacity: count, spawn: [burst(count)], init, render: [sprites(settings)] });
    added.push(world.add(new ParticleSystem([sparks], { seed: 1 })));
    added.at(-1).position.x = x;
  };
  return {
    /**
     * Scatters sprites past every edge of the view. For `'quads'` their batch gets one large clear sprite, and for
     * `'hooked'` a material whose colour must be worked out at each pixel.
     */
    scatter({ sizes, tint = '#fc48', textured = false, x = 0, fog = null, ...settings }, way) {
      for (const system of added) world.remove(system);
      added = [];
      world.camera.teleport([x, 0, 10]).lookAt(x, 0, 0);
      world.environment.fog = fog;
      if (way === 'hooked') {
        const { blend = 'transparent' } = settings;
        settings.material = defineMaterial({ shading: 'unlit', blend, surface: 'surface.opacity *= 1.0;' });
        settings.softness ??= 1;
      }
      if (textured) settings.texture = cells;
      const count = sizes[1] < 0.1 ? 6000 : 400;
      add(settings, count, [box({ size: [11, 11, 1] }), size(range(...sizes)), color(tint), rotation(range(0, 6))], x);
      if (way === 'quads') add(settings, 1, [size(8), color([0, 0, 0, 0])], x);
    },
    moveCamera: (z) => void world.camera.teleport([0, 0, z]),
  };
});
