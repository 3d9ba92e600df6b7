import { NOT_NEGATIVE } from '../../../shared/check.js';
import { node } from '../../kernels/expression/node.js';
import { constant, type Float, type Vec3, Vec4 } from '../../kernels/expression/values.js';
import { configure } from '../../values/schema.js';
import { type ResponseOptions, respond, responseSchema } from '../collision/response.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { BLOCK } from '../effect/emitter-block.js';
import { type FloatInput, float, vec3, vec4 } from '../effect/inputs.js';
import { type ModuleBuilder, type UpdateModule, updateModule } from '../effect/module.js';
import { blockVec3, type ModuleContext } from '../effect/module-context.js';
import { floatProperty } from '../effect/properties.js';

export interface CollideDepthOptions extends ResponseOptions {
  /** How far behind what the camera sees a particle is still taken to be inside it, in metres. */
  thickness?: FloatInput;
}

/** The plane in the way of a move: its normal, and the start's height above it. All zeros if there is none. */
type PlaneFinder = (from: Vec3, to: Vec3, thickness: Float, context: ModuleContext) => Vec4;

/**
 * Collides with whatever solid the camera sees, a host's objects included, by the last frame's depth. It needs
 * `simulation: 'gpu'`, and does nothing where such an emitter has to run on the CPU.
 *
 * @example
 * collideDepth({ kill: true });
 */
export function collideDepth(options: CollideDepthOptions = {}): UpdateModule {
  const schema = { ...responseSchema(), thickness: floatProperty(0.25, NOT_NEGATIVE) };
  return configure('collideDepth', schema, options, (settings) => {
    const collide =
      (findPlane: PlaneFinder): ModuleBuilder =>
      (p, context) => {
        const [from, to] = [p.previous(ATTRIBUTES.position), p.position];
        const { xyz: normal, w: before } = findPlane(from, to, float(settings.thickness), context);
        const after = before.add(to.sub(from).dot(normal));
        const above = before.max(0);
        const share = above.div(above.sub(after).max(1e-20));
        const point = from.mix(to, share).sub(normal.mul(before.min(0)));
        const hit = normal.dot(normal).gt(constant(0));
        respond(p, { hit, share, point, normal, heights: [before, after] }, settings, context);
      };
    const findNothing: PlaneFinder = (_from, _to, thickness) => vec4(0, 0, 0, thickness);
    return { ...updateModule('collideDepth', collide(findNothing), { late: true }), onGpu: collide(findInDepth) };
  });
}

const findInDepth: PlaneFinder = (from, to, thickness, { space }) => {
  // For a local emitter the block has the matrix from the world, whose inverse has these rows.
  const [x, y, z] = [0, 1, 2].map((axis) => blockVec3(BLOCK.toFrame + 3 * axis));
  const rows = [y.cross(z), z.cross(x), x.cross(y)].map((row) => row.div(x.dot(y.cross(z))));
  const toWorld = (point: Vec3) =>
    space === 'world' ? point : vec3(rows.map((row) => row.dot(point.sub(blockVec3(BLOCK.toFrame + 9)))));
  const args = [toWorld(from), toWorld(to), blockVec3(BLOCK.origin), thickness].flatMap(({ nodes }) => nodes);
  const plane = new Vec4([0, 1, 2, 3].map((component) => node('depth', args, component)));
  if (space === 'world') return plane;
  const normal = rows.map((row, axis) => row.mul(plane.components[axis])).reduce((a, b) => a.add(b));
  return new Vec4([...normal.nodes, ...plane.w.nodes]).div(normal.length().max(1e-18));
};
