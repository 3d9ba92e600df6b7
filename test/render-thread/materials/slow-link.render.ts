import './tiles.render.js';

// A driver that cannot compile in the background, and blocks for two seconds over each program.
const { prototype } = WebGL2RenderingContext;
const { getExtension, linkProgram } = prototype;
prototype.getExtension = function (name) {
  return name === 'KHR_parallel_shader_compile' ? null : getExtension.call(this, name);
};
prototype.linkProgram = function (program) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  linkProgram.call(this, program);
};
