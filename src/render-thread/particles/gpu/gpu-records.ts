import { type Camera, Group, Matrix4 } from 'three';
import type { RecordRange } from '../../../shared/handoff/transport.js';
import { EMITTER_FRAME, EMITTER_SPAN } from '../../../shared/particles/emitter-batch.js';
import { type GpuBatchDescription, type RecordLayers, WINDOW } from '../../../shared/particles/gpu/effect.js';
import { RIBBON_POINT } from '../../../shared/particles/ribbons.js';
import { createRangePass, type RangePass } from '../../backend/range-pass.js';
import { withRoom } from '../../backend/with-room.js';
import type { Frame, ProxyContext } from '../../core/proxy.js';
import type { BatchProxy } from '../batch-proxy.js';
import { FRAME_FLOATS } from '../emitter-frames.js';
import type { RecordSource } from '../record-source.js';
import { PROBE_ORDER } from './depth-probe.js';
import type { EffectMember } from './effect-member.js';
import type { EffectWatcher, GpuEffectProxy } from './effect-proxy.js';
import { ANY_SIGN, LIST_ROW, SlotList } from './slot-list.js';

const SLOTS_GLSL = /* glsl */ `
uniform highp usampler2DArray gpuRecords;
uniform highp usampler2DArray gpuList;
// The ring's base and length, and the window's first slot. Where a list gives the slots, the length is 0.
uniform ivec3 gpuRing;
// The first layer, the points of a particle, and the layers of a point.
uniform ivec3 gpuLayers;
uvec4 fetchPart(int particle, int point, int part) {
  int slot = gpuRing.z + particle;
  if (gpuRing.y > 0) slot += gpuRing.x - (slot < gpuRing.y ? 0 : gpuRing.y);
  else slot = int(texelFetch(gpuList, ivec3(texelOf(particle), 0), 0).y);
  if (slot < 0 || part >= gpuLayers.z) return uvec4(0);
  return texelFetch(gpuRecords, ivec3(texelOf(slot), gpuLayers.x + point * gpuLayers.z + part), 0);
}`;

/** A record for each particle, and for each point of a trail. Those store their strip inverted. */
export const PARTICLE_RECORDS_GLSL = /* glsl */ `${SLOTS_GLSL}
uvec4 fetchRecord(int record, int part) { return fetchPart(record, 0, part); }
`;
export const TRAIL_RECORDS_GLSL = /* glsl */ `${SLOTS_GLSL}
uvec4 fetchRecord(int record, int part) {
  int particle = record / max(gpuLayers.y, 1);
  uvec4 words = fetchPart(particle, record - particle * gpuLayers.y, part);
  if (part == ${RIBBON_POINT.strip >> 2}) words[${RIBBON_POINT.strip & 3}] ^= ~0u;
  return words;
}
`;

export interface GpuRecordsOptions {
  recordWords: number;
  sorted: boolean;
  /** Whether the particles write depth. */
  solid: boolean;
}

/** The `scaleSign` of the particles of a member that one half of a list holds. */
export type HalfRule = (member: number, half: number) => number;

const view = new Matrix4();
const row = new Uint32Array(LIST_ROW.stride);
const plane = new Float32Array(row.buffer, LIST_ROW.plane * 4, 4);

/** Gives a batch's proxy the records that an effect has on the GPU: where they lie, how many, and in which order. */
export class GpuRecords implements EffectWatcher {
  readonly source: RecordSource;
  /** For the proxy to be made with. */
  readonly context: ProxyContext;
  /** How far outside the batch's bounds a particle may be by now. */
  margin = 0;
  /** How far from its position one is drawn at most. */
  reach = 0;
  /** With a rule, the list holds every slot twice, once in each half. */
  halves: HalfRule | undefined;
  private proxy!: BatchProxy;
  private readonly effect: GpuEffectProxy;
  private readonly pass: RangePass;
  private readonly list: SlotList;
  private readonly group: Group | undefined;
  private readonly ring = new Int32Array(3);
  private readonly spans = { u32: new Uint32Array(0), f32: new Float32Array(0), pointer: 0, bytes: 0, tick: 0 };
  private readonly frames = { pointer: 0, count: 0 };
  private readonly shown: EffectMember[] = [];
  private slots = 0;
  private changed = true;
  /** What the list was made for. */
  private readonly listed = { stale: true, view: new Matrix4(), frames: -1, halves: false };

  constructor(
    context: ProxyContext,
    private readonly description: GpuBatchDescription,
    private readonly options: GpuRecordsOptions,
  ) {
    const { layers } = description;
    this.effect = context.use<GpuEffectProxy>(description.effect) as GpuEffectProxy;
    this.pass = context.service(createRangePass);
    this.list = new SlotList(this.pass, options.sorted);
    this.effect.linking.push(...this.list.programs);
    this.source = {
      glsl: layers.points > 1 ? TRAIL_RECORDS_GLSL : PARTICLE_RECORDS_GLSL,
      uniforms: {
        gpuRecords: { value: this.pool?.records.texture ?? this.list.texture },
        gpuList: { value: this.list.texture },
        gpuRing: { value: this.ring },
        gpuLayers: { value: toVector(layers) },
      },
    };
    this.context = context;
    if (!options.solid || !this.effect.pools.some((pool) => pool.description.readsDepth)) return;
    // Drawn after the depth is taken, or they would collide with themselves.
    this.group = Object.assign(new Group(), { renderOrder: PROBE_ORDER + 1 });
    context.root.add(this.group);
    this.context = Object.create(context, { root: { value: this.group } });
  }

  private get pool() {
    return this.effect.pools.at(this.description.emitter);
  }

  drawWith(proxy: BatchProxy): void {
    this.proxy = proxy;
    this.effect.watchers.add(this);
  }

  receiveFrames(range: Readonly<RecordRange>): void {
    this.proxy.frames.receive(range);
    this.frames.pointer = range.pointer;
    this.frames.count = range.bytes / 8 / EMITTER_FRAME.stride;
    this.changed = true;
  }

  follow(frame: Readonly<Frame>, changed: boolean): void {
    this.changed ||= changed;
    this.proxy.update(frame);
  }

  /** Tells the proxy what there is to draw. Returns whether it has to wait. */
  update(): boolean {
    if (!this.changed || this.effect.refused) return false;
    if (!this.effect.isLinked) return true;
    this.changed = false;
    this.listed.stale = true;
    this.writeSpans();
    this.proxy.receiveSpans(this.spans, this.spans);
    if (this.slots === 0) this.list.reserve(0);
    return false;
  }

  /** Puts the records in order for a camera. One system that needs no order needs no list. */
  arrange(camera: Camera): void {
    const { pass, pool, shown, ring, listed, halves, proxy } = this;
    const { emitter, layers } = this.description;
    const { sorted } = this.options;
    if (!pool || this.slots === 0) return;
    const { slots } = pool.description;
    if (sorted) view.multiplyMatrices(camera.matrixWorldInverse, this.context.root.matrixWorld);
    const moved = sorted && !(listed.view.equals(view) && listed.frames === proxy.frames.version);
    if (!listed.stale && !moved && listed.halves === Boolean(halves)) return;
    listed.view.copy(view);
    listed.frames = proxy.frames.version;
    listed.halves = Boolean(halves);
    listed.stale = false;
    ring[0] = shown[0].index * slots;
    ring[1] = shown.length === 1 && !sorted && !halves ? slots : 0;
    ring[2] = shown[0].windows[emitter * WINDOW.stride + WINDOW.firstSlot];
    if (ring[1] > 0) return;

    const firstRow = pass.length;
    const parts = halves ? 2 : 1;
    for (let half = 0; half < parts; half++) {
      for (const { index } of shown) {
        if (sorted) findDepthPlane(proxy.frames.values, index * FRAME_FLOATS);
        else plane.fill(0);
        row[LIST_ROW.layer] = layers.first;
        row[LIST_ROW.half] = half;
        row[LIST_ROW.scaleSign] = halves?.(index, half) ?? ANY_SIGN;
        pass.addRow(row);
      }
    }
    const first = pass.length;
    let place = 0;
    for (let at = 0; at < parts * shown.length; at++) {
      const member = shown[at % shown.length];
      const start = member.windows[emitter * WINDOW.stride + WINDOW.firstSlot];
      const count = member.shownSlots(emitter);
      const beforeEnd = Math.min(count, slots - start);
      const rowAt = firstRow + (at * LIST_ROW.stride) / 4;
      pass.addRange(place, beforeEnd, rowAt, member.index * slots + start);
      pass.addRange(place + beforeEnd, count - beforeEnd, rowAt, member.index * slots);
      place += count;
    }
    this.list.fill(pool.records, first, place);
  }

  dispose(): void {
    this.effect.watchers.delete(this);
    this.group?.removeFromParent();
    this.list.dispose();
  }

  private writeSpans(): void {
    const { spans, shown, frames } = this;
    const { members, tick } = this.effect;
    const { emitter, layers } = this.description;
    const { f64 } = this.context.heap;
    const count = Math.min(members.length, frames.count);
    const length = count * EMITTER_SPAN.stride + 1;
    spans.u32 = withRoom(spans.u32, length).fill(0, 0, length);
    if (spans.f32.buffer !== spans.u32.buffer) spans.f32 = new Float32Array(spans.u32.buffer);
    const { u32, f32 } = spans;
    const slotWords = layers.points * this.options.recordWords;
    const window = emitter * WINDOW.stride;
    let shownCount = 0;
    this.slots = this.margin = this.reach = 0;
    for (let index = 0, span = 0; index < count; index++, span += EMITTER_SPAN.stride) {
      const member = members[index];
      const isShown = f64[frames.pointer / 8 + index * EMITTER_FRAME.stride + EMITTER_FRAME.shown] > 0;
      const slots = member && isShown ? member.shownSlots(emitter) : 0;
      u32[span + EMITTER_SPAN.start] = this.slots * slotWords;
      this.slots += slots;
      u32[span + EMITTER_SPAN.end] = this.slots * slotWords;
      if (!member || slots === 0) continue;
      shown[shownCount++] = member;
      for (let axis = 0; axis < 3; axis++) {
        f32[span + EMITTER_SPAN.center + axis] = member.floats[window + WINDOW.center + axis];
        f32[span + EMITTER_SPAN.extent + axis] = member.floats[window + WINDOW.extent + axis];
      }
      f32[span + EMITTER_SPAN.size] = member.floats[window + WINDOW.reach];
      const scale = Math.max(this.proxy.frames.values[index * FRAME_FLOATS + 3] || 1, 1);
      this.margin = Math.max(this.margin, member.floats[window + WINDOW.margin] * scale);
      this.reach = Math.max(this.reach, member.floats[window + WINDOW.reach] * scale);
    }
    shown.length = shownCount;
    u32[length - 1] = count;
    spans.bytes = length * 4;
    spans.tick = tick;
  }
}

function toVector({ first, points, perPoint }: RecordLayers): Int32Array {
  return Int32Array.of(first, points, perPoint);
}

/** Writes the `plane` that gives the depth in `view` of a position in the emitter's frame at `frame`. */
function findDepthPlane(frames: Float32Array, frame: number): void {
  const { elements } = view;
  for (let column = 0; column < 4; column++) {
    let sum = column === 3 ? elements[14] : 0;
    for (let axis = 0; axis < 3; axis++)
      sum +=
        elements[axis * 4 + 2] * (frames[frame + 4 + axis * 4 + column] + (column === 3 ? frames[frame + axis] : 0));
    plane[column] = sum;
  }
}
