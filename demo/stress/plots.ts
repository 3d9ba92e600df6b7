import { Pane } from 'tweakpane';
import { type Board, FAULTS } from '../../bench/stress/board.js';

const SAMPLE_MS = 250;
const SAMPLES = 120;

/** Plots a board's figures as they change. Each plot is of the logarithm, because the sliders span many decades. */
export function showPlots(container: HTMLElement, board: Board): void {
  const pane = new Pane({ container });
  const totals = { handoffs: '', 'high water': '', faults: '' };
  for (const name of ['handoffs', 'high water', 'faults'] as const) {
    pane.addBinding(totals, name, { readonly: true, interval: 0 });
  }

  const addPlot = (label: string, unit: string, decades: number) => {
    const shown = { text: '', logarithm: 0 };
    pane.addBlade({ view: 'separator' });
    pane.addBinding(shown, 'text', { label, readonly: true, interval: 0 });
    const graph = { view: 'graph', min: 0, max: decades, bufferSize: SAMPLES, rows: 3 };
    pane.addBinding(shown, 'logarithm', { label: '', readonly: true, interval: 0, ...graph });
    return (value: number) =>
      Object.assign(shown, { text: `${count(value)} ${unit}`, logarithm: Math.log10(value + 1) });
  };
  const plotConsumed = addPlot('consumed', 'a second', 6);
  const plotSkipped = addPlot('skipped', 'a second', 6);
  const plotMedian = addPlot('median latency', 'µs', 6);
  const plotTail = addPlot('99% latency', 'µs', 6);
  const plotChecked = addPlot('checked', 'KB a second', 7);

  const sample = () => ({ ...board.read(), latencies: board.memory.latencies.slice(), time: performance.now() });
  let last = sample();
  setInterval(() => {
    const next = sample();
    const seconds = (next.time - last.time) / 1000;
    plotConsumed((next.handoffs - last.handoffs) / seconds);
    plotSkipped((next.skipped - last.skipped) / seconds);
    plotMedian(board.latency(0.5, last.latencies) * 1000);
    plotTail(board.latency(0.99, last.latencies) * 1000);
    plotChecked((next.checkedBytes - last.checkedBytes) / 1024 / seconds);
    totals.handoffs = `${count(next.handoffs)} consumed, ${count(next.skipped)} skipped`;
    totals['high water'] = `heap ${count(next.heapUsedBytes / 1024)} KB, backlog ${count(next.backlogBytes / 1024)} KB`;
    totals.faults = FAULTS.map((name) => `${next[name]} ${name}`).join(', ');
    last = next;
    pane.refresh();
  }, SAMPLE_MS);
}

function count(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}
