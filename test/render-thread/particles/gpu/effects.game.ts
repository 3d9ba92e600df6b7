import { defineGame, emitter, ParticleSystem } from 'twinloop/game';
import { SYSTEMS } from './effects.js';

export default defineGame((world) => {
  const defined = new Map();
  let systems = [];
  let onTick;
  world.onTick((dt) => onTick?.(dt));
  return {
    /** Each entry is the name of a system, and may give its place and its options. */
    add(simulation, entries) {
      for (const { name, at = [0, 0, 0], scale = [1, 1, 1], changes, ...options } of entries) {
        const key = `${simulation} ${name} ${JSON.stringify(changes)}`;
        if (!defined.has(key))
          defined.set(
            key,
            SYSTEMS[name].map((each) => emitter({ ...each, ...changes, simulation })),
          );
        const system = new ParticleSystem(defined.get(key), { seed: systems.length + 1, ...options });
        system.position.fromArray(at);
        system.scale.fromArray(scale);
        systems.push(world.add(system));
      }
    },
    reset() {
      for (const system of systems) world.remove(system);
      systems = [];
      onTick = undefined;
    },
    /** Moves and turns every system from now on. */
    drift(speed, turn) {
      onTick = (dt) => {
        for (const system of systems) {
          system.position.x += speed * dt;
          system.rotation.z += turn * dt;
        }
      };
    },
    call: (index, method, ...args) => void systems[index][method](...args),
    set: (index, name, value) => void Object.assign(systems[index], { [name]: value }),
    remove: (index) => world.remove(systems[index]),
    spawn: (index, ...args) => systems[index].emitter().spawn(...args),
    look(eye, target) {
      world.camera.teleport(eye).lookAt(target);
    },
    report: () =>
      systems.map((system) => {
        const { min, max } = system.emitter().getBounds();
        return { count: system.count, state: system.state, inWorld: Boolean(system.world), box: [...min, ...max] };
      }),
  };
});
