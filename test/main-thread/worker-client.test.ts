import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerClient } from '../../src/main-thread/worker-client.js';
import { now } from '../../src/shared/clock.js';

test.each([
  ['agrees', 0],
  ['has drifted', 40],
  ['began after a month of sleeps', -30 * 86_400_000],
])("measures a worker's clock that %s, although its first answer is slow", async (_name, behind) => {
  const { port1: page, port2: worker } = new MessageChannel();
  let clock = 1000;
  vi.spyOn(performance, 'now').mockImplementation(() => clock);
  vi.stubGlobal('Worker', MessagePort);
  onTestFinished(() => {
    page.close();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });
  const delays = [200];
  const readClock = () => {
    clock += delays.pop() ?? 1;
    return now() - behind;
  };
  worker.onmessage = ({ data: { id } }) => worker.postMessage({ twinloop: 'answer', id, result: readClock() });
  worker.postMessage({ twinloop: 'hello', side: 'render' });
  const client = new WorkerClient('render', () => page, {});
  expect(await client.measureClockShift()).toBeCloseTo(behind, -0.5);
});
