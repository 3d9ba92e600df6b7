import type { Span } from '../shared/trace.js';
import type { Side } from '../shared/vitals.js';

/** An event of the Chrome trace format. Times are microseconds. */
export interface TraceEvent {
  name: string;
  /** `M` names a thread, `X` is a stage, and `s`, `t` and `f` are the start, a step and the end of an arrow. */
  ph: 'M' | 'X' | 's' | 't' | 'f';
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  cat?: string;
  id?: number;
  bp?: 'e';
  args?: { name?: string; publication?: number; skipped?: boolean };
}

/** Save it as JSON, and open the file in Perfetto or in Chrome's Performance panel. */
export interface Trace {
  traceEvents: TraceEvent[];
  displayTimeUnit: 'ms';
}

const THREAD_IDS = { game: 1, render: 2, gpu: 3 };

/** Lays both threads' stages on one timeline from `startTime`, with an arrow along each snapshot's journey. */
export function toChromeTrace(spans: Record<Side, Span[]>, startTime: number): Trace {
  const microseconds = (time: number) => (time - startTime) * 1000;
  const byPublication = (side: Side, stage: string) =>
    new Map(spans[side].filter(({ name }) => name === stage).map((span) => [span.publication, span]));
  const received = byPublication('render', 'receive');
  const acknowledged = byPublication('render', 'acknowledge');
  const [firstReceived = Infinity] = received.keys();
  const lastReceived = [...received.keys()].at(-1) ?? 0;
  const traceEvents: TraceEvent[] = [];

  const gpu = spans.render.filter(({ name, start }) => name === 'gpu' && start >= startTime);
  const tracks = { game: spans.game, render: spans.render.filter(({ name }) => name !== 'gpu'), gpu };

  for (const side of ['game', 'render', 'gpu'] as const) {
    if (side === 'gpu' && gpu.length === 0) continue;
    const thread = { pid: 1, tid: THREAD_IDS[side] };
    traceEvents.push({
      name: 'thread_name',
      ph: 'M',
      ...thread,
      ts: 0,
      args: { name: side === 'gpu' ? 'GPU' : `${side} thread` },
    });
    for (const { name, start, end, publication } of tracks[side]) {
      const event: TraceEvent = {
        name,
        ph: 'X',
        cat: side,
        ...thread,
        ts: microseconds(start),
        dur: (end - start) * 1000,
      };
      if (publication !== undefined) {
        const skipped = publication > firstReceived && publication < lastReceived && !received.has(publication);
        event.args = name === 'publish' ? { publication, skipped } : { publication };
      }
      traceEvents.push(event);
    }
  }

  const addArrowPoint = (ph: TraceEvent['ph'], side: Side, { start, publication: id }: Span) => {
    const ts = microseconds(start);
    traceEvents.push({ name: 'snapshot', ph, cat: 'handoff', pid: 1, tid: THREAD_IDS[side], ts, id, bp: 'e' });
  };
  for (const [publication, published] of byPublication('game', 'publish')) {
    const taken = received.get(publication);
    if (!taken) continue;
    const done = acknowledged.get(publication);
    addArrowPoint('s', 'game', published);
    addArrowPoint(done ? 't' : 'f', 'render', taken);
    if (done) addArrowPoint('f', 'render', done);
  }
  return { traceEvents, displayTimeUnit: 'ms' };
}
