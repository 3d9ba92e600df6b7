import {
  AmbientLight,
  ATTRIBUTES,
  axisAngle,
  boxModel,
  burst,
  color,
  DirectionalLight,
  defineGame,
  defineMaterial,
  emitter,
  float,
  frameOverLife,
  gravity,
  grid,
  initial,
  lifetime,
  lights,
  meshes,
  orbit,
  ParticleSystem,
  planeModel,
  rate,
  ribbons,
  rotation,
  StaticMesh,
  size,
  sprites,
  Texture,
  trails,
  vec3,
  velocity,
} from 'twinloop/game';

/** A texture of 2 x 2 cells: red and green above, blue and white below. */
const cells = new Texture({
  pixels: Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 0, 255),
  width: 2,
  height: 2,
  magFilter: 'nearest',
  mipmaps: 'none',
});

const unlit = defineMaterial({ shading: 'unlit' });
const bar = boxModel({ size: [2, 0.5, 0.5], material: unlit });
const wall = planeModel({ size: 8, material: defineMaterial({ color: '#ffffff' }) });
const hooked = defineMaterial({ shading: 'unlit', surface: 'surface.color = surface.dynamic.rgb;' });

const oneSided = defineMaterial({ shading: 'unlit', blend: 'transparent' });

const MODULES = {
  frameOverLife,
  gravity,
  grid,
  lifetime,
  orbit,
  rotation,
  velocity,
  dynamic: (value) => initial(ATTRIBUTES.dynamic, value),
  quarterTurn: () => initial(ATTRIBUTES.orientation, axisAngle(vec3(0, 0, 1), float(Math.PI / 2))),
  alternate: () => velocity((p) => [6, p.id.and(1).toFloat().mul(6).sub(3), 0]),
};

const RENDERERS = {
  sprites: (settings) => sprites({ softness: settings.texture ? undefined : 0, ...settings }),
  hookedSprites: () => sprites({ material: hooked }),
  oneSidedSprites: (settings) => sprites({ material: oneSided, ...settings }),
  litSprites: () => sprites({ lit: true }),
  oneSidedRibbons: () => ribbons({ material: oneSided }),
  oneSidedTrails: () => trails({ material: oneSided, tailWidth: 1, tailOpacity: 1 }),
  meshes: (settings) => meshes({ model: bar, ...settings }),
  hookedMeshes: () => meshes({ model: bar, material: hooked }),
  ribbons: () => ribbons({ softness: 0 }),
  twoRibbons: () => ribbons({ softness: 0, strip: (p) => p.id.and(1).toFloat() }),
  trails: (settings) => trails({ softness: 0, ...settings }),
  lights,
};

export default defineGame((world) => {
  world.camera.projection = 'orthographic';
  world.camera.height = 8;
  let added = [];
  const keep = (component, at) => {
    component.position.fromArray(at);
    added.push(world.add(component));
  };
  const build = ([name, ...args]) => MODULES[name](...args);
  return {
    /** Adds a system of one still, red, hard-edged sprite, but for what is asked. Modules are `[name, ...args]`. */
    add({
      at = [0, 0, 0],
      scale = [1, 1, 1],
      tint = '#f00',
      width = 2,
      init = [],
      update = [],
      renderer = 'sprites',
      settings = {},
      textured = false,
      count = 1,
      perSecond,
      ...options
    }) {
      const definition = emitter({
        capacity: 200,
        spawn: [perSecond ? rate(perSecond) : burst(count)],
        init: [size(width), color(tint), ...init.map(build)],
        update: update.map(build),
        render: [RENDERERS[renderer](textured ? { ...settings, texture: cells } : settings)],
        ...options,
      });
      const system = new ParticleSystem([definition]);
      system.scale.fromArray(scale);
      keep(system, at);
    },
    addWall: (at) => keep(new StaticMesh(wall), at),
    addNight: () => keep(new AmbientLight({ intensity: 0 }), [0, 0, 0]),
    addSun: () => keep(new DirectionalLight({ position: [4, 0, 4], intensity: 3, castShadow: true }), [4, 0, 4]),
    reset() {
      for (const component of added) world.remove(component);
      added = [];
      world.camera.teleport([0, 0, 5]).lookAt(0, 0, 0);
    },
    move: (index, to) => void added[index].position.fromArray(to),
    teleport: (index, to) => void added[index].teleport(to),
    turn: (index, radians) => void added[index].rotation.set(0, 0, radians),
    clear: (index) => void added[index].clear(),
    lookFrom: (eye, target) => void world.camera.teleport(eye).lookAt(target),
  };
});
