import { TwinloopError } from '../../shared/errors.js';
import { defineLayout } from '../../shared/layout.js';
import { MIXED, PAGE_BITS, SCHEDULE, TRACK } from '../../shared/meshes/instance-records.js';
import { QUATERNION_BIAS } from '../../shared/pose-blend.js';
import { createRangePass, type RangePass } from '../backend/range-pass.js';
import type { RangeProgram } from '../backend/range-program.js';
import type { ProxyContext } from '../core/proxy.js';
import type { InstancePoses } from './instance-poses.js';

/** In words: what the shader is told of a batch. Columns are given by their first texels, and times as floats. */
export const ROW = defineLayout({
  positionColumns: TRACK.stride,
  quaternionColumns: TRACK.stride,
  capacity: 1,
  now: 1,
  span: 2,
});

/** Does what `InstanceReader` does. An even texel is a position, and an odd one a quaternion. */
const FRAGMENT = /* glsl */ `
uniform sampler2D samples;
out uvec4 pose;

vec4 texelAt(int texel) { return texelFetch(samples, texelOf(texel), 0); }

// Three or four floats, which may lie across two texels.
vec4 sampleAt(int column, int start) {
  int skipped = start & 3;
  vec4 low = texelAt(column + (start >> 2)), high = skipped > 1 ? texelAt(column + (start >> 2) + 1) : low;
  return skipped == 0 ? low : skipped == 1 ? low.yzww : skipped == 2 ? vec4(low.zw, high.xy) : vec4(low.w, high.xyz);
}

void main() {
  locate();
  int id = index >> 1, track = index & 1;
  ivec4 columns = ivec4(fetchRow(${ROW.positionColumns / 4} + track));
  uvec4 batch = fetchRow(${ROW.capacity / 4});
  float now = uintBitsToFloat(batch[${ROW.now % 4}]), span = uintBitsToFloat(batch[${ROW.span % 4}]);

  vec4 schedule = texelAt(columns[${TRACK.schedules}] + int(batch[${ROW.capacity % 4}]) + (id >> ${PAGE_BITS}));
  if (schedule[${SCHEDULE.newest}] == float(${MIXED})) schedule = texelAt(columns[${TRACK.schedules}] + id);
  // Samples take the columns in turn, so this puts them in order, oldest first.
  float newest = schedule[${SCHEDULE.newest}];
  vec3 dues = newest == 0.0 ? schedule.yzx : newest == 1.0 ? schedule.zxy : schedule.xyz;
  ivec3 order = newest == 0.0 ? columns.yzx : newest == 1.0 ? columns.zxy : columns.xyz;
  // The last sample that is due, and the first that is not.
  int from = now >= dues.z ? order.z : now >= dues.y ? order.y : order.x;
  int to = now >= dues.y ? order.z : now >= dues.x ? order.y : order.x;
  vec2 way = now >= dues.y ? dues.yz : dues.xy;
  float blend = from == to ? 0.0 : max(1.0 - (way.y - now) / min(way.y - way.x, span), 0.0);

  vec4 origin = sampleAt(from, id * (3 + track)), goal = sampleAt(to, id * (3 + track));
  if (track == 1 && dot(origin, goal) < 0.0) goal = -goal;
  vec4 value = origin + (goal - origin) * blend;
  pose = floatBitsToUint(track == 0 ? value : normalize(value + vec4(0.0, 0.0, 0.0, ${QUATERNION_BIAS})));
}`;

/**
 * Interpolates the instances that move, of all batches, before a frame's first draw. That is the same for every vertex
 * of an instance and for every pass, and the CPU would have to upload it in each frame.
 */
export class InterpolationPass {
  /** Whether its program has linked. No instance can be drawn before then. */
  isReady = false;
  /** The batches that have stale pages. */
  readonly due = new Set<InstancePoses>();
  private readonly pass: RangePass;
  private readonly program: RangeProgram;
  private endHold: (() => void) | undefined;

  constructor(private readonly context: ProxyContext) {
    this.pass = context.service(createRangePass);
    this.program = this.pass.acquire(FRAGMENT);
    context.frameTasks.add(this.run);
    context.hold(
      new Promise<void>((resolve) => {
        this.endHold = resolve;
      }),
    );
  }

  get isLinking(): boolean {
    return !this.isReady && this.program.failure === undefined;
  }

  dispose(): void {
    this.context.frameTasks.delete(this.run);
    this.endHold?.();
    this.pass.release(this.program);
  }

  private readonly run = (): void => {
    const { due, pass, program } = this;
    // The batches have been updated for this frame, so they are first drawn in the next.
    if (this.isLinking) {
      this.isReady = program.isSettled && program.failure === undefined;
      const problem = `the shader that interpolates instances did not compile: ${program.failure}`;
      if (program.failure !== undefined) this.context.report(new TwinloopError('SHADER_FAILED', problem));
      return;
    }
    this.endHold?.();
    this.endHold = undefined;
    if (due.size === 0) return;
    for (const poses of due) poses.addTo(pass);
    pass.run(this.drawAll);
    due.clear();
  };

  private readonly drawAll = (): void => {
    this.program.use();
    for (const poses of this.due) poses.draw(this.program);
  };
}

export const createInterpolationPass = (context: ProxyContext) => new InterpolationPass(context);
