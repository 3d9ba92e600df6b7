import {
  ATTRIBUTES,
  boxModel,
  color,
  DirectionalLight,
  defineGame,
  defineMaterial,
  everyTick,
  lodModel,
  parameter,
  planeModel,
  range,
  SkeletalMesh,
  StaticMesh,
  vec4,
  velocity,
} from 'twinloop/game';
import { createOddCharacter } from '../../game-thread/skeletal/odd-character.js';
import { addCrowd, perParticle } from '../../game-thread/skeletal/support.js';

const unlit = (options) => defineMaterial({ shading: 'unlit', ...options });
const cube = (color) => boxModel({ material: unlit({ color }) });

/** The view is 8 m across, and each scene replaces the one before. */
export default defineGame(async (world) => {
  const { camera } = world;
  const odd = await world.loadModel(await createOddCharacter());
  const flat = { model: odd, materials: unlit({ color: 'white' }) };
  let added = [];
  let system;
  let crowd;
  const add = (component) => added[added.push(world.add(component)) - 1];
  const gather = (...parts) => {
    ({ system, crowd } = addCrowd(world, ...parts));
    added.push(system);
  };

  const scenes = {
    nothing() {},
    many: (count) =>
      gather(count, { meshes: [flat], position: [range(-3, 3), range(-3, 3), 0], animationIndex: range(0, 3) }),
    tinted() {
      const hooked = unlit({ surface: 'surface.color *= vec3(1.0, surface.dynamic.y, step(0.5, surface.random));' });
      const init = [color(() => vec4(perParticle([1, 0, 0]), 1, 1, 1))];
      const bindings = { dynamic: [0, perParticle([0, 1, 0]), 0, 0], random: perParticle([0.4, 0.4, 0.6]) };
      gather(
        3,
        { meshes: [boxModel({ material: hooked })], position: [perParticle([-2, 0, 2]), 0, 0], ...bindings },
        { init },
      );
    },
    swapping() {
      const meshes = [{ model: cube('red'), materialBindings: { 0: 'skin' } }, cube('lime')];
      gather(3, {
        meshes,
        position: [perParticle([-2, 0, 2]), 0, 0],
        meshIndex: perParticle([7, 0, parameter('mesh', 0)]),
      });
    },
    levels() {
      camera.projection = 'perspective';
      const model = lodModel([
        { model: cube('red'), screenSize: 0.2 },
        { model: cube('lime'), screenSize: 0 },
      ]);
      gather(2, { meshes: [model], position: [perParticle([-1, 4]), perParticle([1, 4]), perParticle([0, -20])] });
      add(new SkeletalMesh(model)).position.set(-1, -1, 0);
      add(new SkeletalMesh(model)).position.set(4, -4, -20);
    },
    /** A wall lit from the side, and characters that are out of view between it and the light. */
    shadowed(castShadow) {
      add(new DirectionalLight({ position: [10, 0, 4], target: [0, 0, 0], intensity: 8, castShadow: true }));
      add(new SkeletalMesh(planeModel({ size: [8, 8] }), { castShadow: false }));
      gather(1, { meshes: [odd], position: [7.5, 1.5, 3], castShadow });
      add(new SkeletalMesh(odd, { castShadow })).position.set(7.5, -2.5, 3);
    },
    /** Its origin is further out than any vertex reaches at rest, and a bone carries it into view. */
    peeking: () => gather(1, { meshes: [flat], position: [0, -5.6, 0], animationTime: 1.24 }),
    walking(distance) {
      camera.teleport([distance, 0, 5]);
      gather(1, { meshes: [flat], scale: 2 }, { init: [velocity([1, 0, 0])] });
      system.teleport([distance - 2, 0, 0]);
      add(new SkeletalMesh(odd, { material: flat.materials }))
        .play(0)
        .teleport([distance + 2.013, -2, 0]);
    },
    fading: (crossFade) => gather(1, { meshes: [flat], scale: 2, crossFade, animationIndex: parameter('state', 0) }),
    /** A red cube that goes from side to side, and `carry` puts a green one 2 m above it. */
    pacing() {
      const x = (p) => p.age.round().mul(0.5).fract().gt(0).select(2, -2);
      gather(1, { meshes: [cube('red')], position: [x, 0, 0] });
    },
    /** At every other tick of one second, the bar stands up, the green cube is 2 m over and the blue one is 3 m wide. */
    swinging() {
      const swing = (from, to) => (p) => p.age.round().mul(0.5).fract().gt(0).select(to, from);
      const orientation = [0, 0, swing(0, Math.SQRT1_2), swing(1, Math.SQRT1_2)];
      gather(1, { meshes: [cube('red')], position: [-2, 2, 0], scale: [3, 0.2, 1], orientation });
      gather(1, { meshes: [cube('lime')], position: [swing(0, 2), 0, 0] });
      const update = [everyTick(ATTRIBUTES.size, swing(1, 3))];
      gather(1, { meshes: [cube('blue')], position: [-2, -2, 0] }, { update });
    },
  };

  return {
    show(name, argument) {
      for (const component of added) world.remove(component);
      added = [];
      Object.assign(camera, { projection: 'orthographic', height: 8 }).teleport([0, 0, 5]);
      scenes[name](argument);
    },
    set: (name, value) => void system.setParameter(name, name === 'skin' ? unlit({ color: value }) : value),
    carry: () => void crowd.attach(0, new StaticMesh(cube('lime'))).position.setY(2),
    setSpeed: (speed) => void Object.assign(system, { speed }),
    change: (changes) => void Object.assign(crowd, changes),
  };
});
