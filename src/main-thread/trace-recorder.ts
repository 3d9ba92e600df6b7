import { type Trace, toChromeTrace } from './chrome-trace.js';
import type { Supervisor } from './supervisor.js';

/** Records both workers for `seconds`. A renderer that is replaced meanwhile takes its stages with it. */
export async function recordTrace(supervisor: Supervisor, startTime: number, seconds: number): Promise<Trace> {
  const { game, signal } = supervisor;
  const renderer = supervisor.renderers.current;
  await Promise.all([game.call('startTrace'), renderer?.call('startTrace').catch(() => {})]);
  await waitUnlessAborted(seconds * 1000, signal);
  const [gameSpans, renderSpans = []] = await Promise.all([
    game.call('stopTrace'),
    renderer?.call('stopTrace').catch(() => []),
  ]);
  return toChromeTrace({ game: gameSpans, render: renderSpans }, startTime);
}

function waitUnlessAborted(milliseconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, milliseconds);
    signal.addEventListener('abort', finish);
  });
}
