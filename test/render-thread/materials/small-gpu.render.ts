// The least that WebGL2 guarantees.
import { measureProgram } from './program-needs.js';
import './tiles.render.js';

const { prototype } = WebGL2RenderingContext;
const LIMITS = {
  [prototype.MAX_FRAGMENT_UNIFORM_VECTORS]: 224,
  [prototype.MAX_VERTEX_UNIFORM_VECTORS]: 256,
  [prototype.MAX_VARYING_VECTORS]: 15,
  [prototype.MAX_TEXTURE_IMAGE_UNITS]: 16,
  [prototype.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: 16,
  [prototype.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: 32,
  [prototype.MAX_TEXTURE_SIZE]: 2048,
  [prototype.MAX_CUBE_MAP_TEXTURE_SIZE]: 2048,
};

const { getParameter, linkProgram, texStorage2D } = prototype;
globalThis.programs = [];
globalThis.faults = [];

prototype.getParameter = function (name) {
  return LIMITS[name] ?? getParameter.call(this, name);
};
prototype.linkProgram = function (program) {
  linkProgram.call(this, program);
  globalThis.programs.push(measureProgram(this, program));
};
prototype.texStorage2D = function (...args) {
  if (Math.max(...args.slice(3)) > 2048) globalThis.faults.push(`a texture of ${args.slice(3)}`);
  texStorage2D.apply(this, args);
};
