import {
  DirectionalLight,
  defineGame,
  defineMaterial,
  defineParameterCollection,
  defineShaderFunction,
  Texture,
} from 'twinloop/game';
import { useTexture } from 'twinloop/game/extend';
import { Probe, Tile } from './tile.js';

/** A test describes things as plain data: `{ texture: options }` stands for a texture, and `uses` for shared code. */
export default defineGame((world) => {
  const materials = new Map();
  const tiles = new Map();
  const probe = world.add(new Probe());
  const tint = defineParameterCollection('tint', { amount: 1, color: '#ff0000' });
  const external = new Texture({ external: true });
  world.camera.projection = 'orthographic';
  world.camera.height = 4;
  world.camera.position.set(0, 0, 5);
  world.camera.lookAt(0, 0, 0);

  const toValue = (value) => {
    if (!value?.texture) return value;
    if (value.texture === 'external') return external;
    return value.view ? new Texture(value.texture).with(value.view) : new Texture(value.texture);
  };
  const toValues = (record) => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, toValue(value)]));
  const toOptions = (options) => ({ ...toValues(options), parameters: toValues(options.parameters ?? {}) });
  const toInput = (input) => (input === 'tint' ? tint : defineShaderFunction(input, { uses: [tint] }));

  return {
    define(key, { uses = [], ...options }) {
      materials.set(key, defineMaterial({ name: key, ...toOptions(options), uses: uses.map(toInput) }));
    },
    derive(key, parent, options, kind = 'instance') {
      materials.set(key, materials.get(parent)[kind](toOptions(options)));
    },
    set: (key, name, value) => void materials.get(key).set(name, toValue(value)),
    setTint: (name, value) => void tint.set(name, value),
    add(key, material = key, options = {}) {
      tiles.set(key, world.add(new Tile(materials.get(material), options)));
    },
    /** One instance and one tile for each of `instances`, in rows. */
    addGrid(parent, instances, columns, options = {}) {
      instances.forEach((instance, index) => {
        const size = 4 / columns;
        const at = [((index % columns) + 0.5) * size - 2, 2 - (Math.floor(index / columns) + 0.5) * size, 0];
        const tile = new Tile(materials.get(parent).instance(instance), { at, size, ...options });
        tiles.set(`${parent} ${index}`, world.add(tile));
      });
    },
    swap: (key, material) => tiles.get(key).setMaterial(materials.get(material)),
    clear() {
      for (const tile of tiles.values()) world.remove(tile);
      tiles.clear();
    },
    addSun(position) {
      world.add(
        new DirectionalLight({ position, target: [0, 0, 0], intensity: 3, castShadow: true, shadowDistance: 10 }),
      );
    },
    setQuality(quality) {
      world.shaders.quality = quality;
    },
    stateOf: (key) => world.shaders.stateOf(materials.get(key)),
    async precache(what) {
      const steps = [];
      const source = Array.isArray(what) ? what.map((key) => materials.get(key)) : what;
      return { ...(await world.shaders.precache(source, { onProgress: ({ done }) => steps.push(done) })), steps };
    },
    exportList: () => world.shaders.exportList(),
    report: () => world.shaders.report(),
    fillExternal: (pixel) => probe.ask({ ask: 'fill', texture: useTexture(probe.link, external).id, pixel }),
    tell: (ask) => probe.tell({ ask }),
    async ask(ask, value) {
      await world.fence();
      return probe.ask({ ask, value });
    },
  };
});
