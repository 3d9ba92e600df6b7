import {
  burst,
  color,
  defineGame,
  emitter,
  frameOverLife,
  lifetime,
  ParticleSystem,
  rotation,
  size,
  sprites,
  Texture,
  velocity,
} from 'twinloop/game';

/** A texture of 2 x 2 cells: red and green above, blue and white below. */
const cells = () =>
  new Texture({
    pixels: Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 0, 255),
    width: 2,
    height: 2,
    magFilter: 'nearest',
    mipmaps: 'none',
  });

const call = ([name, ...args]) => ({ frameOverLife, rotation, velocity })[name](...args);

export default defineGame((world) => {
  // One metre is 16 pixels of a 128-pixel canvas.
  world.camera.projection = 'orthographic';
  world.camera.height = 8;
  let systems = [];
  return {
    /** Adds a system of one still, red, hard-edged sprite, but for what is asked. Modules are `[name, ...args]`. */
    add({
      at = [0, 0, 0],
      tint = '#f00',
      width = 2,
      init = [],
      update = [],
      look = {},
      textured = false,
      ...options
    } = {}) {
      const render = [
        sprites({ softness: textured ? undefined : 0, texture: textured ? cells() : undefined, ...look }),
      ];
      const modules = { init: [lifetime(60), size(width), color(tint), ...init.map(call)], update: update.map(call) };
      const system = new ParticleSystem([emitter({ capacity: 1, spawn: [burst(1)], ...modules, render, ...options })]);
      system.position.fromArray(at);
      return systems.push(world.add(system)) - 1;
    },
    removeAll() {
      for (const system of systems) world.remove(system);
      systems = [];
    },
    move: (index, to) => void systems[index].position.fromArray(to),
    tell: (index, method) => void systems[index][method](),
    lookFrom: (eye, target) => void world.camera.teleport(eye).lookAt(target),
  };
});
