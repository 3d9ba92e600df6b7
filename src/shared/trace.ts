import { now } from './clock.js';

/** A stage of a tick or a frame, in milliseconds on the shared clock. */
export interface Span {
  name: string;
  start: number;
  end: number;
  /** The publication that the stage sent, took or acknowledged. */
  publication?: number;
}

/** Past this many spans on one thread, a trace keeps what it has, and ends with one that says so. */
const MAX_SPANS = 500_000;

/** Records one thread's stages while a trace runs, and reads no clock otherwise. */
export class Tracer {
  private spans: Span[] | undefined;

  /** The time to pass to `end`. */
  begin(): number {
    return this.spans ? now() : 0;
  }

  end(name: string, start: number, publication?: number): void {
    const { spans } = this;
    if (!spans || start === 0 || spans.length > MAX_SPANS) return;
    spans.push({ name: spans.length < MAX_SPANS ? name : 'trace full', start, end: now(), publication });
  }

  start(): void {
    this.spans = [];
  }

  stop(): Span[] {
    const spans = this.spans ?? [];
    this.spans = undefined;
    return spans;
  }
}
