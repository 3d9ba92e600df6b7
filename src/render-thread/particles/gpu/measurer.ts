import { GENERATION_MASK, MEASURE, MEASURED_MEMBER, WINDOW } from '../../../shared/particles/gpu/effect.js';
import { LayerReader } from '../../backend/layer-reader.js';
import { LayeredTexture, LayerTarget } from '../../backend/layered-texture.js';
import type { RangePass } from '../../backend/range-pass.js';
import type { RangeProgram } from '../../backend/range-program.js';
import type { EffectMember } from './effect-member.js';
import type { SlotPool } from './slot-pool.js';

/** Each fragment sums up a chunk of a window. There are at most so many chunks, of at least so many slots. */
const MAX_CHUNKS = 512;
const LEAST_CHUNK = 128;

const MEASURE_GLSL = /* glsl */ `
uniform usampler2DArray state;
layout(location = 0) out uvec4 leastAndCount;
layout(location = 1) out uvec4 greatestAndOldest;
layout(location = 2) out uvec4 reachAndSpeed;
void main() {
  locate();
  // The ring's base and length, and the window's first slot and length. Then the chunk's length, and the first id.
  ivec4 ring = ivec4(fetchRow(0));
  uvec4 more = fetchRow(1);
  vec3 least = vec3(3e38), greatest = -least;
  uint count = 0u, oldest = ~0u, tag = 0u;
  float speedSquared = 0.0;
  int end = min((index + 1) * int(more.x), ring.w) + ring.z;
  for (int at = index * int(more.x) + ring.z; at < end; at++) {
    int slot = ring.x + at - (at < ring.y ? 0 : ring.y);
    uvec4 position = fetchLayer(state, slot, 0);
    if (position.w == 0u) continue;
    uvec4 motion = fetchLayer(state, slot, 1);
    vec3 velocity = uintBitsToFloat(motion.xyz);
    least = min(least, uintBitsToFloat(position.xyz));
    greatest = max(greatest, uintBitsToFloat(position.xyz));
    speedSquared = max(speedSquared, dot(velocity, velocity));
    oldest = min(oldest, motion.w - more.y);
    tag = max(tag, position.w);
    count++;
  }
  leastAndCount = uvec4(floatBitsToUint(least), count);
  greatestAndOldest = uvec4(floatBitsToUint(greatest), oldest);
  reachAndSpeed = uvec4(tag & ~${GENERATION_MASK}u, floatBitsToUint(sqrt(speedSquared)), 0, 0);
}`;

const row = new Uint32Array(8);

/** Counts an effect's particles and finds their bounds on the GPU. The answer comes a few frames later. */
export class Measurer {
  readonly program: RangeProgram;
  private readonly texture: LayeredTexture;
  private readonly target: LayerTarget;
  private readonly reader: LayerReader;
  /** The reply that is on its way, and for each `MEASURE` in it: its place, its chunks and the ids in its window. */
  private reply = new Float64Array(0);
  private parts: { at: number; first: number; end: number; ids: number }[] = [];

  constructor(
    private readonly pass: RangePass,
    private readonly pools: readonly SlotPool[],
  ) {
    const { renderer } = pass;
    this.program = pass.acquire(MEASURE_GLSL);
    this.texture = new LayeredTexture(renderer, 3);
    this.target = new LayerTarget(
      renderer,
      [0, 1, 2].map((layer) => [this.texture, layer]),
    );
    this.reader = new LayerReader(renderer);
  }

  get isBusy(): boolean {
    return this.reader.isBusy;
  }

  /** Measures members that have taken a step. */
  start(members: readonly EffectMember[]): void {
    const { pass, pools, program } = this;
    const stride = MEASURED_MEMBER.stride + pools.length * MEASURE.stride;
    const reply = new Float64Array(members.length * stride);
    const draws: { state: LayeredTexture; first: number; end: number }[] = [];
    let texels = 0;
    this.reply = reply;
    this.parts = [];
    for (const [place, { index, generation, step }] of members.entries())
      reply.set([index, generation, step], place * stride);
    for (const [emitter, { state, description }] of pools.entries()) {
      for (const side of [0, 1]) {
        const ranges: [first: number, count: number, row: number][] = [];
        for (const [place, { index, windows, floats, side: own }] of members.entries()) {
          if (own !== side) continue;
          const window = emitter * WINDOW.stride;
          const at = place * stride + MEASURED_MEMBER.stride + emitter * MEASURE.stride;
          const slots = windows[window + WINDOW.slots];
          const chunk = Math.max(Math.ceil(slots / MAX_CHUNKS), LEAST_CHUNK);
          const chunks = Math.ceil(slots / chunk);
          reply[at + MEASURE.expected] = floats[window + WINDOW.expected] + floats[window + WINDOW.expected + 1];
          reply[at + MEASURE.firstId] = windows[window + WINDOW.firstId];
          row.set([index * description.slots, description.slots, windows[window + WINDOW.firstSlot], slots]);
          row.set([chunk, windows[window + WINDOW.firstId]], 4);
          ranges.push([texels, chunks, pass.addRow(row)]);
          this.parts.push({ at, first: texels, end: texels + chunks, ids: windows[window + WINDOW.ids] });
          texels += chunks;
        }
        const first = pass.length;
        for (const range of ranges) pass.addRange(...range, 0);
        if (pass.length > first) draws.push({ state: state[side], first, end: pass.length });
      }
    }
    this.texture.reserve(texels, 1);
    pass.run(() => {
      program.use();
      for (const { state, first, end } of draws) {
        program.setTexture('state', state.texture, true);
        pass.draw(program, this.target, first, end);
      }
    });
    if (texels > 0) this.reader.start(this.target, texels);
  }

  /** The reply for the game thread, once the GPU has answered. */
  finish(): Float64Array | undefined {
    const { reader, reply } = this;
    if (!reader.finish()) return undefined;
    const { words, layerWords } = reader;
    const floats = new Float32Array(words.buffer);
    for (const { at, first, end, ids } of this.parts) {
      let oldest = ids;
      reply.fill(Infinity, at + MEASURE.min, at + MEASURE.max).fill(-Infinity, at + MEASURE.max, at + MEASURE.reach);
      for (let least = first * 4; least < end * 4; least += 4) {
        const greatest = least + layerWords;
        const last = greatest + layerWords;
        reply[at + MEASURE.count] += words[least + 3];
        oldest = Math.min(oldest, words[greatest + 3]);
        for (let axis = 0; axis < 3; axis++) {
          reply[at + MEASURE.min + axis] = Math.min(reply[at + MEASURE.min + axis], floats[least + axis]);
          reply[at + MEASURE.max + axis] = Math.max(reply[at + MEASURE.max + axis], floats[greatest + axis]);
        }
        reply[at + MEASURE.reach] = Math.max(reply[at + MEASURE.reach], floats[last]);
        reply[at + MEASURE.speed] = Math.max(reply[at + MEASURE.speed], floats[last + 1]);
      }
      reply[at + MEASURE.firstId] += oldest;
    }
    return reply;
  }

  dispose(): void {
    this.pass.release(this.program);
    for (const owned of [this.target, this.texture, this.reader]) owned.dispose();
  }
}
