import { defineTrial } from '../../harness/browser/trial.js';
import { BATCH, writePayload } from './payload.js';

/** One way to get bytes to a worker. */
export interface Courier {
  /** Where to write the next payload. */
  open(): Int32Array;
  /** The timed part: sends the payload, and ends when the worker's acknowledgement is back. */
  deliver(): Promise<unknown> | undefined;
  /** Has the worker check what it got. */
  verify(number: number): Promise<boolean> | boolean;
  note: string;
}

const WARM_UP_MS = 500;
const TIMED_MS = 1500;
const LEAST_SAMPLES = 3;

export function defineCourier(create: (bytes: number) => Promise<Courier> | Courier): void {
  defineTrial(async (bytes, frames) => {
    const courier = await create(bytes);
    let number = 0;
    const sample = async () => {
      let total = 0;
      for (const end = number + BATCH; number < end; number++) {
        writePayload(courier.open(), number);
        const start = performance.now();
        const acknowledged = courier.deliver();
        if (acknowledged) await acknowledged;
        total += performance.now() - start;
        if (!(await courier.verify(number))) throw new Error(`Payload ${number} did not arrive whole.`);
      }
      return total / BATCH;
    };
    for (const end = performance.now() + WARM_UP_MS; performance.now() < end; ) await sample();
    const ms: number[] = [];
    const end = performance.now() + TIMED_MS;
    while (ms.length < frames && (ms.length < LEAST_SAMPLES || performance.now() < end)) ms.push(await sample());
    return { ms, note: courier.note };
  });
}
