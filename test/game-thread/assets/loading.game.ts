import { defineGame } from 'twinloop/game';
import { Prop } from './prop.js';

export default defineGame((world) => {
  const props = [];
  return {
    async show(source) {
      const model = await world.loadModel(source);
      props.push(world.add(new Prop(model)));
      model.release();
      await world.fence();
      return model.bounds.max.toArray();
    },
    async clear() {
      for (const prop of props.splice(0)) world.remove(prop);
      await world.fence();
    },
    async abort(source) {
      const controller = new AbortController();
      await world.loadModel(source, { signal: controller.signal, onProgress: () => controller.abort() });
    },
  };
});
