import './tiles.render.js';

IDBFactory.prototype.open = () => ({});

// Each question to the driver goes unanswered, and takes five seconds by the clock.
let waited = 0;
const now = performance.now.bind(performance);
performance.now = () => now() + waited;
const { prototype } = WebGL2RenderingContext;
prototype.getSyncParameter = function () {
  waited += 5000;
  return this.UNSIGNALED;
};
