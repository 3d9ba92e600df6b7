// V8's profilers, on a page or on its workers.
import type { HeapProfiler, Profiler } from 'node:inspector';
import type { CDPSession, Page } from 'playwright';

export interface Thread {
  name: string;
  send(method: string, params?: object): Promise<unknown>;
}

/** The page's workers, or the page itself if it has none. */
export async function attachThreads(page: Page): Promise<Thread[]> {
  const session = await page.context().newCDPSession(page);
  const workers: Thread[] = [];
  session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
    workers.push(workerThread(session, sessionId, targetInfo.title));
  });
  await session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: false });
  const send = session.send.bind(session) as Thread['send'];
  return workers.length > 0 ? workers : [{ name: 'page', send }];
}

/** How many bytes the threads allocate during `work`, whether or not they have been collected since. */
export async function sampleGarbage<Result>(threads: Thread[], work: () => Promise<Result>) {
  await sendAll(threads, 'HeapProfiler.startSampling', {
    samplingInterval: 4096,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  const result = await work();
  const replies = await sendAll<HeapProfiler.StopSamplingReturnType>(threads, 'HeapProfiler.stopSampling');
  return { result, bytes: replies.reduce((sum, { profile }) => sum + bytesUnder(profile.head), 0) };
}

/** A CPU profile of each thread during `work`, in the format that Chromium's DevTools open. */
export async function sampleCpu<Result>(threads: Thread[], work: () => Promise<Result>) {
  await sendAll(threads, 'Profiler.enable');
  await sendAll(threads, 'Profiler.setSamplingInterval', { interval: 200 });
  await sendAll(threads, 'Profiler.start');
  const result = await work();
  const replies = await sendAll<Profiler.StopReturnType>(threads, 'Profiler.stop');
  return { result, profiles: replies.map(({ profile }, index) => ({ thread: threads[index].name, profile })) };
}

function bytesUnder({ selfSize, children }: HeapProfiler.SamplingHeapProfileNode): number {
  return children.reduce((sum, child) => sum + bytesUnder(child), selfSize);
}

function sendAll<Reply>(threads: Thread[], method: string, params?: object): Promise<Reply[]> {
  return Promise.all(threads.map((thread) => thread.send(method, params) as Promise<Reply>));
}

/** Playwright has no session for a worker, so its messages travel inside the page's. */
function workerThread(session: CDPSession, sessionId: string, name: string): Thread {
  const pending = new Map<number, (reply: { result: unknown; error?: Error }) => void>();
  session.on('Target.receivedMessageFromTarget', (event) => {
    if (event.sessionId !== sessionId) return;
    const reply = JSON.parse(event.message);
    pending.get(reply.id)?.(reply);
  });
  const send: Thread['send'] = (method, params) =>
    new Promise((resolve, reject) => {
      const id = pending.size + 1;
      pending.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      session
        .send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method, params }) })
        .catch(reject);
    });
  return { name, send };
}
