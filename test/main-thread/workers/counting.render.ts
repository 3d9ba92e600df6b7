import { defineRenderer } from 'twinloop/render';

/** The WebGL objects that are alive, by kind, counted at the context and so whatever three.js believes. */
const alive = {};
let context;
for (const kind of ['Buffer', 'Texture', 'VertexArray', 'Framebuffer', 'Renderbuffer', 'Program']) {
  const { prototype } = WebGL2RenderingContext;
  const [create, remove] = [prototype[`create${kind}`], prototype[`delete${kind}`]];
  alive[kind] = new Set();
  prototype[`create${kind}`] = function () {
    context = this;
    const made = create.call(this);
    alive[kind].add(made);
    return made;
  };
  prototype[`delete${kind}`] = function (made) {
    alive[kind].delete(made);
    remove.call(this, made);
  };
}

addEventListener('message', ({ data, ports }) => {
  if (data === 'loseContext') context.getExtension('WEBGL_lose_context').loseContext();
  if (data !== 'count') return;
  ports[0].postMessage(Object.fromEntries(Object.entries(alive).map(([kind, objects]) => [kind, objects.size])));
});

defineRenderer();
