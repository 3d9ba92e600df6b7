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
    /** Aborts `source` as its parsing begins, beside a load of `other`. Gives how each ended, and the workers stopped. */
    async abortParse(source, other) {
      const { terminate, postMessage } = Worker.prototype;
      let stopped = 0;
      Worker.prototype.terminate = function () {
        stopped++;
        terminate.call(this);
      };
      const controller = new AbortController();
      Worker.prototype.postMessage = function (order) {
        Worker.prototype.postMessage = postMessage;
        this.addEventListener('message', ({ data }) => data.id === order.id && data.busy && controller.abort());
        postMessage.call(this, order);
      };
      const loads = [world.loadModel(source, { signal: controller.signal }), world.loadModel(other)];
      const ends = await Promise.all(loads.map((load) => load.then(() => 'loaded').catch(({ code }) => code)));
      await world.loadModel(other);
      return [...ends, stopped];
    },
    async abort(source) {
      const controller = new AbortController();
      await world.loadModel(source, { signal: controller.signal, onProgress: () => controller.abort() });
    },
  };
});
