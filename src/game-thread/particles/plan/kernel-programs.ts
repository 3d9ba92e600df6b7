import { invalid } from '../../../shared/check.js';
import { mapProgram, type Program } from '../../kernels/compiler/program.js';
import { type Node, node } from '../../kernels/expression/node.js';
import { type Bool, type Float, Int, Numeric } from '../../kernels/expression/values.js';
import type { Attribute } from '../effect/attributes.js';
import { BLOCK } from '../effect/emitter-block.js';
import { EmitterGraph, initialNodes, type KernelName, siteOf } from './emitter-graph.js';
import type { EmitterPlan, StreamPlan } from './emitter-plan.js';

/** The program of one of an emitter's kernels. */
export function buildProgram(plan: EmitterPlan, name: KernelName): Program {
  const withRenderers = name === 'finish' || plan.columnModules.length === 0;
  const spawning = name.startsWith('spawn');
  const columns = Array.from({ length: plan.columnCount }, (_, column) => node('column', [], column));
  const stored = (attribute: Attribute) => {
    const first = plan.columns.get(attribute);
    return first === undefined ? undefined : columns.slice(first, first + attribute.initial.length);
  };
  const startsAfresh = (attribute: Attribute) => spawning || (attribute.perTick && name !== 'finish');
  const load = (attribute: Attribute) => (!startsAfresh(attribute) && stored(attribute)) || initialNodes(attribute);
  const graph = new EmitterGraph(plan.settings, plan.use, load);
  const { p } = graph;
  const events: Program['events'] = [];
  const emit = (stream: StreamPlan | undefined, when: Bool, words = graph.eventWords(false)) => {
    if (stream) events.push({ ...stream, when: when.mask, words });
  };
  if (spawning) {
    graph.spawn(name);
    emit(plan.streams.get('birth'), p.newborn, graph.eventWords(true));
  }
  if (name === 'finish') graph.finish();
  else graph.update();
  const alive = graph.alive(!withRenderers && plan.columnModules.some(({ finish }) => finish));
  emit(plan.streams.get('death'), alive.not());
  // Before a finish, only the dying report their collisions here. The others may still hit something.
  emit(plan.streams.get('collision'), withRenderers ? graph.collided : graph.collided.and(alive.not()));
  const program: Program = {
    stores: [],
    records: [],
    alive: alive.mask,
    events,
    extremes: [],
  };
  for (const [index, { name: rendererName, deaths }] of plan.settings.render.entries()) {
    if (!deaths) continue;
    const words = toWords(graph.run(rendererName, siteOf('render', index), deaths));
    plan.renderers[index].deaths = plan.stream(`deaths ${index}`, words.length);
    emit(plan.renderers[index].deaths, alive.not(), words);
  }
  if (withRenderers) addRenderers(plan, graph, program);
  for (const [attribute, first] of plan.columns) {
    for (const [index, value] of p.get(attribute).nodes.entries())
      program.stores.push({ column: first + index, value });
  }
  program.stores = program.stores.filter(({ column, value }) => columnOf(plan.block.optimise(value)) !== column);
  return mapProgram(program, (root) => plan.block.lower(root));
}

function addRenderers(plan: EmitterPlan, graph: EmitterGraph, program: Program): void {
  const reaches: Float[] = [];
  for (const [index, { name, update, record, reach }] of plan.settings.render.entries()) {
    const rendererPlan = plan.renderers[index];
    const site = siteOf('render', index);
    if (update) graph.run(name, site, update);
    program.stores.push(...(rendererPlan.storeReads?.(graph) ?? []));
    const words = record ? toWords(graph.run(name, site, record)) : [];
    rendererPlan.recordWords = words.length;
    if (words.length > 0) program.records.push({ pointerWord: rendererPlan.pointerWord, words });
    if (reach) reaches.push(graph.run(name, site, reach));
  }
  for (const [axis, value] of graph.p.position.nodes.entries()) {
    program.extremes.push(
      { word: BLOCK.bounds + axis, op: 'min', value },
      { word: BLOCK.bounds + 3 + axis, op: 'max', value },
    );
  }
  if (reaches.length === 0) return;
  program.extremes.push({ word: BLOCK.reach, op: 'max', value: reaches.reduce((a, b) => a.max(b)).nodes[0] });
}

export function columnOf({ op, value }: Node): number | undefined {
  return op === 'column' ? value : undefined;
}

function toWords(words: readonly (Int | Float)[]): Node[] {
  return words.map((word) => {
    if (word instanceof Int) return word.word;
    if (word instanceof Numeric && word.nodes.length === 1) return word.nodes[0];
    throw invalid("each word of a renderer's record", 'an Int or a Float', word);
  });
}
