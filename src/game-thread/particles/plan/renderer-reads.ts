import { invalid } from '../../../shared/check.js';
import { node } from '../../kernels/expression/node.js';
import { Float, Numeric } from '../../kernels/expression/values.js';
import type { Attribute } from '../effect/attributes.js';
import type { RendererKernel } from '../effect/emitter-modules.js';
import { EmitterGraph, initialNodes, siteOf, varies } from './emitter-graph.js';
import type { EmitterPlan } from './emitter-plan.js';
import { columnOf } from './kernel-programs.js';

/**
 * Finds a place for each of a renderer's `reads`. One needs columns of its own unless it is a uniform or an attribute,
 * judged on a particle that could be any.
 */
export function layOutReads(plan: EmitterPlan, index: number): void {
  const { settings, use } = plan;
  const { name, reads } = settings.render[index];
  const site = siteOf('render', index);
  const unknown = (width: number, first = -width) =>
    Array.from({ length: width }, (_, component) => node('column', [], first + component));
  const load = (attribute: Attribute) =>
    varies(attribute, use) ? unknown(attribute.initial.length, plan.columns.get(attribute)) : initialNodes(attribute);
  const readIn = (graph: EmitterGraph) => graph.run(name, site, reads as NonNullable<RendererKernel['reads']>);
  const graph = new EmitterGraph(settings, use, load);
  graph.dt = new Float(unknown(1));
  const stored: [read: string, columns: number[]][] = [];
  for (const [read, value] of Object.entries(readIn(graph))) {
    if (!(value instanceof Numeric)) throw invalid(`read "${read}" of ${name}`, 'an expression', value);
    const lowered = value.nodes.map((component) => plan.block.lower(component));
    let places = lowered.map((component) => component.value);
    const uniform = lowered.every(({ op }) => op === 'uniform');
    if (!uniform && !lowered.every((component) => (columnOf(component) ?? -1) >= 0)) {
      const first = plan.addColumns(lowered.length);
      places = lowered.map((_, component) => first + component);
      stored.push([read, places]);
    }
    plan.renderers[index].reads[read] = { uniform, places };
  }
  plan.renderers[index].storeReads = (kernel) => {
    const values = readIn(kernel);
    return stored.flatMap(([read, columns]) =>
      columns.map((column, at) => ({ column, value: values[read].nodes[at] })),
    );
  };
}
