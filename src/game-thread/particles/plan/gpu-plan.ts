import { roundUp } from '../../../shared/layout.js';
import { GENERATION_MASK, type RecordLayers, SLOT, TEXEL } from '../../../shared/particles/gpu/effect.js';
import { RIBBON_POINT } from '../../../shared/particles/ribbons.js';
import { rewriter } from '../../kernels/compiler/passes.js';
import type { Program } from '../../kernels/compiler/program.js';
import { floatToBits, inOrder, intConstant, type Node, node } from '../../kernels/expression/node.js';
import { type Bool, constant, Float, Int, Vec3, Vec4 } from '../../kernels/expression/values.js';
import { ATTRIBUTES, type Attribute, ID } from '../effect/attributes.js';
import { BLOCK, blockNodes, EVENT, type EventKind } from '../effect/emitter-block.js';
import type { EmitterModules } from '../effect/emitter-modules.js';
import { type SpawnModule, updateModule } from '../effect/module.js';
import { blockFloat, blockInt } from '../effect/module-context.js';
import { Table } from '../effect/uniforms.js';
import { nextAge } from './aging.js';
import { EmitterPlan } from './emitter-plan.js';
import { type BlockFacts, type EncodedKernel, EVENT_FLAG, EVENT_SEARCH, encodeGpuKernel } from './gpu-kernel.js';
import { type Lifespan, lifespanOf } from './lifespan.js';

const ZERO = intConstant(0);
const EVENT_WORDS = roundUp(EVENT_FLAG + 1, TEXEL);
/** Words of the block that only the GPU needs. */
const OWN_WORDS = ['generation', 'firstId', 'ids', 'shiftX', 'shiftY', 'shiftZ', 'row', ...EVENT_SEARCH] as const;

/** Lays out an emitter's slots, and turns the programs that the CPU would run into shaders. */
export class GpuPlan {
  readonly plan: EmitterPlan;
  readonly lifespan: Lifespan;
  /** The length of each system's ring. */
  readonly slots: number;
  readonly word: Record<(typeof OWN_WORDS)[number], number>;
  /** The first layer of each kind of event that others feed on. */
  readonly eventLayers = new Map<EventKind, number>();
  readonly stateLayers: number;
  readonly records: RecordLayers[] = [];
  readonly recordLayers: number;
  /** Each starts a texel. */
  readonly tables: { values: Float32Array; offset: number; word: number }[] = [];
  readonly tableBytes: number;
  readonly kernels: Record<'update' | 'spawn', EncodedKernel> & { spawnFromEvents?: EncodedKernel };
  readsDepth = false;
  /** The word of the state that holds each of the plan's columns. */
  private readonly places: number[] = [];

  constructor({ settings, streams }: EmitterPlan, dt: number) {
    const modules = forGpu(settings);
    const plan = new EmitterPlan(modules, [...streams.keys()]);
    const { block, programs } = plan;
    const lifespan = lifespanOf(modules);
    const { shortest, longest } = lifespan;
    this.plan = plan;
    this.lifespan = lifespan;
    lifespan.predictable &&= !programs.spawnFromEvents;
    // The ring must not come round before the longest life ends, while a capacity is chosen by the mean one.
    const stretch = lifespan.predictable ? longest / ((shortest + longest) / 2) || 1 : 1;
    this.slots = Math.max(Math.ceil(settings.capacity * stretch), 1);
    this.word = Object.fromEntries(OWN_WORDS.map((name) => [name, block.word(`gpu ${name}`)])) as never;

    let words = this.placeColumns();
    for (const kind of streams.keys()) {
      this.eventLayers.set(kind, words / TEXEL);
      words += EVENT_WORDS;
    }
    this.stateLayers = words / TEXEL;
    let layers = 0;
    for (const [index, { recordWords }] of plan.renderers.entries()) {
      const points = settings.render[index].name === 'trails' ? recordWords / RIBBON_POINT.stride : 1;
      this.records.push({ first: layers, points, perPoint: Math.ceil(recordWords / points / TEXEL) });
      layers += points * this.records[index].perPoint;
    }
    this.recordLayers = layers;
    let bytes = 0;
    for (const [table, word] of block.uniforms) {
      if (!(table instanceof Table)) continue;
      this.tables.push({ values: table.values, offset: bytes, word });
      bytes += roundUp(table.values.byteLength, TEXEL * 4);
    }
    this.tableBytes = bytes;

    const facts = this.describeBlock(dt);
    this.kernels = {
      update: this.encode(programs.update as Program, facts),
      // Births are few beside updates, so one shader serves whether the system turns or not.
      spawn: this.encode((programs.spawnWhileTurning ?? programs.spawn) as Program, facts),
      spawnFromEvents: programs.spawnFromEvents && this.encode(programs.spawnFromEvents, facts),
    };
  }

  /** Returns how many words they take, in whole texels. */
  private placeColumns(): number {
    const { columns } = this.plan;
    const firsts = new Map<Attribute, number>([
      [ATTRIBUTES.position, SLOT.position],
      [ATTRIBUTES.velocity, SLOT.velocity],
      [ID, SLOT.id],
    ]);
    let next: number = SLOT.stride;
    for (const [attribute, column] of columns) {
      const first = firsts.get(attribute);
      for (const axis of attribute.initial.keys())
        this.places[column + axis] = first === undefined ? next++ : first + axis;
    }
    return roundUp(next, TEXEL);
  }

  private describeBlock(dt: number): BlockFacts {
    const { block } = this.plan;
    const changing = new Set(Object.values(this.word));
    const ranges = [...block.uniforms, ...[...block.parameters.values()].map((it) => [it.parameter, it.word] as const)];
    for (const [{ width }, word] of ranges) for (let at = word; at < word + width; at++) changing.add(at);
    return {
      fixed: (word) =>
        word === BLOCK.dt ? floatToBits(dt) : word < BLOCK.stride || changing.has(word) ? undefined : block.words[word],
      rowWord: this.word.row,
      tableOffset: (word) => this.tables.find((table) => table.word === word)?.offset,
    };
  }

  private encode(program: Program, facts: BlockFacts): EncodedKernel {
    const { plan, places, word } = this;
    const isBirth = program !== plan.programs.update;
    const stored = (at: number) => node('column', [], at);
    // The origin may have moved since the last step.
    const fromState = rewriter((original) => {
      const axis = original.value - EVENT.position;
      if (original.op === 'event' && axis >= 0 && axis < 3) {
        // An event that comes late is of the last step too.
        const shift = blockFloat(BLOCK.eventDelay)
          .gt(constant(0))
          .select(blockFloat(word.shiftX + axis), constant(0));
        return node('sub', [original, ...shift.nodes]);
      }
      if (original.op !== 'column') return original;
      const at = places[original.value];
      return at < SLOT.tag ? node('sub', [stored(at), ...blockNodes(word.shiftX + at)]) : stored(at);
    });
    const ifAlive = (value: Node) => node('and', [value, program.alive]);

    const state: Node[] = Array(this.stateLayers * TEXEL).fill(ZERO);
    for (const [column, at] of places.entries()) state[at] = node('column', [], column);
    for (const { column, value } of program.stores) state[places[column]] = value;
    const reach = new Int(program.extremes.find((extreme) => extreme.word === BLOCK.reach)?.value ?? ZERO);
    const roundedUp = reach.max(0).add(GENERATION_MASK).and(~GENERATION_MASK);
    state[SLOT.tag] = ifAlive(roundedUp.or(blockInt(word.generation)).word);
    for (const [kind, layer] of this.eventLayers) {
      const event = program.events.find(({ cursorWord }) => cursorWord === plan.streams.get(kind)?.cursorWord);
      if (event) state.splice(layer * TEXEL, EVENT_FLAG + 1, ...event.words, event.when);
    }
    const records = program.records.flatMap(({ words }, renderer) => {
      const { points, perPoint } = this.records[renderer];
      const pointWords = words.length / points;
      return Array.from({ length: points * perPoint * TEXEL }, (_, index) => {
        const at = index % (perPoint * TEXEL);
        const value = at < pointWords && words[Math.floor(index / (perPoint * TEXEL)) * pointWords + at];
        // A trail's strip is stored inverted, so that the zeros of a dead slot join no living one.
        return value ? ifAlive(points > 1 && at === RIBBON_POINT.strip ? new Int(value).xor(-1).word : value) : ZERO;
      });
    });
    const words = [...state, ...records].map(fromState);
    this.readsDepth ||= inOrder(words).some(({ op }) => op === 'depth');

    const taken = this.isTaken(isBirth);
    const fromEvents = program === plan.programs.spawnFromEvents;
    const search = fromEvents ? EVENT_SEARCH.flatMap((name) => blockNodes(word[name])) : undefined;
    return encodeGpuKernel({ runs: (isBirth ? taken.not() : taken).mask, isBirth, words, search }, facts);
  }

  /** Whether the slot holds a living particle. What an earlier generation or a skipped step left there does not count. */
  private isTaken(afterAging: boolean): Bool {
    const { word, places, plan } = this;
    const stored = (at: number) => new Int(node('column', [], at));
    const unsigned = (value: Int) => value.xor(1 << 31);
    const taken = stored(SLOT.tag)
      .and(GENERATION_MASK)
      .eq(blockInt(word.generation))
      .and(unsigned(stored(SLOT.id).sub(blockInt(word.firstId))).lt(unsigned(blockInt(word.ids))));
    // A birth in the tick of a death would overwrite its event.
    if (!afterAging || this.eventLayers.size > 0) return taken;
    const [age, lifetime] = [ATTRIBUTES.age, ATTRIBUTES.lifetime].map((attribute) =>
      stored(places[plan.columns.get(attribute) as number]).asFloat(),
    );
    return taken.and(nextAge(age).lt(lifetime));
  }
}

/** The same modules, with expressions in place of those that read the heap. */
function forGpu(settings: EmitterModules): EmitterModules {
  return {
    ...settings,
    spawn: settings.spawn.map((module) => (module.trigger ? { ...module, eventOf } : module)),
    update: settings.update.map((each) => (each.onGpu ? updateModule(each.name, each.onGpu, { late: true }) : each)),
  };
}

const eventOf: SpawnModule['eventOf'] = () => {
  const field = (first: number, width: number) =>
    Array.from({ length: width }, (_, at) => node('event', [], first + at));
  return {
    position: new Vec3(field(EVENT.position, 3)),
    velocity: new Vec3(field(EVENT.velocity, 3)),
    normal: new Vec3(field(EVENT.normal, 3)),
    color: new Vec4(field(EVENT.color, 4)),
    size: new Float(field(EVENT.size, 1)),
    timeLeft: new Float(field(EVENT.timeLeft, 1)).add(blockFloat(BLOCK.eventDelay)),
  };
};
