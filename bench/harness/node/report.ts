import type { Profiler } from 'node:inspector';
import type { Case } from '../case.js';
import type { Contender } from './cases.js';
import type { Measurement } from './measure.js';

export interface Result extends Measurement {
  contender: Contender;
  size: number;
}

const PROFILE_ROWS = 14;

/** The figure that stands for a contender, in milliseconds. */
export function headline({ statistic }: Case, { samples, processMs }: Measurement): number {
  const times = samples.map(({ ms }) => ms);
  return processMs ?? quantile(times, statistic === 'max' ? 1 : 0.5);
}

/** The table of one size, with each contender's further figures and note below it. Empty columns are left out. */
export function describeResults(benchCase: Case, results: Result[], whole: boolean): string {
  const ours = results.find(({ contender }) => contender.name === 'ours');
  const rows = results.map((result): Record<string, string> => {
    const { contender, samples, processMs, garbage, count, picture } = result;
    const ms = headline(benchCase, result);
    const over = (read: (sample: (typeof samples)[number]) => number, share = 0.5) =>
      quantile(samples.map(read), share);
    const parts = [over(({ gameMs = NaN }) => gameMs), over(({ ms, gameMs = NaN }) => ms - gameMs)];
    return {
      ' ': contender.name,
      ms: format(ms),
      'x ours': format(ours && ms / headline(benchCase, ours)),
      'game + render': !whole && benchCase.statistic === 'median' && parts[0] >= 0 ? parts.map(format).join(' + ') : '',
      'by the clock': processMs === undefined ? '' : format(over(({ ms }) => ms)),
      p95: processMs === undefined ? format(over(({ ms }) => ms, 0.95)) : '',
      frames: format(samples.length),
      'garbage KB': format(garbage && garbage / 1024),
      draws: format(over(({ draws = NaN }) => draws)),
      vertices: format(picture?.vertices),
      live: format(count),
      'covered %': format(picture && picture.coverage * 100),
      'mean colour': picture?.color.map(Math.round).join(' ') ?? '',
    };
  });
  const headings = Object.keys(rows[0] ?? {}).filter((heading) => rows.some((row) => row[heading]));
  const table = align([headings, ...rows.map((row) => headings.map((heading) => row[heading]))]);
  const remarks = results.flatMap(({ contender, figures = {}, note }) => {
    const listed = Object.entries(figures).map(([name, value]) => `${name} ${format(value)}`);
    return [listed.join(', '), note].filter(Boolean).map((text) => `${contender.name}: ${text}`);
  });
  return [...table, ...remarks].map((line) => `  ${line}`).join('\n');
}

/** The functions with the most self time, in milliseconds a frame. */
export function describeProfile({ nodes, startTime, endTime }: Profiler.Profile, frames: number): string {
  const hits = new Map<string, number>();
  let allHits = 0;
  for (const { callFrame, hitCount = 0 } of nodes) {
    const name = callFrame.functionName || `(anonymous, line ${callFrame.lineNumber + 1})`;
    // The harness's own waits.
    if (!['(idle)', 'lendToRenderer', 'readPixels'].includes(name)) hits.set(name, (hits.get(name) ?? 0) + hitCount);
    allHits += hitCount;
  }
  const msPerHit = (endTime - startTime) / 1000 / allHits / frames;
  const top = [...hits].sort((a, b) => b[1] - a[1]).slice(0, PROFILE_ROWS);
  return align(top.map(([name, count]) => [`  ${name}`, (count * msPerHit).toFixed(3)])).join('\n');
}

function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(Math.floor(values.length * share), values.length - 1)];
}

function format(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '';
  return value.toLocaleString('en-US', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

function align(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column].length));
  return rows.map((row) =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(width(0)) : cell.padStart(width(at)))).join('  '),
  );
}
